package container

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// A window holds a stretch of the file, to spare the system call for each small header in it.
type window struct {
	region
	data []byte
}

// slide moves the window to the start of r, and reports whether it could be read.
func (w *walk) slide(r region) bool {
	const windowSize = 256 << 10
	size := min(r.size(), windowSize)
	if uint64(cap(w.ahead.data)) < size {
		w.ahead.data = make([]byte, min(2*size, windowSize))
	}
	w.ahead = window{region{r.start, r.start + int64(size)}, w.ahead.data[:size]}
	return w.fill(w.ahead.data, r.start)
}

// read returns the first n bytes of r, and false if r is shorter.
func (w *walk) read(r region, n uint64) ([]byte, bool) {
	size := int64(min(n, r.size()))
	if offset := r.start - w.ahead.start; offset >= 0 && r.start+size <= w.ahead.end {
		return bytes.Clone(w.ahead.data[offset : offset+size]), uint64(size) == n
	}
	data := make([]byte, size)
	if !w.fill(data, r.start) {
		return nil, false
	}
	return data, uint64(size) == n
}

// fill ends the walk if the file can no longer be read.
func (w *walk) fill(data []byte, offset int64) bool {
	if err := readAt(w.file, data, offset); err != nil {
		w.fail(err)
		w.stopped = true
		return false
	}
	return true
}

// decode fills header from the start of r, and reports whether r holds one.
func (w *walk) decode(r region, header any) bool {
	data, ok := w.read(r, uint64(binary.Size(header)))
	_, err := binary.Decode(data, binary.LittleEndian, header)
	return ok && err == nil
}

func readAt(file io.ReaderAt, data []byte, offset int64) error {
	n, err := file.ReadAt(data, offset)
	switch {
	case n == len(data):
		return nil
	case errors.Is(err, io.EOF):
		return errors.New("the file shrank while it was being read")
	}
	return err
}
