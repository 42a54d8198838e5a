package cli

import (
	"runtime"
	"sync"
)

// spareThreads is for a command that draws while it loads. When every one of Go's
// processors is busy, a key waits up to 10 ms at each goroutine on its way to the
// screen. With some to spare the system schedules them, and it favours a thread
// that has just woken.
var spareThreads = sync.OnceFunc(func() {
	const spare = 6
	if memoryBudget == 0 {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spare)
	}
})
