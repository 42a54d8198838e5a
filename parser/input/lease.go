package input

import (
	"io"
	"io/fs"
	"sync"
)

// A lease lends a reader whose buffers will be used again. A caller that reads
// ahead may have a goroutine in Read when it moves on to the next text.
type lease struct {
	mutex   sync.Mutex
	content io.Reader
}

func (l *lease) Read(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.content == nil {
		return 0, fs.ErrClosed
	}
	return l.content.Read(p)
}

// WriteTo spares [io.Copy] a copy of a module that is in memory.
func (l *lease) WriteTo(w io.Writer) (int64, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.content == nil {
		return 0, fs.ErrClosed
	}
	return io.Copy(w, l.content)
}

func (l *lease) end() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.content = nil
}
