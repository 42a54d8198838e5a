package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/model/ncu"
	"ptxview/model/source"
	"ptxview/parser/input"
	"ptxview/views/style"
)

const byLine = "line"

func (a *app) hotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hot [REPORT...]",
		Short: "Print where a profiled launch spent its time, from a report of Nsight Compute",
		Long: `Print each launch in a .ncu-rep or .ncu-repz file, with its hottest lines of PTX
and why they stalled. The figures are measured. It needs no CUDA and no Nsight.

To make a report, compile with nvcc -lineinfo, and run
  ncu --set full --import-source yes -o run ./program`,
		Example: `  ptxview hot run.ncu-rep
  ptxview hot run.ncu-rep --by source --function gemm
  ptxview hot run.ncu-rep --launch 3 --limit 0 --json`,
	}
	h := &hotRun{
		app: a, read: a.newReader(cmd), json: jsonFlag(cmd), markdown: markdownFlag(cmd),
		name: a.demangleFlag(cmd), sources: a.newSourceReader(cmd),
	}
	flags := cmd.Flags()
	flags.StringVar(&h.by, "by", byLine, "a row for each `GROUP`: line of the PTX, or source line")
	completeWith(cmd, "by", byLine, bySource)
	launch := flags.Int("launch", 0, "only launch `N` of each report, counted from 0 as ncu does")
	flags.IntVar(&h.limit, "limit", 10, "print at most `N` lines of a launch; 0 prints all, as --json does without it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case h.by != byLine && h.by != bySource:
			return usageError(cmd, fmt.Errorf("--by takes line or source, not %q", h.by))
		case h.limit < 0 || *launch < 0:
			return usageError(cmd, errors.New("--limit and --launch take a number from 0"))
		}
		if flags.Changed("launch") {
			h.launch = launch
		}
		if *h.json && !flags.Changed("limit") {
			h.limit = 0
		}
		return h.run(cmd.Context(), args)
	}
	return cmd
}

type hotRun struct {
	*app
	read           *reader
	json, markdown *bool
	name           func(*model.Function) string
	sources        *sourceReader
	by             string
	launch         *int // or nil for all
	limit          int

	document *export.Document // nil for text
	last     int              // the highest number of a launch that was read
	locator  source.Locator
	lack     ncu.Lack
	lacking  int // launches
}

func (h *hotRun) run(ctx context.Context, paths []string) error {
	paths, err := h.read.inputs(paths)
	if err != nil {
		return err
	}
	if *h.json {
		h.document = h.app.document()
		h.document.List("launches")
	}
	request := h.read.requestFor(paths)
	defer h.progress.follow(request.Progress)()
	for l, err := range request.Launches(ctx) {
		if err != nil {
			h.read.report(err)
			continue
		}
		h.last = max(h.last, l.Index)
		if h.launch == nil || l.Index == *h.launch {
			h.show(l)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	h.sayWhatIsMissing()
	if *h.json {
		return h.closeDocument(h.document, h.read)
	}
	return nil
}

func (h *hotRun) show(l input.Launch) {
	page := h.pageOf(l)
	switch {
	case *h.json:
		h.document.Add(page.record())
	case h.read.yielded > 0:
		h.printf("\n")
		fallthrough
	default:
		h.print(page)
		_ = h.out.Flush() // A failure ends the context.
	}
	h.read.yielded++
	if page.Err != nil {
		h.fail(l.Place(), fmt.Errorf("launch %d: %w", l.Index, page.Err))
	}
	if lack := ncu.LackOf(l.Launch); lack != 0 {
		h.lack |= lack
		h.lacking++
	}
}

func (h *hotRun) sayWhatIsMissing() {
	selects := len(h.read.functions)+len(h.read.archs) > 0
	switch {
	case h.lacking > 0:
		which := fmt.Sprintf("%s of %s launches are", style.Count(h.lacking), style.Count(h.read.yielded))
		if h.lacking == 1 {
			which = "a launch is"
		}
		h.message("ptxview", "warning", which+" shown in part: "+h.lack.Advice())
	case h.read.yielded > 0 || h.failed:
	case selects:
		h.fail("ptxview", errors.New("no launch is selected (`ptxview hot` alone lists them)"))
	default:
		h.fail("ptxview", fmt.Errorf("there is no launch %d: the last is %d", *cmp.Or(h.launch, new(0)), h.last))
	}
}
