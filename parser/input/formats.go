package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"ptxview/parser/input/internal/container"
)

// refusal says what to do about a format that is known but not read.
func refusal(head []byte) error {
	is := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case container.IsWindows(head):
		return container.ErrWindows
	case is("!<thin>\n"):
		return errors.New("a thin archive only names its members: open the object files themselves")
	case is("PK\x03\x04"), is("\xfd7zXZ\x00"), is("BZh9"):
		return errors.New("of the compressed formats only gzip and zstd are read: unpack it first")
	}
	return nil
}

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

// expand decompresses stream, which comes from raw, within the limits.
func (c *compression) expand(stream io.Reader, raw *meter) (io.ReadCloser, error) {
	inner, err := c.open(stream)
	if err != nil {
		return nil, c.explain(err)
	}
	return &expander{ReadCloser: inner, format: c, raw: raw}, nil
}

func (c *compression) explain(err error) error {
	switch {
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
	raw    *meter
	count  int64
}

func (e *expander) Read(p []byte) (int, error) {
	if err := e.raw.ctx.Err(); err != nil {
		return 0, err
	}
	if isBomb(e.raw.count, e.count) {
		return 0, errBomb
	}
	n, err := e.ReadCloser.Read(p)
	e.count += int64(n)
	if err != nil && err != io.EOF { //nolint:errorlint // readers return io.EOF itself
		err = e.format.explain(err)
	}
	return n, err
}

// textStart matches the start of a module, which has only comments above its
// .version, and the start of a cuobjdump dump.
var textStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(\s|//.*\n|(?s:/\*.*?\*/)|member .*:\r?\n)*(\.version\s+\d+\.\d|Fatbin \w+ code:)`)
})
