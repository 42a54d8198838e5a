package input

import (
	"bytes"
	"cmp"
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
	"ptxview/parser/input/internal/bundle"
	"ptxview/parser/input/internal/ncurep"
	"ptxview/parser/internal/spool"
)

const bufferSize = 64 << 10

// An intake is the reading of one input, with all that is packed in it.
type intake struct {
	*reader
	allowance allowance
	lister    bundle.Lister
	meter     *meter
	interrupt func() // ends a read of the input that is waiting
	modules   int    // numbered so far
	failures  int
	exploded  bool // the input has been refused for how it expands
}

// input yields what one file or pipe holds.
func (r *reader) input(f file) {
	if f.err != nil {
		r.fail(f.origin, f.err)
		return
	}
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	in := &intake{reader: r, interrupt: stop}
	in.meter = &meter{ctx: ctx, progress: r.Progress, start: r.Progress.done.Load(), size: f.size}
	defer in.meter.reach(f.size)

	if f.isSource(r.Options) {
		in.source(f)
		return
	}
	var c content
	if f.regular() {
		var err error
		c, err = f.open(nil)
		if err != nil {
			r.fail(f.origin, err)
			return
		}
		defer c.close()
	} else {
		c.Reader = interruptible(ctx, func() (io.ReadCloser, error) { return r.open(f.path) })
	}
	in.meter.Reader = c.Reader
	in.read(f, content{in.meter, c.whole})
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

// read yields what a file or a member holds.
func (in *intake) read(f file, c content) {
	stream, err := unwrap(in.allowance.buffer(f, c), &in.allowance)
	defer stream.close()
	isRaw := len(stream.layers) == 0
	isBundle := bundle.Recognize(stream.head)
	switch {
	case err != nil:
		in.fail(f.origin, err)
	case ncurep.Recognize(stream.head):
		in.report(f, stream.Reader)
	case !isPacked(stream.head):
		text := &Text{Origin: f.origin, File: cmp.Or(f.library, f.path)}
		text.Marked = isMarked(stream.head)
		text.Unpacked = !isRaw || f.depth > 0
		if f.regular() && !text.Unpacked {
			text.size = f.size
		}
		in.emit(text, placedErrors{toUTF8(stream.Reader), f.origin})
	case c.whole != nil && isRaw:
		if f.depth == 0 {
			in.allowance.stored = func() int64 { return f.size }
		}
		in.packed(f, io.NewSectionReader(c.whole, stream.skipped, c.whole.Size()-stream.skipped), isBundle)
	default:
		in.spooled(f, stream, isBundle)
	}
}

// spooled copies a binary or an archive to where it can be read in any order.
func (in *intake) spooled(f file, stream *unwrapped, isBundle bool) {
	scratch, err := spool.Create()
	if err != nil {
		in.fail(f.origin, err)
		return
	}
	defer scratch.Close() //nolint:errcheck // it vanishes
	// Hiding ReadFrom keeps an error in reading from being put down to the copy.
	size, err := io.Copy(struct{ io.Writer }{scratch}, stream.Reader)
	stream.close()
	if failure := new(fs.PathError); errors.As(err, &failure) && failure.Path == scratch.Name() {
		in.fail(f.origin, fmt.Errorf("cannot keep a copy of it in %s: %w", filepath.Dir(failure.Path), failure.Err))
		return
	}
	if err != nil {
		in.unreadable(f, err)
	}
	// The members before the cut in a download are still whole.
	if err == nil || isBundle && in.running() {
		in.packed(f, io.NewSectionReader(scratch, 0, size), isBundle)
	}
}

func (in *intake) packed(f file, data *io.SectionReader, isBundle bool) {
	if isBundle {
		in.bundle(f, data)
	} else {
		in.binary(f, data)
	}
}

func (in *intake) running() bool { return in.reader.running() && !in.exploded }

// emit numbers a text and lends its content to the caller.
func (in *intake) emit(text *Text, content io.Reader) {
	if !in.running() {
		return
	}
	in.answered = in.answered || text.Folder != ""
	lent := &lease{content: content}
	defer lent.end()
	if isWholeInput := text.Member == "" && !text.Embedded; isWholeInput {
		defer in.interrupt()
	}
	text.Reader = lent
	text.Index = in.modules
	in.stopped = !in.yield(text, nil)
	in.modules += max(text.Modules, 1)
}

func (in *intake) fail(origin model.Origin, err error) {
	if in.running() {
		in.failures++
		in.exploded = in.allowance.spent()
		in.reader.fail(origin, err)
	}
}

// unreadable reports a file as a gap if it may hold no PTX at all, and otherwise as an error.
func (in *intake) unreadable(f file, err error) {
	if f.optional {
		err = notRead(f.origin, err)
	}
	in.fail(f.origin, err)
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
	size     int64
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

// reachShare is for reading that does not go in the order of the file.
func (m *meter) reachShare(done, total int64) {
	m.reach(int64(float64(m.size) * float64(done) / float64(max(total, done, 1))))
}

func toUTF8(stream io.Reader) io.Reader {
	return transform.NewReader(stream, unicode.BOMOverride(transform.Nop))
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
