package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"sync/atomic"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"ptxview/internal/outfile"
	"ptxview/model"
	"ptxview/parser"
	"ptxview/parser/compile"
	"ptxview/parser/input"
	"ptxview/parser/load"
)

// reader gives a command the flags that select, and reads its inputs through package load.
type reader struct {
	app              *app
	cmd              *cobra.Command
	functions, archs []string

	// request is for the command to adjust. By default a module keeps its text in
	// memory for as long as the command holds on to it.
	request   load.Request
	selection load.Selection
	yielded   int // modules
}

// newReader gives cmd the flags --function and --arch.
func (a *app) newReader(cmd *cobra.Command) *reader {
	r := a.newArchReader(cmd)
	cmd.Flags().StringArrayVar(&r.functions, "function", nil, "only functions with that name, or whose mangled or demangled name matches `REGEXP` (repeatable)")
	return r
}

// newArchReader gives cmd the flag --arch alone.
func (a *app) newArchReader(cmd *cobra.Command) *reader {
	r := &reader{app: a, cmd: cmd}
	r.request.IgnoreMachineCode = new(atomic.Bool)
	cmd.Flags().StringArrayVar(&r.archs, "arch", nil, "only modules for the target `sm_NN`; sm_90 takes in sm_90a (repeatable)")
	cmd.Flags().StringArrayVar(&a.compiler.Flags, "nvcc-flag", nil, "give `FLAG` to nvcc for an input that is a .cu file (repeatable)")
	cmd.Flags().StringVar(&a.compiler.Path, "nvcc-path", "", "compile a .cu file with the nvcc at `FILE`")
	return r
}

// inputs checks the flags, and returns the paths to read.
func (r *reader) inputs(paths []string) ([]string, error) {
	var err error
	r.selection, err = load.NewSelection(r.functions, r.archs)
	r.app.compiler.Archs = r.archs
	switch {
	case err != nil:
		return nil, err
	case len(paths) > 0:
	case term.IsTerminal(os.Stdin.Fd()):
		return nil, usageError(r.cmd, errors.New("name a PTX file, a binary or a folder, or pipe PTX in"))
	default:
		paths = []string{input.Stdin}
	}
	return paths, refuseOutputAmong(paths)
}

// refuseOutputAmong keeps `ptxview extract k.ptx >> k.ptx` from changing its input.
func refuseOutputAmong(paths []string) error {
	output, _ := os.Stdout.Stat()
	for _, path := range paths {
		info, _ := os.Stat(path)
		if path == input.Stdin {
			info, _ = os.Stdin.Stat()
		}
		if os.SameFile(info, output) && info.Mode().IsRegular() {
			return fmt.Errorf("%s is both an input and the output", path)
		}
	}
	return nil
}

// requestFor returns the request that reads some paths, after [reader.inputs].
func (r *reader) requestFor(paths []string) load.Request {
	request := r.request
	request.Paths = paths
	request.Selection = r.selection
	request.Compiler = &r.app.compiler
	request.Progress = new(input.Progress)
	request.Parse.Memory = memoryBudget
	return request
}

// modules yields each selected module with its selected functions, prototypes
// included. Whatever goes wrong is reported and sets exit code 2, and the rest is
// still read. Results are flushed between modules.
func (r *reader) modules(ctx context.Context, paths []string) iter.Seq2[*model.Module, []*model.Function] {
	return func(yield func(*model.Module, []*model.Function) bool) {
		for one := range prepared[struct{}](ctx, r, paths, nil) {
			if !yield(one.module, one.functions) {
				return
			}
		}
	}
}

// report takes what a reading gave in place of a module.
func (r *reader) report(err error) {
	if gap := new(model.Gap); errors.As(err, &gap) {
		r.app.passOver(gap)
		return
	}
	place := "ptxview"
	if cause := new(input.Error); errors.As(err, &cause) {
		place, err = cause.Place(), cause.Err
	}
	if limit := new(parser.LimitError); errors.As(err, &limit) {
		place, err = fmt.Sprint(place, ":", limit.Line), errors.New(limit.Cause())
	}
	if failure, ok := errors.AsType[*compile.Error](err); ok {
		r.app.quote(failure.Log)
	}
	if errors.Is(err, input.ErrSkipped) {
		r.app.message(place, "warning", err.Error())
	} else {
		r.app.fail(place, err)
	}
}

// protecting returns the options that keep a file which is written off the inputs.
func (r *reader) protecting(ctx context.Context, paths []string) outfile.Options {
	return outfile.Options{IsInput: r.requestFor(paths).Includes(ctx)}
}
