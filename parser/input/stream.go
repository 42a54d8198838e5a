package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ptxview/model"
	"ptxview/parser/input/internal/container"
	"ptxview/parser/internal/spool"
)

const bufferSize = 64 << 10

// file yields what one file or pipe holds.
func (r *reader) file(f file) {
	origin := f.origin()
	if f.err != nil {
		r.fail(origin, f.err)
		return
	}
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	raw := &meter{ctx: ctx, progress: r.Progress, start: r.Progress.done.Load()}
	defer raw.reach(f.size())

	var seekable *os.File
	if f.regular() {
		var err error
		if seekable, err = os.Open(f.path); err != nil {
			r.fail(origin, err)
			return
		}
		defer seekable.Close() //nolint:errcheck // only read
		raw.Reader = seekable
	} else {
		raw.Reader = interruptible(ctx, func() (io.ReadCloser, error) { return r.open(f.path) })
	}

	stream, err := unwrap(raw, func() int64 { return raw.count })
	defer stream.close()
	switch {
	case err != nil:
		r.fail(origin, err)
	case !container.Recognize(stream.head):
		origin.Marked = isMarked(stream.head)
		r.emit(&Text{Origin: origin}, decode(origin, stream), stop)
	case seekable != nil && len(stream.layers) == 0:
		r.binary(f, io.NewSectionReader(seekable, 0, f.size()), f.size(), raw.reach)
	default:
		r.spooled(f, stream, raw)
	}
}

func (r *reader) open(path string) (io.ReadCloser, error) {
	switch {
	case path != Stdin:
		return os.Open(path)
	case r.Stdin != nil:
		return io.NopCloser(r.Stdin), nil
	}
	return io.NopCloser(os.Stdin), nil
}

// peek returns the bytes that tell the formats apart: fewer of a short file.
func peek(stream *bufio.Reader) ([]byte, error) {
	_, err := stream.Peek(container.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return stream.Peek(stream.Buffered())
}

// spooled copies a binary to where it can be read in any order.
func (r *reader) spooled(f file, stream io.Reader, raw *meter) {
	scratch, err := spool.Create()
	if err != nil {
		r.fail(f.origin(), err)
		return
	}
	defer scratch.Close() //nolint:errcheck // it vanishes
	size, err := io.Copy(scratch, stream)
	if failure := new(fs.PathError); errors.As(err, &failure) && failure.Path == scratch.Name() {
		err = fmt.Errorf("cannot keep a copy of the binary in %s: %w", filepath.Dir(failure.Path), failure.Err)
	}
	if err != nil {
		r.fail(f.origin(), err)
		return
	}
	r.binary(f, io.NewSectionReader(scratch, 0, size), raw.count, func(int64) {})
}

// interruptible reads from something that may block for ever, in opening or in
// reading, and gives up when ctx ends.
func interruptible(ctx context.Context, open func() (io.ReadCloser, error)) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		source, err := open()
		if err == nil {
			context.AfterFunc(ctx, func() { _ = source.Close() })
			// Hiding WriteTo keeps the larger buffer in use.
			_, err = io.CopyBuffer(in, struct{ io.Reader }{source}, make([]byte, bufferSize))
		}
		in.CloseWithError(err)
	}()
	return out
}

// A meter reports the progress through one file.
type meter struct {
	io.Reader
	ctx      context.Context
	progress *Progress
	start    int64 // the bytes in earlier files
	count    int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.Reader.Read(p)
	m.reach(m.count + int64(n))
	return n, err
}

func (m *meter) reach(offset int64) {
	m.count = max(m.count, offset)
	m.progress.done.Store(m.start + m.count)
}

// decode returns a reader of UTF-8.
func decode(origin model.Origin, stream io.Reader) io.Reader {
	return placedErrors{transform.NewReader(stream, unicode.BOMOverride(transform.Nop)), origin}
}

// isMarked reports whether text starts with a byte-order mark, of UTF-8 or UTF-16.
func isMarked(head []byte) bool {
	return slices.ContainsFunc([]string{"\uFEFF", "\xFE\xFF", "\xFF\xFE"}, func(mark string) bool {
		return bytes.HasPrefix(head, []byte(mark))
	})
}

// placedErrors says of each failed read which input it was in.
type placedErrors struct {
	io.Reader
	origin model.Origin
}

func (r placedErrors) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errorIn(r.origin, err)
	}
	return n, err
}
