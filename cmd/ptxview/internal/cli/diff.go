package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/model/source"
	"ptxview/model/stats"
	"ptxview/parser"
	"ptxview/parser/input"
)

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what changed between two builds",
		Long: `Compare two builds by meaning. The numbering of registers and labels, comments,
white space and .loc are no change. The exit code is 1 if anything else differs.`,
		Example: `  ptxview diff before.ptx after.ptx
  nvcc -ptx k.cu -o - | ptxview diff k.ptx -
  ptxview diff old.so new.so --arch sm_90 --function gemm --ptxas`,
		Args: cobra.MatchAll(needArgs("OLD", "NEW"), cobra.MaximumNArgs(2)),
	}
	c := &comparison{app: a, read: a.newReader(cmd), assembler: newAssemblerFlags(cmd)}
	asJSON, flags := jsonFlag(cmd), cmd.Flags()
	interactive := flags.Bool("interactive", false, "show the builds side by side in the explorer")
	themeFlag(cmd)
	flags.UintVarP(&c.context, "context", "U", 2, "show `N` unchanged statements around each change")
	flags.BoolVar(&c.noHunks, "no-hunks", false, "print the summary alone")
	flags.StringArrayVar(&c.sources.Dirs, "source-dir", nil, "also look for source files in `DIR` (repeatable)")
	cmd.MarkFlagsMutuallyExclusive("interactive", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if args[0] == input.Stdin && args[1] == input.Stdin {
			return usageError(cmd, errors.New("only one of OLD and NEW can be standard input"))
		}
		if *interactive {
			return a.exploreDiff(ctx, c.read, c.assembler, args[0], args[1])
		}
		a.answersAtEnd = true
		if err := c.compare(ctx, args); err != nil || c.report == nil {
			return err
		}
		if c.report.Differs() {
			a.answerNo()
		}
		if *asJSON {
			return c.writeJSON(ctx)
		}
		return c.print(ctx)
	}
	return cmd
}

type comparison struct {
	*app
	read      *reader
	assembler *assemblerFlags
	context   uint
	noHunks   bool
	sources   source.Finder

	report     *diff.Report // nil if an input could not be read
	assemblies *assemblies
}

func (c *comparison) compare(ctx context.Context, paths []string) (err error) {
	if _, err := c.read.inputs(paths); err != nil {
		return err
	}
	c.assemblies, err = c.assembler.scheduler(ctx)
	if err != nil {
		return err
	}
	readBodiesInPairs()
	old, new := c.load(ctx, paths[0]), c.load(ctx, paths[1])
	if c.status == exitFailed || ctx.Err() != nil {
		// What could not be read would pass for removed code.
		return ctx.Err()
	}
	var keep func(*model.Function) bool
	if c.read.pattern != nil {
		keep = c.read.matches
	}
	if c.report, err = diff.Compare(ctx, old, new, keep); err != nil {
		return err
	}
	if keep != nil && len(c.report.Functions) == 0 {
		return fmt.Errorf("--function `%s` matches no function with a body (`ptxview summary` lists them)", c.read.function)
	}
	if c.assemblies != nil {
		c.assemble(ctx)
	}
	return ctx.Err()
}

// load reads one build whole, since a function that --function selects may be in
// the other build alone.
func (c *comparison) load(ctx context.Context, path string) []*model.Module {
	whole := &reader{app: c.app, arch: c.read.arch, parse: parser.Options{Spool: new(parser.Spool)}, progress: new(input.Progress)}
	defer c.progress.follow(whole.progress)()
	var modules []*model.Module
	for m, err := range whole.read(ctx, []string{path}) {
		if err != nil {
			whole.report(err)
			continue
		}
		c.reportDamage(m, c.read.selected(m))
		modules = append(modules, m)
	}
	return modules
}

// assemble runs ptxas on every kernel of the report. One that is the same may
// still take other registers, through its callees or its target.
func (c *comparison) assemble(ctx context.Context) {
	var modules []*model.Module
	rowsOf := map[*model.Module][]*figure.Row{}
	for _, f := range c.report.Functions {
		for _, side := range []*diff.Side{&f.Old, &f.New} {
			if side.Function == nil || side.Function.Kind != model.Entry {
				continue
			}
			if side.Stats == nil {
				side.Stats = stats.Outline(side.Module, side.Function)
			}
			if rowsOf[side.Module] == nil {
				modules = append(modules, side.Module)
			}
			rowsOf[side.Module] = append(rowsOf[side.Module], side.Stats)
		}
	}
	for _, m := range modules {
		c.assemblies.start(ctx, m, rowsOf[m])
	}
	c.assemblies.finish(ctx, c.app)
}

// assembledOtherwise reports whether ptxas made something else of a function.
func assembledOtherwise(f *diff.Function) bool {
	return slices.ContainsFunc(f.Figures(), func(v diff.Figure) bool {
		return v.Kind == figure.Assembled && v.HasOld && v.HasNew && v.Old != v.New
	})
}
