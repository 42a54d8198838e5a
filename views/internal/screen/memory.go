package screen

import (
	"context"
	"fmt"
	"strings"

	"ptxview/model"
	"ptxview/model/layout"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// memoryReport is the parameter table and the map of each state space.
type memoryReport struct {
	*list
	page *workspace.Page
}

func (e *Explorer) showLayout() { e.showLayoutOf(e.here()) }

func (e *Explorer) showLayoutOf(at workspace.Place) {
	e.withPage(at, func(ctx context.Context, page *workspace.Page, analysis *workspace.Analysis) (func(), error) {
		f, m := page.Function(), page.Module
		var functions []*model.Function
		if f != nil {
			functions = append(functions, f)
		}
		memory, err := page.Code.Module.Memory(ctx, functions...)
		return func() {
			r := memoryReport{e.newReport("Memory", page), page}
			r.empty, r.footnote = "There are no parameters or variables here.", faint("in bytes"+dot+"enter goes to the declaration"+dot+"] next function")
			r.showFor = e.showLayoutOf
			r.build = func(width int) {
				if f != nil {
					r.addMap("Parameters", layout.Params(m, f), layout.SourceTypes(f), width)
					r.addMap("Shared", memory.Shared(f), nil, width)
					r.addMap("Local", memory.Local(f), nil, width)
				}
				r.addMap("Constant", memory.Const(), nil, width)
				r.addMap("Global", memory.Global(), nil, width)
			}
			e.showReport(r.list)
		}, err
	})
}

// Neighbours differ in texture too, for a terminal without colour.
var slotLooks = []paint.Span{{Text: "█", Style: paint.Opcode}, {Text: "▓", Style: paint.Memory}, {Text: "█", Style: paint.Type}, {Text: "▓", Style: paint.Number}}

func (r memoryReport) addMap(name string, m layout.Map, sourceTypes []string, width int) {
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
	r.addHeading(name, note)
	r.addLines(paint.Text(paint.Plain, "  ").Join(memoryBar(m, min(width-4, 120))))
	r.addLines(faint(fmt.Sprintf("   %9s %9s %5s %7s  %-12s %s", "offset", "size", "align", "padding", "type", "name")))
	for i, slot := range m.Slots {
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
		line := paint.Text(paint.Plain, "  ").Join(paint.Line{slotLooks[i%len(slotLooks)]}).
			Add(paint.Plain, fmt.Sprintf("%9s %9s %5d ", offset, size, slot.Align)).Add(paint.Warning, fmt.Sprintf("%7s  ", padding)).
			Add(paint.Type, fmt.Sprintf("%-12s ", slot.Type)).Add(paint.Plain, r.slotName(slot))
		if i < len(sourceTypes) {
			line = line.Add(paint.Source, "  "+sourceTypes[i])
		}
		if slot.Unused {
			line = line.Add(paint.Faint, "  unused")
		} else if slot.Owner != nil && slot.Owner != r.page.Function() {
			line = line.Add(paint.Faint, "  in "+slot.Owner.Names().Plain)
		}
		r.add(entry{line: line, place: &workspace.Place{Slot: r.page.Slot, Line: slot.Line}})
	}
}

func (r memoryReport) slotName(slot layout.Slot) string {
	if r.raw {
		return slot.Name
	}
	return strings.TrimPrefix(readableName(slot.Name, r.page.Function(), false), "…_")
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
		if end = max(end, min(start+1, spare)); slot.Size > 0 && end > start {
			look := slotLooks[i%len(slotLooks)]
			bar, used = bar.Add(paint.Frame, strings.Repeat("·", max(start-used, 0))).Add(look.Style, strings.Repeat(look.Text, end-start)), end
		}
	}
	return bar
}
