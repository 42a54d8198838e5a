package input

import (
	"bytes"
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

// Keep makes a text's Reader outlive its iteration, and returns its size. It does that only
// for a module of a binary or a plain file, of at most so many bytes, and otherwise returns 0.
// Nothing may have been read. No later text's Index depends on such a text's Modules.
func (t *Text) Keep(most int64) int64 {
	switch {
	case t.size == 0 || t.size > most:
		return 0
	case t.content != nil:
		t.Reader = bytes.NewReader(t.content)
		return t.size
	}
	kept := bytes.NewBuffer(make([]byte, 0, t.size+bytes.MinRead))
	size, err := kept.ReadFrom(io.LimitReader(t.Reader, most+1))
	switch {
	case err != nil:
		t.Reader = io.MultiReader(kept, failingReader{err})
	case size > most: // It has grown meanwhile.
		t.Reader = io.MultiReader(kept, t.Reader)
		return 0
	default:
		t.Reader = kept
	}
	return t.size
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
