// Package input turns whatever holds PTX into streams of text: plain and
// compressed files, pipes, folders, archives, the caches of Triton and CuPy, cubins,
// and objects, libraries and executables.
package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"ptxview/model"
	"ptxview/parser/compile"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Options adjust [Texts]. The zero value reads everything.
type Options struct {
	// Stdin is read for the path "-". Nil means the process's own.
	Stdin io.Reader
	// Wanted, if set, leaves out the modules in binaries that are for other targets.
	// Text files come whole, since only a parser can find their modules. It is
	// called from other goroutines.
	Wanted func(target string) bool
	// Skipped, if set, hears of each module that Wanted leaves out.
	Skipped func(origin model.Origin, target string)
	// Thorough looks harder for PTX that cannot be read, so that the gaps are complete.
	Thorough bool
	// Survey hears of the GPU code that is no PTX, for as long as Surveys is set and
	// returns true. Surveys is called from other goroutines.
	Survey  func(MachineCode)
	Surveys func() bool
	// Compiler, if set, compiles each .cu file among the paths.
	Compiler *compile.Compiler
	// StayInside makes a link that leads out of its named folder a gap.
	StayInside bool
	// Launched, if set, hears of each launch in a profiler's report as it is read, and reports
	// whether to go on. Picks, if set, leaves some out by name. OnlyLaunches leaves out a report's modules.
	Launched     func(Launch) bool
	Picks        func(kernel string) bool
	OnlyLaunches bool
	// Memory, unless 0, is the bytes that the heap may take. The limits on a report shrink to fit.
	Memory int64
	// Progress, if set, is kept up to date.
	Progress *Progress
}

// Text is a stream of PTX in UTF-8: a whole text file, which may hold many
// modules, or one module of a binary.
type Text struct {
	model.Origin
	// Reader fails with an [*Error], and from the next iteration on with
	// [fs.ErrClosed].
	io.Reader
	// Index numbers the text's first module within its input, whatever
	// [Options.Wanted] left out.
	Index int
	// Modules is for the caller to set once it has parsed a text file, so that the next
	// member of the same archive is numbered after them.
	Modules int
	// Target is what a binary's module is for, and Source the file that it was
	// compiled from. Either may be empty.
	Target, Source string
	// File is where the text's file would lie if zip and tar archives were folders.
	File string
	// Group numbers the fat binary that holds the module within that file, from 1.
	Group int

	// size is that of a module in memory or of a plain file, and otherwise 0.
	size int64
	// content is the module in memory.
	content []byte
}

// Progress counts the bytes of all inputs as they are stored. It is safe to read
// from another goroutine.
type Progress struct{ done, total atomic.Int64 }

// Bytes returns how much has been read, and of how much. The total is 0 while it
// is unknown, as it is for a pipe.
func (p *Progress) Bytes() (done, total int64) {
	done, total = p.done.Load(), p.total.Load()
	if total > 0 {
		done = min(done, total) // a file may grow
	}
	return done, total
}

// Texts yields the PTX in paths, in order. A failure comes as an [*Error] in its
// input's or module's place, and so does a [*model.Gap] for what may hold PTX and is
// not read. The rest follow. Once ctx ends, so does a read
// that is waiting, and the last error is ctx's.
func Texts(ctx context.Context, paths []string, options Options) iter.Seq2[*Text, error] {
	return func(yield func(*Text, error) bool) {
		r := &reader{ctx: ctx, Options: options, yield: yield}
		if r.Progress == nil {
			r.Progress = new(Progress)
		}
		files := list(ctx, paths, options).files
		r.Progress.done.Store(0)
		r.Progress.total.Store(totalSize(files))
		for _, file := range files {
			if !r.running() {
				break
			}
			if file.endsFolder {
				r.endFolder(file)
			} else {
				r.input(file)
			}
		}
		if !r.stopped && ctx.Err() != nil {
			yield(nil, ctx.Err())
		}
	}
}

// Includes returns a test for the files that reading the paths takes in, with the headers
// of those that the compiler, if there is one, compiles. It lists them when it is first
// called, so files written since then are not among them.
func Includes(ctx context.Context, paths []string, compiler *compile.Compiler) func(fs.FileInfo) bool {
	inputs := sync.OnceValue(func() (all []fs.FileInfo) {
		for _, f := range list(ctx, paths, Options{}).files {
			if f.path == Stdin {
				f.info, _ = os.Stdin.Stat()
			}
			all = append(all, f.info)
			var others []string
			if f.origin.Cache != nil {
				others = []string{metadataPath(f.path)}
			}
			if f.isSource(Options{Compiler: compiler}) {
				_, _ = compiler.Compile(ctx, f.path) // Reading it will report a failure.
				others = compiler.Reads(f.path)
			}
			for _, path := range others {
				info, _ := os.Stat(path)
				all = append(all, info)
			}
		}
		return all
	})
	return func(other fs.FileInfo) bool {
		return slices.ContainsFunc(inputs(), func(info fs.FileInfo) bool { return os.SameFile(info, other) })
	}
}

func totalSize(files []file) (total int64) {
	for _, file := range files {
		if file.err == nil && !file.endsFolder && !file.regular() {
			return 0
		}
		total += file.size
	}
	return total
}

// reader is the state of one call of [Texts].
type reader struct {
	Options
	ctx     context.Context
	yield   func(*Text, error) bool
	stopped bool
	// answered says that the named folder which is being read has given a module or an error.
	answered bool
}

func (r *reader) running() bool { return !r.stopped && r.ctx.Err() == nil }

func (r *reader) endFolder(end file) {
	if !r.answered {
		r.fail(end.origin, noPTX("the folder holds no PTX file and no binary with PTX"))
	}
	r.answered = false
}

func (r *reader) fail(origin model.Origin, err error) {
	passedOver := errors.Is(err, ErrSkipped) || errors.As(err, new(*model.Gap))
	r.answered = r.answered || origin.Folder != "" && !passedOver
	if r.running() {
		r.stopped = !r.yield(nil, errorIn(origin, err))
	}
}
