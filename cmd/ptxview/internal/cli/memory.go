package cli

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// heapFloor keeps the collector from running at every few megabytes: text passes
// through much faster than the heap that stays grows. It is never touched, so it
// takes addresses and no memory.
var heapFloor []byte //nolint:unused // only its size matters

const (
	heapFloorBytes = 128 << 20
	// heapGrowth is the percentage by which the heap may grow between collections.
	// Go's 100 would double the outline of a large library.
	heapGrowth = 25

	startingGrowth = 800 // the first collection comes at 32 MB
	startingTime   = 50 * time.Millisecond
)

// memoryBudget is the bytes that the heap may take, or 0 when nothing limits them.
var memoryBudget int64

// manageMemory sets up the collector.
//
// Go cannot recover from a failed allocation, so under a limit on address space the
// program has to stay clear of one. The parser refuses any one function that would
// not fit, and stop is called if what a command keeps of many outgrows the budget.
func manageMemory(stop context.CancelCauseFunc) {
	room := addressRoom()
	if room == 0 {
		if os.Getenv("GOGC") == "" {
			// Making the floor starts a collection, which the first frame should not wait for.
			debug.SetGCPercent(startingGrowth)
			time.AfterFunc(startingTime, func() {
				heapFloor = make([]byte, heapFloorBytes)
				debug.SetGCPercent(heapGrowth)
			})
		}
		return
	}
	// The heap's free space comes in pieces, and a large slice needs a whole one.
	budget := room * 3 / 4
	memoryBudget = budget
	debug.SetMemoryLimit(budget)
	debug.SetGCPercent(heapGrowth)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	afterEachCollection(func() {
		if metrics.Read(live); int64(live[0].Value.Uint64()) > budget*3/4 {
			stop(fmt.Errorf("the input needs more than the %d MB of memory that `ulimit -v` leaves: raise that limit, or select less with --arch or --function", budget>>20))
		}
	})
}

// readBodiesInPairs is for a command that holds two bodies on each core, when the
// budget has room for two in all.
func readBodiesInPairs() {
	if memoryBudget > 0 {
		runtime.GOMAXPROCS(1)
	}
}

func afterEachCollection(call func()) {
	runtime.AddCleanup(new(*int), func(struct{}) {
		call()
		afterEachCollection(call)
	}, struct{}{})
}
