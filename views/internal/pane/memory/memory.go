// Package memory is the report of a function's parameters, and the map of each state space.
package memory

import (
	"context"
	"fmt"
	"strings"

	"ptxview/model"
	"ptxview/model/layout"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// New returns the report's key.
func New(host pane.Lister) pane.Feature {
	question := func(ctx context.Context, page *workspace.Page) (widget.Builder, error) {
		var functions []*model.Function
		if f := page.Function(); f != nil {
			functions = append(functions, f)
		}
		memory, err := page.Code.Module.Memory(ctx, functions...)
		return func(l *widget.List, width int) { report{l, page, host.Names(), width}.build(memory) }, err
	}
	show := pane.Showing.On("m", "Parameters and memory layout", func() { pane.AnswerInReport(host, "Memory", question) })
	return pane.Feature{Actions: []pane.Action{show.About("shared offsets padding launch").Hinted(14, "memory", nil)}}
}

type report struct {
	*widget.List
	page  *workspace.Page
	names code.Names
	width int
}

func (r report) build(memory *layout.Memory) {
	r.Empty = "There are no parameters or variables here."
	r.Footnote = paint.Dim("in bytes · enter goes to the declaration · ] next function")
	if f := r.page.Function(); f != nil {
		r.addMap("Parameters", layout.Params(r.page.Module, f), layout.SourceTypes(f))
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

func (r report) addMap(name string, m layout.Map, sourceTypes []string) {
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
	r.AddLines(paint.Dim(fmt.Sprintf("   %9s %9s %5s %7s  %-12s %s", "offset", "size", "align", "padding", "type", "name")))
	for i, slot := range m.Slots {
		line := paint.Line{slotLooks[i%len(slotLooks)]}.Indent(2).Join(slotFigures(slot))
		line = line.Add(paint.Plain, r.names.Variable(slot.Name, r.page.Function()))
		if i < len(sourceTypes) {
			line = line.Add(paint.Source, "  "+sourceTypes[i])
		}
		if slot.Unused {
			line = line.Add(paint.Faint, "  unused")
		} else if slot.Owner != nil && slot.Owner != r.page.Function() {
			line = line.Add(paint.Faint, "  in "+slot.Owner.Names().Plain)
		}
		r.Add(widget.Entry{Line: line, Place: &workspace.Place{Slot: r.page.Slot, Line: slot.Line}})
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
	return paint.Text(paint.Plain, fmt.Sprintf("%9s %9s %5d ", offset, size, slot.Align)).
		Add(paint.Warning, fmt.Sprintf("%7s  ", padding)).
		Add(paint.Type, fmt.Sprintf("%-12s ", slot.Type))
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
