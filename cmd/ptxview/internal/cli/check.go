package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/check"
	"ptxview/model/export"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/model/warp"
	"ptxview/parser"
	"ptxview/parser/load"
	"ptxview/search/guard"
	"ptxview/views/style"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [INPUT...]",
		Short: "Report what the assembler would reject, and broken guards",
		Long: `Report what ptxas would reject, without needing it. The exit code is 1 for an
error or a broken guard.

Besides syntax, it checks:
` + ruleList() + `
A guard is a query: see "ptxview grep --help". No selected function, nor any that
it can call, may hold what --forbid matches, and each selected kernel must hold
what --require does. None of them may have more than --max allows in a column of
"ptxview stats". If something cannot be read or judged, and nothing else is wrong,
the exit code is 2.`,
		Example: `  ptxview check k.ptx
  ptxview check k.ptx --gpu sm_86 --cuda 12.4
  ptxview check k.ptx --forbid is:f64 --forbid local
  ptxview check lib.so --function gemm --require is:tensor
  ptxview check k.o --max registers=168 --max spill_store_bytes=0`,
	}
	c := &checkRun{app: a, read: a.newReader(cmd), json: jsonFlag(cmd)}
	flags := cmd.Flags()
	forbid := flags.StringArray("forbid", nil, "fail for each instruction that matches `QUERY` (repeatable)")
	require := flags.StringArray("require", nil, "fail for each kernel in which nothing matches `QUERY` (repeatable)")
	limits := flags.StringArray("max", nil, "fail for each function with more than N in a column of stats, as `KEY=N` (repeatable)")
	c.assembler.flags = newAssemblerFlags(cmd)
	flags.BoolVar(&c.relocatable, "relocatable", false, "let names stay unresolved, as ptxas -c does")
	format := flags.String("format", "text", "write diagnostics as `FORMAT`: text, or github to annotate a pull request")
	c.platform.addFlags(cmd)
	c.launch = newWarpsFlags(cmd, "follow the warps of each kernel, and report the faults that a launch would meet")
	noCalleesFlag(cmd, &c.noCallees)
	a.allowUnjudgedFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		err = cmp.Or(c.chooseFormat(*format), c.platform.parse(cmd))
		if err != nil {
			return err
		}
		c.guards, err = guard.Parse(*forbid, *require)
		if err != nil {
			return err
		}
		c.limits, err = guard.ParseLimits(stats.Columns, *limits)
		if err != nil {
			return err
		}
		err = c.assembler.prepare(cmd.Context(), c.limits, c.guards)
		if err != nil {
			return err
		}
		a.answersAtEnd = true
		a.aboutAll = true
		return c.run(cmd.Context(), args)
	}
	return cmd
}

func noCalleesFlag(cmd *cobra.Command, value *bool) {
	cmd.Flags().BoolVar(value, "no-callees", false, "with --function, leave out what the selected functions call and use")
}

func ruleList() string {
	const indent, width = 16, 80
	var list strings.Builder
	for _, rule := range check.Rules() {
		fmt.Fprintf(&list, "  %-13s %s\n", rule.Name, wrap(strings.ReplaceAll(rule.Doc, "`", ""), indent, width))
	}
	return list.String()
}

type checkRun struct {
	*app
	read                   *reader
	json                   *bool
	guards                 *guard.Set
	relocatable, noCallees bool
	platform               platformCheck
	limits                 guard.Limits
	assembler              checkAssembler
	launch                 *launchFlags

	document       *export.Document // nil for text
	links          check.Links
	bodies, errors int
}

func (c *checkRun) chooseFormat(format string) error {
	switch {
	case format != "text" && format != "github":
		return fmt.Errorf("--format takes text or github, not %q", format)
	case format == "github" && *c.json:
		return errors.New("--format github and --json exclude each other")
	}
	c.annotating = format == "github"
	return nil
}

func (c *checkRun) run(ctx context.Context, paths []string) error {
	if *c.json {
		c.document = c.app.document()
		c.document.List("diagnostics")
	}
	// Machine code has been through ptxas, so only a guard or a platform misses it.
	c.read.request.Thorough = true
	c.read.request.IgnoreMachineCode.Store(!c.platform.asked() && !c.guards.Any() && !c.limits.Any())
	if len(c.read.functions) == 0 {
		c.everything(ctx, paths)
	} else {
		c.selection(ctx, paths)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	c.unresolved()
	c.platform.finish(c.show)
	if c.read.yielded > 0 {
		c.finishGuards()
		c.failUnlessStopped(ctx, "ptxview", c.launch.untaken())
	}
	if *c.json {
		return c.closeDocument(c.document, c.read)
	}
	if c.terminal && c.status() != exitFailed {
		c.printf("%s in %s\n", style.Plural(c.errors, "error"), style.Plural(c.bodies, "function"))
	}
	return nil
}

// checked is what is found in a module before any limit or guard is asked.
type checked struct {
	module            *analysis.Module
	selected, covered []*model.Function
	diagnostics       []model.Diagnostic
	err               error
	workedOut         func() (warp.Overlays, error)
}

// check changes nothing of the run's, so it can work on several modules at once.
func (c *checkRun) check(ctx context.Context, m *analysis.Module, selected, covered []*model.Function) checked {
	found := checked{module: m, selected: selected, covered: covered}
	found.diagnostics, found.err = check.New(m).On(c.platform.platform.GPU).All(ctx, covered)
	found.workedOut = sync.OnceValues(func() (warp.Overlays, error) { return c.launch.survey(ctx, m, selected, covered) })
	if c.launch.follows {
		_, _ = found.workedOut()
	}
	return found
}

// everything checks every function, and keeps no module.
func (c *checkRun) everything(ctx context.Context, paths []string) {
	type whole struct {
		checked
		reach    *analysis.Reach
		reachErr error
	}
	work := func(ctx context.Context, m *model.Module, _ []*model.Function) (w whole) {
		w.checked = c.check(ctx, analysis.New(m), m.Functions, m.Functions)
		w.reach, w.reachErr = w.module.Unresolved(ctx)
		return w
	}
	for p := range prepared(ctx, c.read, paths, work) {
		c.links.Define(p.module)
		c.module(ctx, p.result.checked)
		c.noteOpenUses(ctx, p.result.reach, p.result.reachErr)
	}
}

// selection checks the selected functions and what they use, which may be in any module.
func (c *checkRun) selection(ctx context.Context, paths []string) {
	c.read.request.AllModules = true
	c.read.request.Parse.Spool = new(parser.Spool)
	var modules []*analysis.Module
	for m := range c.read.modules(ctx, paths) {
		c.links.Define(m)
		modules = append(modules, analysis.New(m))
	}
	selection := c.read.selection
	tally := load.NewTally(selection)
	for _, m := range modules {
		tally.NoteFunctions(m.Functions)
	}
	if len(modules) > 0 && c.failUnmatched(tally, "function") {
		c.read.yielded = 0
		return
	}

	reach, err := analysis.Follow(ctx, modules, selection.Has)
	c.noteOpenUses(ctx, reach, err)
	if err != nil {
		return
	}
	for _, m := range modules {
		selected := selection.Functions(m.Module)
		covered := reach.Functions(m)
		if c.noCallees {
			covered = selected
		}
		if len(covered) > 0 {
			c.module(ctx, c.check(ctx, m, selected, covered))
		}
	}
}

// failUnmatched fails each --function that has matched nothing, and reports whether there is one.
func (a *app) failUnmatched(tally *load.Tally, what string) bool {
	for _, pattern := range tally.Unmatched() {
		a.fail("ptxview", fmt.Errorf("--function `%s` matches no %s (`ptxview summary` lists them)", pattern, what))
	}
	return len(tally.Unmatched()) > 0
}

// module reports a module's diagnostics and broken guards, in file order.
func (c *checkRun) module(ctx context.Context, soFar checked) {
	m, selected, covered, diagnostics := soFar.module, soFar.selected, soFar.covered, soFar.diagnostics
	c.failUnlessStopped(ctx, m.Name(), soFar.err)
	c.launch.offer(selected)
	workedOut := sync.OnceValue(func() warp.Overlays {
		overlays, err := soFar.workedOut()
		c.failUnlessStopped(ctx, m.Name(), err)
		return overlays
	})
	assembled := c.assembler.module(ctx, c.app, m.Module, covered, diagnostics)
	diagnostics = append(diagnostics, c.holdToLimits(ctx, m, covered, assembled, workedOut)...)
	found, err := c.guards.Module(ctx, m, selected, covered, func(kind figure.Kind) figure.Lookup {
		if kind == figure.Assembled {
			return notesOf(m, assembled)
		}
		return workedOut().Notes
	})
	c.failUnlessStopped(ctx, m.Name(), err)
	if c.launch.follows {
		diagnostics = append(diagnostics, workedOut().Faults()...)
		c.passOver(workedOut().Stopped(m.Module)...)
	}
	if ctx.Err() != nil {
		return
	}
	for _, f := range covered {
		if f.Defined {
			c.bodies++
		}
	}

	c.passOver(found.Gaps...)
	for _, undecided := range found.Undecided {
		c.passOver(undecided.Gap)
		if c.gapsAllowed() {
			diagnostics = append(diagnostics, undecided.Broken)
		}
	}
	diagnostics = append(diagnostics, found.Broken...)
	diagnostics = append(diagnostics, c.platform.module(m.Module, covered)...)
	model.SortDiagnostics(diagnostics)
	c.show(m.Module, check.Locate(m, diagnostics)...)
}

func (c *checkRun) show(m *model.Module, findings ...check.Finding) {
	for _, f := range findings {
		if f.Severity == model.Error {
			c.errors++
			c.refute()
		}
		if f.Unjudged {
			c.passOver(m.GapAt(f.Line, f.Column, f.Text()))
		}
		if *c.json {
			record := export.DiagnosticOf(m, f.Diagnostic)
			record.Message = f.Text()
			record.Source = export.SourceOf(f.Source)
			c.document.Add(record)
		}
	}
	if *c.json {
		return
	}
	// The gaps are listed at the end.
	judged := slices.DeleteFunc(findings, func(f check.Finding) bool { return f.Unjudged })
	for _, f := range check.Group(judged) {
		switch {
		case c.annotating:
			c.annotate(m, &f)
		case m.Compiled && f.Source != nil && f.Source.Number > 0:
			// The user has no file of this PTX to go to.
			own := f.Source.Own()
			path, _ := inRepository(own.File)
			c.message(fmt.Sprint(path, ":", own.Number), f.Severity.String(), f.TextAtSource(placeOf(m, f.Line)))
		default:
			f.Message = f.Text()
			c.diagnose(m, f.Diagnostic)
		}
	}
}

func (c *checkRun) failUnlessStopped(ctx context.Context, place string, err error) {
	if err != nil && ctx.Err() == nil {
		c.fail(place, err)
	}
}

// coversCallees reports whether code that can be called, and is not there, is a gap.
func (c *checkRun) coversCallees() bool {
	return (c.guards.Forbids() || c.limits.Any()) && !c.noCallees
}

func (c *checkRun) noteOpenUses(ctx context.Context, reach *analysis.Reach, err error) {
	c.failUnlessStopped(ctx, "ptxview", err)
	if err != nil {
		return
	}
	for _, use := range reach.Missing {
		c.links.Want(use)
	}
	for _, call := range reach.Blind {
		if c.coversCallees() {
			c.passOver(call.Module.GapAt(call.Line, 0, "this call through a pointer runs no function of its module, so the guards cannot follow it"))
		}
	}
}

func (c *checkRun) unresolved() {
	for _, u := range c.links.Unresolved() {
		switch {
		case !c.relocatable && !u.Module.Build.Relocatable():
			c.show(u.Module, check.Finding{Diagnostic: u.Diagnostic()})
		case u.IsFunction && c.coversCallees():
			reason := "no input defines `" + model.Demangle(u.Name) + "`, so the guards cannot follow its calls"
			c.passOver(u.Module.GapAt(u.Line, 0, reason))
		}
	}
}

func (c *checkRun) finishGuards() {
	failures, warnings := c.guards.Finish()
	for _, warning := range warnings {
		c.message("ptxview", "warning", warning)
	}
	for _, slip := range c.assembler.runs.slips(c.guards.Queries()...) {
		if slip.IsSure {
			failures = append(failures, errors.New(slip.Remark))
		} else {
			c.message("ptxview", "warning", slip.Remark)
		}
	}
	for _, failure := range append(failures, c.limits.Finish()...) {
		c.fail("ptxview", failure)
	}
}
