package input

import (
	"bytes"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

// An unpacking decompresses a binary's modules on all cores, ahead of their
// reader, and yields them in order.
type unpacking struct {
	reader  *reader
	reach   func(offset int64)
	jobs    chan *job
	queue   []*job
	closed  atomic.Bool
	workers sync.WaitGroup
}

type job struct {
	text   *Text
	entry  container.Entry
	buffer []byte
	err    error
	done   chan struct{}
}

func (r *reader) startUnpacking(data io.ReaderAt, reach func(int64)) *unpacking {
	const jobsPerWorker = 8
	workers := min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	u := &unpacking{reader: r, reach: reach, jobs: make(chan *job, jobsPerWorker*workers)}
	for range workers {
		u.workers.Go(func() {
			var unpacker container.Unpacker
			for j := range u.jobs {
				if !u.closed.Load() {
					j.buffer, j.err = unpacker.Text(data, j.entry, j.buffer)
				}
				close(j.done)
			}
		})
	}
	return u
}

// add queues a module, after yielding as many earlier ones as make room for it.
func (u *unpacking) add(text *Text, entry container.Entry) {
	size := int(entry.Size) + container.Slack
	for len(u.queue) == cap(u.jobs) || !u.reader.ring.fits(size) {
		if u.next(); !u.reader.running() {
			return
		}
	}
	j := &job{text: text, entry: entry, buffer: u.reader.ring.take(size)[:entry.Size], done: make(chan struct{})}
	u.queue = append(u.queue, j)
	u.jobs <- j
}

// fail yields an error after the modules that came before it.
func (u *unpacking) fail(origin model.Origin, err error) {
	u.drain()
	u.reader.fail(origin, err)
}

func (u *unpacking) drain() {
	for len(u.queue) > 0 && u.reader.running() {
		u.next()
	}
}

func (u *unpacking) next() {
	j := u.queue[0]
	u.queue[0], u.queue = nil, u.queue[1:]
	<-j.done
	if j.err != nil {
		u.reader.fail(j.text.Origin, j.text.errorf("%w", withoutPath(j.err)))
	} else {
		u.reader.emit(j.text, bytes.NewReader(j.buffer), func() {})
	}
	u.reader.ring.release()
	u.reach(j.entry.Offset + int64(j.entry.Stored))
}

func (u *unpacking) close() {
	u.closed.Store(true)
	close(u.jobs)
	u.workers.Wait()
}

// ringSize is the memory for modules that wait to be read.
const ringSize = 48 << 20

// A ring lends out buffers that come back in the order they were taken. Reusing
// one block leaves no garbage, so it bounds the process's memory too.
type ring struct {
	block []byte
	lent  []int // where each buffer starts, oldest first
	end   int   // of the newest
}

// place returns where a buffer would start, or -1 if there is no room.
func (r *ring) place(size int) int {
	if len(r.lent) == 0 {
		return 0
	}
	oldest := r.lent[0]
	wrapped := r.end <= oldest
	switch {
	case wrapped && r.end+size <= oldest:
		return r.end
	case wrapped:
		return -1
	case size <= oldest:
		return 0 // sooner than need be, to touch fewer pages
	case r.end+size <= len(r.block):
		return r.end
	}
	return -1
}

func (r *ring) fits(size int) bool { return r.place(size) >= 0 }

// take lends a buffer that fits. Any size fits while nothing is lent.
func (r *ring) take(size int) []byte {
	start := r.place(size)
	if size > len(r.block) {
		r.block = make([]byte, max(size, ringSize, min(2*len(r.block), maxModule+container.Slack)))
	}
	r.lent, r.end = append(r.lent, start), start+size
	return r.block[start:r.end:r.end]
}

func (r *ring) release() { r.lent = r.lent[1:] }
