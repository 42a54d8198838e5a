// Package memory is the report of a function's parameters, and the map of each state space.
package memory

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"ptxview/model"
	"ptxview/model/layout"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// New returns the report's key, and the notes on parameters in the listing.
func New(host pane.Lister) pane.Feature {
	show := pane.Showing.On("m", "Parameters and memory layout", func() { showReport(host) })
	return pane.Feature{
		Actions:    []pane.Action{show.About("shared offsets padding launch read written").Hinted(14, "memory", nil)},
		Marks:      func(page *workspace.Page) pane.Marking { return marks(page, host.Workspace().Sources) },
		MarksAfter: pane.SourceFiles,
		Enter:      func(c pane.Cursor) bool { return enter(host, c) },
	}
}

func showReport(host pane.Lister) {
	sources := host.Workspace().Sources
	pane.AnswerInReport(host, "Memory", func(ctx context.Context, page *workspace.Page) (widget.Builder, error) {
		var functions []*model.Function
		if f := page.Function(); f != nil {
			functions = append(functions, f)
		}
		memory, err := page.Code.Module.Memory(ctx, functions...)
		parameters := parametersOf(page, sources)
		return func(l *widget.List, width int) { report{l, host, page, width}.build(memory, parameters) }, err
	})
}

type report struct {
	*widget.List
	host  pane.Lister
	page  *workspace.Page
	width int
}

func (r report) build(memory *layout.Memory, parameters []parameter) {
	r.Empty = "There are no parameters or variables here."
	r.Footnote = paint.Dim("in bytes · enter: the accesses, or the declaration · ] next function")
	if f := r.page.Function(); f != nil {
		r.addMap("Parameters", layout.Params(r.page.Module, f), parameters)
		r.addMap("Shared", memory.Shared(f).Map(), nil)
		r.addMap("Local", memory.Local(f), nil)
	}
	r.addMap("Constant", memory.Const(), nil)
	r.addMap("Global", memory.Global(), nil)
}

// Neighbours differ in texture too, for a terminal without colour.
var slotLooks = []paint.Span{
	{Text: "█", Style: paint.Opcode}, {Text: "▓", Style: paint.Memory},
	{Text: "█", Style: paint.Type}, {Text: "▓", Style: paint.Number},
}

func (r report) addMap(name string, m layout.Map, parameters []parameter) {
	if len(m.Slots) == 0 {
		return
	}
	note := style.Bytes(m.Bytes)
	if m.Unknown {
		note = "at least " + note
	}
	if m.Slots[len(m.Slots)-1].Dynamic {
		note += " static, and what the launch adds"
	}
	r.AddHeading(name, note)
	r.AddLines(memoryBar(m, min(r.width-4, 120)).Indent(2))
	r.AddLines(paint.Dim(fmt.Sprintf("   %7s %7s %5s %7s  %-9s %s", "offset", "size", "align", "padding", "type", "name")))
	names, nameWidth := make([]string, len(m.Slots)), 0
	for i, slot := range m.Slots {
		names[i] = r.host.Names().Variable(slot.Name, r.page.Function())
		if i < len(parameters) && !r.host.Names().Raw {
			names[i] = cmp.Or(parameters[i].Name, strings.TrimPrefix(names[i], r.page.Function().Name+"_"))
			nameWidth = max(nameWidth, len(names[i]))
		}
	}
	for i, slot := range m.Slots {
		line := paint.Line{slotLooks[i%len(slotLooks)]}.Indent(2).Join(slotFigures(slot))
		entry := widget.Entry{
			Line:  line.Add(paint.Plain, style.Pad(names[i], nameWidth)),
			Place: &workspace.Place{Slot: r.page.Slot, Line: slot.Line},
		}
		switch {
		case i < len(parameters):
			r.describe(&entry, i, parameters[i])
		case slot.Unused:
			entry.Line = entry.Line.Add(paint.Faint, "  unused")
		case slot.Owner != nil && slot.Owner != r.page.Function():
			entry.Line = entry.Line.Add(paint.Faint, "  in "+slot.Owner.Names().Plain)
		}
		r.Add(entry)
	}
}

func (r report) describe(entry *widget.Entry, index int, p parameter) {
	entry.Line = entry.Line.Add(paint.Plain, "  ").Join(p.use(len("read-written "))).Add(paint.Source, p.Type)
	if p.hasAccesses() {
		entry.Line = entry.Line.Add(paint.Faint, "  "+p.Why)
		entry.Open = func() { listAccesses(r.host, r.page, index, p) }
	}
}

func slotFigures(slot layout.Slot) paint.Line {
	offset, size, padding := style.Count(slot.Offset), style.Count(slot.Size), ""
	switch {
	case slot.Dynamic:
		size = "dynamic"
	case slot.Opaque:
		offset, size = "", "opaque"
	case slot.Unknown:
		size = "unknown"
	}
	if slot.Padding > 0 {
		padding = style.Count(slot.Padding)
	}
	return paint.Text(paint.Plain, fmt.Sprintf("%7s %7s %5d ", offset, size, slot.Align)).
		Add(paint.Warning, fmt.Sprintf("%7s  ", padding)).
		Add(paint.Type, fmt.Sprintf("%-9s ", slot.Type))
}

// memoryBar draws the slots to scale. While there is room, each gets at least a column.
func memoryBar(m layout.Map, width int) (bar paint.Line) {
	const dynamic = "░░░ dynamic"
	if m.Slots[len(m.Slots)-1].Dynamic {
		width -= style.Width(dynamic)
	}
	used := 0
	column := func(offset int64) int { return int(float64(offset) / float64(max(m.Bytes, 1)) * float64(width)) }
	for i, slot := range m.Slots {
		if slot.Dynamic {
			return bar.Add(paint.Faint, dynamic)
		}
		spare := width - min(len(m.Slots)-i-1, width/2)
		start, end := min(max(column(slot.Offset), used), spare), min(column(slot.Offset+slot.Size), spare)
		if slot.Padding == 0 {
			start = used
		}
		end = max(end, min(start+1, spare))
		if slot.Size > 0 && end > start {
			look := slotLooks[i%len(slotLooks)]
			bar = bar.Add(paint.Frame, strings.Repeat("·", max(start-used, 0)))
			bar, used = bar.Add(look.Style, strings.Repeat(look.Text, end-start)), end
		}
	}
	return bar
}
