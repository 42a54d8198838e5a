package disassembly

import (
	"context"
	"fmt"
	"io"
	"strings"

	"ptxview/model/export"
	"ptxview/model/sass"
	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/style"
)

func (p *codePane) toggleRange() {
	p.marked.Toggle(p.Row)
	if p.marked.IsMarked() {
		p.host.Say(widget.RangeHelp)
	}
}

// Selection implements [pane.Selector].
func (p *codePane) Selection() *pane.Selection {
	if !p.update() {
		return nil
	}
	first, last := p.marked.To(p.Row)
	l, sheet := p.listing, p.host.Cursor().Sheet
	f, module := sheet.Function(), p.host.Workspace().Analysed(sheet.Slot, sheet.Module)
	text := func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, l.textOf(first, last))
		return err
	}
	json := func(_ context.Context, w io.Writer) error {
		record := export.MachineCode{Place: export.PlaceOf(sheet.Module, f.Line), Name: f.Name, Demangled: f.Names().Full}
		origins := sass.Origins{Module: module}
		for i := l.rows[first].instruction; i <= l.rows[last].instruction; i++ {
			_, from := origins.At(l.code.Instructions[i].Line)
			record.Instructions = append(record.Instructions, export.MachineInstructionOf(l.code, i, from))
		}
		if origins.Err != nil {
			return origins.Err
		}
		document := export.NewDocument(w)
		document.List("functions")
		document.Add(record)
		return document.Close()
	}
	return &pane.Selection{
		What: style.Plural(last-first+1, "line") + " of SASS", Name: code.Bare(f) + "-sass",
		Text: text, JSON: json, Taken: p.marked.Drop,
	}
}

func (l listing) textOf(first, last int) string {
	var lines []string
	for i := first; i <= last; i++ {
		if l.rows[i].label != "" {
			lines = append(lines, l.text(i))
		} else {
			lines = append(lines, fmt.Sprintf("/*%04x*/ %s ;", l.instruction(i).Address, l.text(i)))
		}
	}
	return strings.Join(lines, "\n")
}
