package ordered

import (
	"context"
	"sync"
)

// spareCores holds a token for each job that runs beside the first of its pool. Pools run side
// by side and within each other's jobs, and each job that is under way holds memory.
var spareCores = sync.OnceValue(func() chan struct{} { return make(chan struct{}, Cores()-1) })

// crew is the workers of one run of a pool.
type crew[Job any] struct {
	jobs    <-chan Job
	do      func(Job)
	running *sync.WaitGroup
	// ownCore lets one job run whatever the other pools do, so a pool within a job never waits for ever.
	ownCore chan struct{}
}

// start starts each worker when the one before gets its first job, so that a small run wakes few cores.
func (c crew[Job]) start(ctx context.Context, workers int) {
	if workers == 0 {
		return
	}
	startNext := sync.OnceFunc(func() { c.start(ctx, workers-1) })
	c.running.Go(func() {
		for ctx.Err() == nil {
			select {
			case j := <-c.jobs:
				startNext()
				c.onACore(ctx, j)
			case <-ctx.Done():
			}
		}
	})
}

func (c crew[Job]) onACore(ctx context.Context, j Job) {
	core := c.ownCore
	select {
	case core <- struct{}{}:
	default:
		select {
		case core <- struct{}{}:
		case spareCores() <- struct{}{}:
			core = spareCores()
		case <-ctx.Done():
			return
		}
	}
	c.do(j)
	<-core
}
