package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/parser"
	"ptxview/parser/input"
)

// reader reads a command's inputs, and applies --function and --arch.
type reader struct {
	app            *app
	cmd            *cobra.Command
	function, arch string
	// parse may set OutlineOnly or a Spool. By default a module keeps its text in
	// memory for as long as the command holds on to it.
	parse parser.Options

	pattern  *regexp.Regexp
	progress *input.Progress
	yielded  int // modules
}

// newReader gives cmd the flags --function and --arch.
func (a *app) newReader(cmd *cobra.Command) *reader {
	r := a.newArchReader(cmd)
	cmd.Flags().StringVar(&r.function, "function", "", "only functions whose mangled or demangled name matches `REGEXP`")
	return r
}

// newArchReader gives cmd the flag --arch alone.
func (a *app) newArchReader(cmd *cobra.Command) *reader {
	r := &reader{app: a, cmd: cmd}
	cmd.Flags().StringVar(&r.arch, "arch", "", "only modules for the target `sm_NN`; sm_90 takes in sm_90a")
	return r
}

// inputs checks the flags, and returns the paths to read.
func (r *reader) inputs(paths []string) ([]string, error) {
	if r.cmd.Flags().Changed("function") {
		var err error
		if r.pattern, err = regexp.Compile(r.function); err != nil {
			return nil, fmt.Errorf("--function: %w", err)
		}
	}
	if _, ok := isa.ParseTarget(r.arch); !ok && r.cmd.Flags().Changed("arch") {
		return nil, fmt.Errorf("--arch takes a target such as sm_90, not %q", r.arch)
	}
	if len(paths) > 0 {
		return paths, nil
	}
	if term.IsTerminal(os.Stdin.Fd()) {
		return nil, usageError(r.cmd, errors.New("name a PTX file, a binary or a folder, or pipe PTX in"))
	}
	return []string{input.Stdin}, nil
}

// modules yields each selected module with its selected functions, prototypes
// included. Whatever goes wrong is reported and sets exit code 2, and the rest is
// still read. Results are flushed between modules.
func (r *reader) modules(ctx context.Context, paths []string) iter.Seq2[*model.Module, []*model.Function] {
	return func(yield func(*model.Module, []*model.Function) bool) {
		paths, err := r.inputs(paths)
		if err != nil {
			r.app.fail("ptxview", err)
			return
		}
		r.progress = new(input.Progress)
		defer r.app.progress.follow(r.progress)()
		for m, err := range r.read(ctx, paths) {
			if err != nil {
				r.report(err)
				continue
			}
			r.yielded++
			if !yield(m, r.selected(m)) || r.app.out.Flush() != nil {
				return
			}
		}
	}
}

func (r *reader) report(err error) {
	place := "ptxview"
	if cause := new(input.Error); errors.As(err, &cause) {
		place, err = cause.Place(), cause.Err
	}
	if limit := new(parser.LimitError); errors.As(err, &limit) {
		place, err = fmt.Sprint(place, ":", limit.Line), errors.New(limit.Cause())
	}
	if errors.Is(err, input.ErrSkipped) {
		r.app.message(place, "warning", err.Error())
	} else {
		r.app.fail(place, err)
	}
}

// read yields the modules that the flags select, and errors in their places. It
// prints nothing, and ends silently with ctx.
func (r *reader) read(ctx context.Context, paths []string) iter.Seq2[*model.Module, error] {
	return func(yield func(*model.Module, error) bool) {
		if r.parse.Partial {
			spareThreads()
		}
		others := map[string]bool{} // the targets that --arch left out
		forArch, selected := 0, 0
		options := input.Options{Arch: r.arch, Progress: r.progress, Skipped: func(target string) { others[target] = true }}
		for m, err := range parseAll(ctx, input.Texts(ctx, paths, options), r.parse) {
			switch {
			case ctx.Err() != nil:
				return
			case err != nil:
			case !model.MatchesArch(m.Target(), r.arch):
				others[m.Target()] = true
				continue
			default:
				if forArch++; r.pattern != nil && !slices.ContainsFunc(m.Functions, r.matches) {
					continue
				}
				selected++
			}
			if !yield(m, err) {
				return
			}
		}
		if err := r.nothingSelected(forArch, others); err != nil && selected == 0 && ctx.Err() == nil {
			yield(nil, err)
		}
	}
}

// nothingSelected blames a flag for an empty selection, given the number of modules
// that --arch kept and the targets that it left out. It is nil if there was no module.
func (r *reader) nothingSelected(forArch int, others map[string]bool) error {
	switch {
	case forArch > 0:
		return fmt.Errorf("--function `%s` matches no function (`ptxview summary` lists them)", r.function)
	case len(others) == 0:
		return nil
	}
	delete(others, "")
	if len(others) == 0 {
		return fmt.Errorf("--arch %s matches no module: the input declares no target", r.arch)
	}
	return fmt.Errorf("--arch %s matches no module: the input has %s", r.arch, strings.Join(slices.Sorted(maps.Keys(others)), ", "))
}

func parseAll(ctx context.Context, texts iter.Seq2[*input.Text, error], options parser.Options) iter.Seq2[*model.Module, error] {
	return func(yield func(*model.Module, error) bool) {
		for text, err := range texts {
			if err != nil {
				if !yield(nil, err) {
					return
				}
				continue
			}
			options.Origin, options.FirstIndex, options.Memory = text.Origin, text.Index, memoryBudget
			for m, err := range parser.Modules(ctx, text, options) {
				if placed := new(input.Error); err != nil && !errors.As(err, &placed) {
					err = &input.Error{Input: text.Input, Member: text.Member, Err: err}
				}
				if !yield(m, err) {
					return
				}
			}
		}
	}
}

func (r *reader) matches(f *model.Function) bool {
	return r.pattern == nil || r.pattern.MatchString(f.Name) || r.pattern.MatchString(f.Names().Full)
}

func (r *reader) selected(m *model.Module) []*model.Function {
	if r.pattern == nil {
		return m.Functions
	}
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !r.matches(f) })
}

// items returns the module's items, or with --function only those functions.
func (r *reader) items(m *model.Module) []*model.Item {
	if r.pattern == nil {
		return m.Items
	}
	return slices.DeleteFunc(slices.Clone(m.Items), func(item *model.Item) bool { return item.Function == nil || !r.matches(item.Function) })
}
