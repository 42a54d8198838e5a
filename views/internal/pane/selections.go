package pane

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/export"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/views/internal/code"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// These select from anywhere in the input.

// partsAt gathers the items at some places by module, in file order.
func partsAt(s workspace.Snapshot, places []workspace.Place) (parts []export.Selection) {
	items := map[int][]*model.Item{}
	for _, at := range places {
		if s.Has(at) {
			items[at.Slot] = append(items[at.Slot], workspace.ItemIn(s.Modules[at.Slot], at))
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(items)) {
		slices.SortFunc(items[slot], func(a, b *model.Item) int { return cmp.Compare(a.Offset, b.Offset) })
		parts = append(parts, export.Selection{Module: s.Modules[slot], Items: slices.Compact(items[slot])})
	}
	return parts
}

// SelectFunctions selects the functions of some rows, whole.
func SelectFunctions(w *workspace.Workspace, rows []*figure.Row) *Selection {
	slots := map[*model.Module]int{}
	for slot, m := range w.Modules {
		slots[m] = slot
	}
	places := make([]workspace.Place, len(rows))
	for i, r := range rows {
		places[i] = workspace.PlaceOf(slots[r.Module], r.Function.Extent)
	}
	parts := partsAt(w.Snapshot, places)
	s := SelectItems(parts[0].Module, parts[0].Items)
	if len(rows) > 1 {
		s.What = style.Plural(len(rows), "function")
	}
	if len(parts) > 1 {
		s.JSON, s.Functions = JSONOf(parts...), nil
		s.Text = func(ctx context.Context, out io.Writer) error {
			for _, part := range parts {
				if err := SelectItems(part.Module, part.Items).Text(ctx, out); err != nil {
					return err
				}
				if _, err := io.WriteString(out, "\n"); err != nil {
					return err
				}
			}
			return nil
		}
	}
	return s
}

// SelectStatements selects what pick finds in the functions at some places. It has no What or Name yet.
func SelectStatements(s workspace.Snapshot, places []workspace.Place, pick func(slot int, f *analysis.Function) []int) *Selection {
	parts := sync.OnceValue(func() []export.Selection {
		parts := partsAt(s, places)
		for i := range parts {
			slot := slices.Index(s.Modules, parts[i].Module)
			parts[i].Only = func(f *analysis.Function) []int { return pick(slot, f) }
		}
		return parts
	})
	return &Selection{
		JSON: func(ctx context.Context, w io.Writer) error { return JSONOf(parts()...)(ctx, w) },
		Text: func(ctx context.Context, w io.Writer) error { return writeStatements(ctx, w, parts()) },
	}
}

// writeStatements writes a line for each, after its place, as grep does.
func writeStatements(ctx context.Context, w io.Writer, parts []export.Selection) error {
	out := bufio.NewWriter(w)
	for _, part := range parts {
		m := analysis.New(part.Module)
		write := func(f *analysis.Function) {
			for _, i := range part.Only(f) {
				s := &f.Body.Statements[i]
				_, _ = fmt.Fprintf(out, "%s:%d: %s\n", m.Name(), s.Line, f.Body.Flat(s.Span))
			}
		}
		for _, item := range part.Items {
			if item.Function == nil {
				continue
			}
			if err := cmp.Or(m.Visit(item.Function, write), out.Flush(), ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// SelectListed selects the statements that a list's entries lead to. It is nil if they lead nowhere.
func SelectListed(s workspace.Snapshot, l *widget.List) *Selection {
	places := l.Places()
	if len(places) == 0 {
		return nil
	}
	listed := map[workspace.Place]bool{}
	for _, at := range places {
		listed[at] = true
	}
	selection := SelectStatements(s, places, func(slot int, f *analysis.Function) (picked []int) {
		for i := range f.Body.Statements {
			at := workspace.PlaceIn(slot, f.Body, i)
			if listed[at] || listed[workspace.Place{Slot: slot, Line: at.Line}] {
				picked = append(picked, i)
			}
		}
		return picked
	})
	selection.What, selection.Name = style.Plural(len(listed), "row")+" of "+code.Brief(l.Title, 30), l.Title
	return selection
}

// TextOfList writes a list as it shows.
func TextOfList(l *widget.List) Writer {
	const width = 200
	text := l.Text(width)
	return func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// GapsIn returns what a result from a snapshot does not cover, for its JSON.
func GapsIn(s workspace.Snapshot) []*model.Gap { return slices.Concat(AsGaps(s.Failures), s.Gaps) }

// AsGaps turns the errors that kept something out of a result into its gaps.
func AsGaps(errs []error) (gaps []*model.Gap) {
	for _, err := range errs {
		gap, isGap := errors.AsType[*model.Gap](err)
		if !isGap {
			gap = &model.Gap{Reason: err.Error()}
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

// SelectRows selects some rows of the kernel table: as the JSON of the stats command, or
// some of their columns as tab-separated text. It has no What or Name yet.
func SelectRows(w *workspace.Workspace, rows []*figure.Row, columns figure.Table) *Selection {
	copies := make([]*figure.Row, len(rows)) // The table's own may gain overlays meanwhile.
	for i, r := range rows {
		copies[i] = new(*r)
	}
	gaps := GapsIn(w.Snapshot)
	json := func(ctx context.Context, out io.Writer) error {
		if err := Measure(ctx, copies); err != nil {
			return err
		}
		document := export.NewDocument(out)
		document.Rows(copies)
		document.Gaps(gaps)
		return document.Close()
	}
	text := func(ctx context.Context, out io.Writer) error {
		if err := Measure(ctx, copies); err != nil {
			return err
		}
		_, err := io.WriteString(out, tabSeparated(copies, columns))
		return err
	}
	return &Selection{JSON: json, Text: text, Report: true}
}

// Measure gives rows all their written figures, which the screen may not have yet.
func Measure(ctx context.Context, rows []*figure.Row) error {
	functions, rowOf := map[*model.Module][]*model.Function{}, map[*model.Function]*figure.Row{}
	for _, r := range rows {
		functions[r.Module] = append(functions[r.Module], r.Function)
		rowOf[r.Function] = r
	}
	for m, functions := range functions {
		measured, err := stats.Rows(ctx, analysis.New(m), functions)
		if err != nil {
			return err
		}
		for _, r := range measured {
			written, _ := figure.Of[*stats.Written](r)
			rowOf[r.Function].Set(written)
		}
	}
	return nil
}

func tabSeparated(rows []*figure.Row, columns figure.Table) string {
	var text strings.Builder
	text.WriteString("function")
	for _, c := range columns {
		text.WriteString("\t" + c.Key)
	}
	for _, r := range rows {
		text.WriteString("\n" + r.Function.Names().Short)
		for _, c := range columns {
			text.WriteString("\t")
			if value, known := c.Value(r); known {
				text.WriteString(strconv.FormatInt(value, 10))
			}
		}
	}
	return text.String() + "\n"
}
