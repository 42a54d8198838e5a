package cli

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"ptxview/internal/ordered"
)

// The percentages by which the heap may grow between collections.
const (
	// startingGrowth puts the first collection at 32 MB, well after the first frame.
	startingGrowth = 800
	// Go's own 100 would double the outline of a large library.
	usualGrowth = 25
	// Only one enormous function fills more than hugeHeap, and scanning its
	// statements again and again would take longer than analysing them.
	hugeGrowth = 100

	startingTime = 50 * time.Millisecond
	hugeHeap     = 512 << 20
)

// heapFloor keeps the collector from running at every few megabytes: text passes
// through much faster than the heap that stays grows. It is never touched, so it
// takes addresses and no memory.
var heapFloor []byte //nolint:unused // only its size matters

// memoryBudget is the bytes that the heap may take, or 0 when nothing limits them.
var memoryBudget int64

// manageMemory sets up the collector, and calls stop if memory runs out.
func manageMemory(stop context.CancelCauseFunc) {
	if room := addressRoom(); room > 0 {
		stayWithin(room, stop)
	} else if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(startingGrowth)
		time.AfterFunc(startingTime, tuneCollector)
	}
}

func tuneCollector() {
	// More cores fill the heap faster, and all of them are slowed while a collection is under way.
	const perCore, fewestCores, mostCores = 64 << 20, 2, 8
	heapFloor = make([]byte, perCore*min(max(ordered.Cores(), fewestCores), mostCores))
	debug.SetGCPercent(usualGrowth)
	whenHeapPasses(hugeHeap+int64(len(heapFloor)), func() { debug.SetGCPercent(hugeGrowth) })
}

// stayWithin keeps clear of a failed allocation, from which Go cannot recover. The
// parser refuses any one function that would not fit the budget, and stop is called
// if what a command keeps of many outgrows it.
func stayWithin(room int64, stop context.CancelCauseFunc) {
	// The heap's free space comes in pieces, and a large slice needs a whole one.
	memoryBudget = room * 3 / 4
	debug.SetMemoryLimit(memoryBudget)
	debug.SetGCPercent(usualGrowth)
	whenHeapPasses(memoryBudget*3/4, func() {
		stop(fmt.Errorf("the input needs more than the %d MB of memory that `ulimit -v` leaves: raise that limit, or select less with --arch or --function", memoryBudget>>20))
	})
}

// readBodiesInPairs is for a command that holds two bodies on each core, when the
// budget has room for two in all.
func readBodiesInPairs() {
	if memoryBudget > 0 {
		runtime.GOMAXPROCS(1)
	}
}

// whenHeapPasses calls then after the first collection that leaves more than so many bytes.
func whenHeapPasses(bytes int64, then func()) {
	// Nothing refers to the new object, so its cleanup runs after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		if metrics.Read(live); int64(live[0].Value.Uint64()) > bytes {
			then()
		} else {
			whenHeapPasses(bytes, then)
		}
	}, struct{}{})
}
