package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

type compression struct {
	name, magic, extension string
	open                   func(io.Reader) (io.ReadCloser, error)
}

var compressions = []compression{
	{"gzip", "\x1f\x8b", ".gz", func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }},
	{"zstd", "\x28\xb5\x2f\xfd", ".zst", openZstd},
	{"zstd", "\x50\x2a\x4d\x18", ".zst", openZstd}, // pzstd starts with a skippable frame
}

func openZstd(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false),
		zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func compressionOf(head []byte) *compression {
	for i := range compressions {
		if bytes.HasPrefix(head, []byte(compressions[i].magic)) {
			return &compressions[i]
		}
	}
	return nil
}

// expand decompresses stream within the limits. Stored says how much of the
// outermost file has been used.
func (c *compression) expand(stream io.Reader, stored func() int64) (io.ReadCloser, error) {
	inner, err := c.open(stream)
	if err != nil {
		return nil, c.explain(err)
	}
	return &expander{ReadCloser: inner, format: c, stored: stored}, nil
}

func (c *compression) explain(err error) error {
	switch {
	case errors.Is(err, errBomb):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s data is cut short", c.name)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("the zstd window is past the limit of %d MiB: pipe it through zstd -d --long=31", maxWindow>>20)
	}
	return fmt.Errorf("cannot read the %s data: %w", c.name, withoutPath(err))
}

type expander struct {
	io.ReadCloser
	format *compression
	stored func() int64
	count  int64
	held   bytes.Buffer
	err    error // what follows held
}

// Read holds back text that expands as a bomb does until it proves harmless, so
// that a real one is refused before anyone has parsed it.
func (e *expander) Read(p []byte) (int, error) {
	const step = 1 << 20
	for e.err == nil && e.count > step && e.count/maxRatio > e.stored() {
		if isBomb(e.stored(), e.count) {
			e.held, e.err = bytes.Buffer{}, errBomb
			break
		}
		n, err := io.CopyN(&e.held, e.ReadCloser, step)
		e.note(n, err)
	}
	switch {
	case e.held.Len() > 0:
		return e.held.Read(p)
	case e.err != nil:
		return 0, e.err
	}
	n, err := e.ReadCloser.Read(p)
	e.note(int64(n), err)
	return n, e.err
}

func (e *expander) note(n int64, err error) {
	e.count, e.err = e.count+n, err
	if err != nil && err != io.EOF { //nolint:errorlint // readers return io.EOF itself
		e.err = e.format.explain(err)
	}
}
