package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

type compression struct {
	name, magic, extension string
	open                   func(io.Reader) (io.ReadCloser, error)
}

var compressions = []compression{
	{"gzip", "\x1f\x8b", ".gz", func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }},
	{"zstd", "\x28\xb5\x2f\xfd", ".zst", openZstd},
	{"zstd", "\x50\x2a\x4d\x18", ".zst", openZstd}, // pzstd starts with a skippable frame
	{"LZ4", "\x04\x22\x4d\x18", ".lz4", openLZ4},
	{"LZ4", "\x02\x21\x4c\x18", ".lz4", openLZ4}, // lz4 -l
}

func openZstd(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false),
		zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func openLZ4(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(lz4.NewReader(r)), nil }

func compressionOf(head []byte) *compression {
	for i := range compressions {
		if bytes.HasPrefix(head, []byte(compressions[i].magic)) {
			return &compressions[i]
		}
	}
	return nil
}

// unwrapped is a stream with its compression taken off.
type unwrapped struct {
	*bufio.Reader
	head   []byte // its first bytes, which are still to be read
	layers []io.Closer
}

// unwrap takes off each layer of compression. consumed says how much of raw has been read.
// Close the result, even with an error.
func unwrap(raw io.Reader, consumed func() int64) (*unwrapped, error) {
	outermost := bufio.NewReaderSize(raw, bufferSize)
	used := func() int64 { return consumed() - int64(outermost.Buffered()) }
	u := &unwrapped{Reader: outermost}
	for {
		var err error
		u.head, err = peek(u.Reader)
		if err != nil {
			return u, err
		}
		format := compressionOf(u.head)
		if format == nil {
			return u, refusal(u.head)
		}
		if len(u.layers) == maxLayers {
			return u, fmt.Errorf("it is compressed more than %d times over, which is the limit", maxLayers)
		}
		inner, err := format.expand(u.Reader, used)
		if err != nil {
			return u, err
		}
		u.layers = append(u.layers, inner)
		u.Reader = bufio.NewReaderSize(inner, bufferSize)
	}
}

func (u *unwrapped) close() {
	for _, layer := range u.layers {
		_ = layer.Close() // It was only read.
	}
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
