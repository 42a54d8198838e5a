package cli

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"syscall"
)

// Under a limit on address space each thread's stack counts, and so does each
// function that is being read.
const (
	limitedCores = 2
	threadRoom   = 64 << 20
	leastRoom    = 48 << 20 // the heap starts with more
	// amplyLimited is a limit that no input within the parser's own comes near.
	amplyLimited = 64 << 30
)

// addressRoom returns how far the heap can grow under `ulimit -v`, or 0 when there
// is no such limit.
func addressRoom() int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur >= amplyLimited {
		return 0
	}
	// A build with cgo starts its threads through glibc, which reserves 64 MB for
	// each unless it finds this setting when the program starts. Under a limit of 2 GB
	// that is up to half of the room, and is taken after the budget has been set.
	if self, err := os.Executable(); err == nil && os.Getenv("MALLOC_ARENA_MAX") == "" {
		_ = syscall.Exec(self, os.Args, append(os.Environ(), "MALLOC_ARENA_MAX=1"))
	}
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), limitedCores))
	var pages int64
	if sizes, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(sizes), &pages)
	}
	return max(int64(min(limit.Cur, math.MaxInt64))-pages*int64(os.Getpagesize())-threadRoom, leastRoom)
}
