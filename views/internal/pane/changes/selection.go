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
	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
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
		s.Others = []*pane.Selection{(&overview{result: r}).Selection()}
	}
	return s
}

// selection writes a report as the diff command's JSON, or as lines that start with "-" and "+".
func (r *result) selection(report *diff.Report) *pane.Selection {
	var gaps []*model.Gap
	for _, err := range r.uncompared {
		gap, isGap := err.(*model.Gap) //nolint:errorlint // they are not wrapped
		if !isGap {
			gap = &model.Gap{Reason: err.Error()}
		}
		gaps = append(gaps, gap)
	}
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
