package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/model/ncu"
	"ptxview/model/stats"
	"ptxview/parser"
	"ptxview/parser/input"
	"ptxview/parser/load"
)

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what changed between two builds",
		Long: `Compare two builds by meaning. The numbering of registers and labels, comments,
white space and .loc are no change. The exit code is 1 if anything else differs,
and 2 if nothing does but a part of a build could not be compared.`,
		Example: `  ptxview diff before.ptx after.ptx
  nvcc -ptx k.cu -o - | ptxview diff k.ptx -
  ptxview diff exact.ptx fast.ptx --summary --ignore ftz
  ptxview diff k.ptx k.ptx --pair 'gemm<float>=gemm<double>'
  ptxview diff old.so new.so --arch sm_90 --function gemm --ptxas`,
		Args: cobra.MatchAll(needArgs("OLD", "NEW"), cobra.MaximumNArgs(2)),
	}
	c := &comparison{app: a, read: a.newReader(cmd), assembler: newAssemblerFlags(cmd)}
	asJSON, flags := jsonFlag(cmd), cmd.Flags()
	interactive := flags.Bool("interactive", false, "show the builds side by side in the explorer")
	asMarkdown := markdownFlag(cmd)
	themeFlag(cmd)
	c.launch = newWarpsFlags(cmd, warpsColumnsUsage)
	flags.UintVarP(&c.context, "context", "U", 2, "show `N` unchanged statements around each change")
	flags.BoolVar(&c.noHunks, "no-hunks", false, "print the summary alone")
	c.sources = a.newSourceReader(cmd)
	noCalleesFlag(cmd, &c.options.NoCallees)
	c.overviewFlags(cmd)
	a.allowUnjudgedFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("interactive", "json")
	cmd.MarkFlagsMutuallyExclusive("interactive", "format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if args[0] == input.Stdin && args[1] == input.Stdin {
			return usageError(cmd, errors.New("only one of OLD and NEW can be standard input"))
		}
		if err := c.checkOverviewFlags(cmd); err != nil {
			return err
		}
		if *interactive {
			return c.explore(ctx, args[0], args[1])
		}
		a.answersAtEnd = true
		a.aboutAll = true
		if err := c.compare(ctx, args); err != nil || c.report == nil {
			return err
		}
		if c.report.Differs() {
			a.refute()
		}
		if cmd.Flags().Changed("sort") || c.summary && !*asJSON {
			diff.Sort(c.report.Functions, c.sortColumn)
		}
		if *asJSON {
			return c.writeJSON(ctx)
		}
		if *asMarkdown {
			return c.printMarkdown(ctx)
		}
		return c.print(ctx)
	}
	return cmd
}

func (c *comparison) writeJSON(ctx context.Context) error {
	document := c.document()
	if err := c.report.AddTo(ctx, document, !c.noHunks); err != nil {
		return err
	}
	c.addTime(document)
	document.Gaps(c.gaps)
	return document.Close()
}

type comparison struct {
	*app
	read       *reader
	assembler  *assemblerFlags
	launch     *launchFlags
	context    uint
	noHunks    bool
	options    diff.Options
	summary    bool
	sortColumn *figure.Column // nil for the changed instructions
	sources    *sourceReader

	report     *diff.Report // nil if an input could not be read
	assemblies *assemblies
	// oldTimes and newTimes have the launches of a build that is a profiler's report.
	oldTimes, newTimes ncu.Timings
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
	old, oldGaps := c.load(ctx, paths[0], &c.oldTimes)
	new, newGaps := c.load(ctx, paths[1], &c.newTimes)
	c.passOver(diff.Uncompared(oldGaps, newGaps)...)
	if c.failed || ctx.Err() != nil {
		// What could not be read would pass for removed code.
		return ctx.Err()
	}
	selection := c.read.selection
	tally := load.NewTally(selection)
	for _, m := range slices.Concat(old, new) {
		tally.NoteFunctions(slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !f.Defined }))
	}
	c.noteLaunched(tally)
	if c.failUnmatched(tally, "function with a body") {
		return nil
	}
	if selection.PicksFunctions() {
		c.options.Keep = selection.Has
	}
	c.report, err = diff.Compare(ctx, old, new, c.options)
	if err != nil {
		return err
	}
	c.noteDamageIn(slices.Concat(old, new))
	if c.assemblies != nil {
		c.assemble(ctx)
	}
	return cmp.Or(c.launch.addToDiff(ctx, c.report), ctx.Err())
}

// load reads one build whole, since a function that --function selects may be in
// the other build alone.
func (c *comparison) load(ctx context.Context, path string, times *ncu.Timings) (modules []*model.Module, gaps []*model.Gap) {
	request := c.read.requestFor([]string{path})
	request.Thorough = true
	request.AllModules = true
	request.Launched = func(l input.Launch) { times.Add(l.Launch) }
	request.Parse.Spool = new(parser.Spool)
	defer c.progress.follow(request.Progress)()
	for m, err := range request.Modules(ctx) {
		gap := new(model.Gap)
		switch {
		case err == nil:
			modules = append(modules, m)
		case errors.As(err, &gap):
			gaps = append(gaps, gap)
		default:
			c.read.report(err)
		}
	}
	return modules, gaps
}

// noteDamageIn reports the syntax errors that touch what was compared.
func (c *comparison) noteDamageIn(modules []*model.Module) {
	compared := c.report.ByModule()
	for _, m := range modules {
		c.noteDamage(m, slices.Concat(c.read.selection.Functions(m), compared[m]))
	}
}

// assemble runs ptxas on every function of the report. One that is the same may
// still take other registers, through its callees or its target.
func (c *comparison) assemble(ctx context.Context) {
	var modules []*model.Module
	rowsOf := map[*model.Module][]*figure.Row{}
	for _, f := range c.report.Functions {
		for _, side := range []*diff.Side{&f.Old, &f.New} {
			if side.Function == nil {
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
	for _, f := range c.report.Functions {
		f.CompareAssembled()
	}
}
