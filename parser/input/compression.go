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

	"ptxview/parser/input/internal/bundle"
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

// unwrapped is a stream with its compression, or the checksum of CuPy's cache, taken off.
type unwrapped struct {
	*bufio.Reader
	head    []byte // its first bytes, which are still to be read
	layers  []io.Closer
	skipped int64 // bytes of the innermost layer
}

// unwrap takes off each layer. Close the result, even with an error.
func unwrap(raw *bufio.Reader, a *allowance) (*unwrapped, error) {
	u := &unwrapped{Reader: raw}
	for {
		if err := u.peek(); err != nil {
			return u, err
		}
		if u.skipped == 0 && startsWithChecksum(u.head) {
			u.skipped = checksumSize
			_, _ = u.Discard(checksumSize) // They are in the buffer.
			continue
		}
		format := compressionOf(u.head)
		if format == nil {
			return u, refusal(u.head)
		}
		if len(u.layers) == maxLayers {
			return u, fmt.Errorf("it is compressed more than %d times over, which is the limit", maxLayers)
		}
		inner, err := format.open(u.Reader)
		if err != nil {
			return u, explain(format.name, err)
		}
		u.layers = append(u.layers, inner)
		u.Reader = bufio.NewReaderSize(&expander{inner: inner, format: format.name, allowance: a}, bufferSize)
	}
}

// peek waits for the bytes that tell the formats apart, but not for a slow pipe's second line of text.
func (u *unwrapped) peek() error {
	const shortestLine = 8
	for u.head = nil; ; {
		_, err := u.Peek(max(shortestLine, len(u.head)+1, u.Buffered()))
		u.head, _ = u.Peek(u.Buffered())
		isText := bytes.IndexByte(u.head, '\n') >= 0 && bytes.IndexByte(u.head, 0) < 0
		if errors.Is(err, io.EOF) || err == nil && (isText || len(u.head) >= bundle.HeadSize) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (u *unwrapped) close() {
	for _, layer := range u.layers {
		_ = layer.Close() // It was only read.
	}
	*u = unwrapped{}
}

func explain(format string, err error) error {
	switch {
	case errors.Is(err, errBomb):
		return errBomb
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s data is cut short", format)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("the zstd window is past the limit of %d MiB: pipe it through zstd -d --long=31", maxWindow>>20)
	}
	return fmt.Errorf("cannot read the %s data: %w", format, withoutPath(err))
}

// An expander reads from a decompressor within an input's allowance.
type expander struct {
	inner     io.Reader
	format    string
	allowance *allowance
	held      bytes.Buffer
	err       error // what follows held
}

// Read holds back text that expands as a bomb does until it proves harmless, so
// that a real one is refused before anyone has parsed it.
func (e *expander) Read(p []byte) (int, error) {
	const step = 1 << 20
	for e.err == nil && e.allowance.expanded.Load() > step && e.allowance.steep() {
		if e.allowance.spent() {
			e.held, e.err = bytes.Buffer{}, errBomb
			break
		}
		e.note(io.CopyN(&e.held, e.inner, step))
	}
	switch {
	case e.held.Len() > 0:
		return e.held.Read(p)
	case e.err != nil:
		return 0, e.err
	}
	n, err := e.inner.Read(p)
	e.note(int64(n), err)
	return n, e.err
}

func (e *expander) note(n int64, err error) {
	e.allowance.expanded.Add(n)
	e.err = err
	if err != nil && err != io.EOF { //nolint:errorlint // readers return io.EOF itself
		e.err = explain(e.format, err)
	}
}
