package changes

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/export"
	"ptxview/model/family"
	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

// Selection is the whole comparison.
func (o *overview) Selection() *pane.Selection {
	s := o.result.selection(o.result.report)
	s.What, s.Name = "the diff", "diff"
	return s
}

// Selection is the function's changes, and then the whole comparison.
func (c *comparison) Selection() *pane.Selection {
	r := c.result
	s := r.selection(&diff.Report{Functions: []*diff.Function{c.function}, Ignored: r.report.Ignored})
	name := code.Bare(c.function.Latest().Function)
	s.What, s.Name = "the diff of "+code.Brief(name, 24), name+"-diff"
	if !r.ofMarked {
		s.Others = append(s.Others, (&overview{result: r}).Selection())
	}
	if c.function.Paired {
		s.Others = append(s.Others, c.selectSide())
	}
	return s
}

// selectSide selects the function on the cursor's side of a pair, and says which of the two it is.
func (c *comparison) selectSide() *pane.Selection {
	f := c.function
	oldName, name := differences(f, c.host.Names())
	side := f.New
	if c.side == oldSide {
		side, name = f.Old, oldName
	}
	item := workspace.ItemIn(side.Module, workspace.PlaceOf(0, side.Function.Extent))
	s := pane.SelectItems(side.Module, []*model.Item{item})
	if family.Name(f.Old.Function) == family.Name(f.New.Function) {
		s.What, s.Name = s.What+" ("+code.Brief(name, 20)+")", s.Name+"-"+name
	}
	return s
}

// selection writes a report as the diff command's JSON, or as lines that start with "-" and "+".
func (r *result) selection(report *diff.Report) *pane.Selection {
	gaps := pane.AsGaps(r.uncompared)
	json := func(ctx context.Context, w io.Writer) error {
		document := export.NewDocument(w)
		if err := report.AddTo(ctx, document, true); err != nil {
			return err
		}
		document.Gaps(gaps)
		return document.Close()
	}
	text := func(ctx context.Context, w io.Writer) error { return writeText(ctx, w, report) }
	return &pane.Selection{JSON: json, Text: text, Report: true}
}

func writeText(ctx context.Context, w io.Writer, report *diff.Report) error {
	out := bufio.NewWriter(w)
	put := func(sign string, e diff.Excerpt) {
		if e.Module != nil {
			_, _ = fmt.Fprintln(out, sign, e.Text)
		}
	}
	for _, caveat := range report.Caveats() {
		_, _ = fmt.Fprintln(out, "#", caveat)
	}
	for _, d := range report.Declarations {
		put("-", d.Old)
		put("+", d.New)
	}
	for _, f := range report.Differing() {
		aligned, err := f.Align()
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintln(out, "@@", f.Status, f.Latest().Function.Names().Short)
		for _, row := range aligned.Rows {
			if row.Status != diff.Same {
				old, new := aligned.Excerpts(row)
				put("-", old)
				put("+", new)
			}
		}
		if err := cmp.Or(out.Flush(), ctx.Err()); err != nil {
			return err
		}
	}
	return out.Flush()
}
