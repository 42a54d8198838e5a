package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/export"
	"ptxview/model/warp"
)

func (a *app) warpsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "warps [INPUT...]",
		Short: "Find uncoalesced accesses, bank conflicts and divergence, with no GPU",
		Long: `Follow the warps of one block through each kernel, and print what they waste,
the worst first: uncoalesced global accesses, bank conflicts in shared memory,
and branches that split a warp. The exit code is 1 for a fault, such as a
misaligned access.

For a kernel with mbarriers, bulk copies, wgmma or tcgen05, it also prints the
pipeline: the roles of the warps, the barriers between them and the descriptors.

It needs no flags. It says which block it took, and a verdict that hangs on a
parameter says so. What hangs on the contents of memory is unknown.`,
		Example: `  ptxview warps k.ptx
  ptxview warps k.ptx --function transpose --block 32,8 --arg 2=1024 --all
  ptxview warps k.ptx --at 106`,
	}
	w := &warpsRun{app: a, read: a.newReader(cmd), launch: newLaunchFlags(cmd), json: jsonFlag(cmd)}
	w.text = warpsText{output: a.output, name: a.demangleFlag(cmd), asMarkdown: markdownFlag(cmd)}
	cmd.Flags().BoolVar(&w.text.all, "all", false, "list the sound and the unknown ones too, and the loops")
	cmd.Flags().IntVar(&w.at, "at", 0, "print what each lane holds in the registers of the statement on `LINE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("at") && w.at < 1 {
			return usageError(cmd, fmt.Errorf("--at takes a line, counted from 1, not %d", w.at))
		}
		a.answersAtEnd = true
		return w.run(cmd.Context(), args)
	}
	return cmd
}

type warpsRun struct {
	*app
	read   *reader
	launch *launchFlags
	json   *bool
	at     int

	text        warpsText
	document    *export.Document // nil for text
	diagnostics []export.Diagnostic
	kernels     int
	// atFound says that line at has an instruction, and atRun that a warp ran it.
	atFound, atRun bool
}

// followed is what is kept of a kernel: its record or its text, and what decides the exit code.
type followed struct {
	record  *warpsRecord
	text    kernelText
	faults  []model.Diagnostic
	watched bool
}

func (w *warpsRun) run(ctx context.Context, paths []string) error {
	if *w.json {
		w.document = w.app.document()
		w.document.List("functions")
	}
	for p := range prepared(ctx, w.read, paths, w.followAll) {
		w.noteDamage(p.module, p.functions)
		w.launch.offer(p.functions)
		w.report(ctx, p.module, p.result)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if w.read.yielded > 0 {
		err := w.unanswered()
		if err != nil {
			return err
		}
	}
	if !*w.json {
		w.text.print()
		return nil
	}
	w.document.List("diagnostics")
	for _, d := range w.diagnostics {
		w.document.Add(d)
	}
	return w.closeDocument(w.document, w.read)
}

// unanswered returns an error if a flag found nothing to apply to.
func (w *warpsRun) unanswered() error {
	switch {
	case w.at > 0 && !w.atFound:
		return fmt.Errorf("--at %d: no selected kernel, and no function that one could call, has an instruction on that line", w.at)
	case w.at > 0 && !w.atRun:
		w.message("ptxview", "warning", fmt.Sprintf("no warp of block 0 runs line %d", w.at))
	case w.kernels == 0:
		w.message("ptxview", "warning", "there is no kernel to follow; a device function is followed as its kernels call it")
	}
	return w.launch.untaken()
}

// followedModule is what is kept of a module's kernels.
type followedModule struct {
	kernels []followed
	atFound bool
	err     error
}

// followAll runs on any goroutine.
func (w *warpsRun) followAll(ctx context.Context, module *model.Module, functions []*model.Function) (all followedModule) {
	m := analysis.New(module)
	options := warp.Options{Launch: w.launch.Launch, Requests: !*w.json}
	kernels := slices.DeleteFunc(slices.Clone(functions), func(f *model.Function) bool { return !warp.IsKernel(f) })
	if w.at > 0 {
		options.Watch = func(line int) bool { return line == w.at }
		kernels, all.err = w.thoseThatMayRun(m, kernels)
		all.atFound = len(kernels) > 0
	}
	if len(kernels) == 0 {
		return all
	}
	follower := warp.NewFollower(m, options)
	follow := func(f *analysis.Function) followed { return w.follow(ctx, follower, f) }
	all.kernels, all.err = analysis.Collect(ctx, m, kernels, follow)
	return all
}

func (w *warpsRun) report(ctx context.Context, m *model.Module, all followedModule) {
	if all.err != nil && ctx.Err() == nil {
		w.fail(m.Name(), all.err)
	}
	w.atFound = w.atFound || all.atFound
	var faults []model.Diagnostic
	for _, kernel := range all.kernels {
		w.kernels++
		w.atRun = w.atRun || kernel.watched
		faults = append(faults, kernel.faults...)
		if *w.json {
			w.document.Add(kernel.record)
		} else {
			w.text.add(kernel.text)
		}
	}
	w.reportFaults(m, faults)
}

// follow runs on all cores.
func (w *warpsRun) follow(ctx context.Context, follower *warp.Follower, f *analysis.Function) followed {
	report := follower.Kernel(ctx, f)
	kernel := followed{faults: report.Diagnostics(), watched: len(report.Watched) > 0}
	if *w.json {
		kernel.record = warpsRecordOf(f.Module.Module, report, w.at > 0)
	} else {
		kernel.text = w.text.describe(f, report, w.at > 0)
	}
	return kernel
}

// thoseThatMayRun returns the kernel that has an instruction on line at, or if a device function has, all the kernels.
func (w *warpsRun) thoseThatMayRun(m *analysis.Module, kernels []*model.Function) ([]*model.Function, error) {
	item := m.ItemAt(w.at)
	if item == nil || item.Function == nil || !item.Function.Defined {
		return nil, nil
	}
	if warp.IsKernel(item.Function) {
		kernels = slices.DeleteFunc(kernels, func(f *model.Function) bool { return f != item.Function })
	}
	isThere := func(s model.Statement) bool { return s.Kind == model.Instruction && s.Line == w.at }
	found := false
	err := m.Visit(item.Function, func(f *analysis.Function) { found = slices.ContainsFunc(f.Body.Statements, isThere) })
	if !found {
		return nil, err
	}
	return kernels, nil
}

// reportFaults reports each once, though several kernels may meet it in a function that they call.
func (w *warpsRun) reportFaults(m *model.Module, faults []model.Diagnostic) {
	for _, d := range warp.Distinct(faults) {
		if d.Severity == model.Error {
			w.refute()
		}
		if *w.json {
			w.diagnostics = append(w.diagnostics, export.DiagnosticOf(m, d))
		} else {
			w.diagnose(m, d)
		}
	}
}
