package machine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// sassPane shows the SASS of the listing's function. Each follows the other's cursor.
type sassPane struct {
	widget.Window
	host      Host
	assembler *Assembler
	shows     bool
	function  *model.Function // what sass or err is for
	sass      *ptxas.SASS
	err       error
	followed  int // the listing's line when the cursor was last set
}

// SASS returns the pane of machine code.
func SASS(host Host, assembler *Assembler) pane.Feature {
	p := &sassPane{host: host, assembler: assembler}
	toggle := pane.Showing.On("a", "SASS beside the PTX", func() { host.ToggleSide(p) })
	return pane.Feature{Actions: []pane.Action{toggle.Hinted(15, "SASS", pane.Mode.InCode)}, Follow: p.follow}
}

func (p *sassPane) follow(change pane.Change) {
	showed := p.shows
	p.shows = p.host.Mode().Side == p
	if p.shows && (!showed || change.Has(pane.Page)) {
		p.disassemble(p.host.Cursor().Sheet)
	}
}

func (p *sassPane) disassemble(sheet workspace.Sheet) {
	f, slot := sheet.Function(), &p.assembler.progress().sass
	if f == nil || sheet.Module.Partial || f == p.function && (p.sass != nil || slot.Busy()) {
		return
	}
	p.function, p.sass, p.err, p.followed = f, nil, nil, 0
	work := func(ctx context.Context, tool *ptxas.Assembler) func() {
		sass, err := tool.Disassemble(ctx, sheet.Module, f)
		return func() {
			p.err = err
			if sass != nil {
				p.assembler.take(sheet.Slot, sheet.Module, &sass.Result, err)
			}
			if err == nil {
				p.sass = sass
			}
		}
	}
	p.assembler.run(slot, work, func(err error) { p.err = err })
}

// rows returns the code of the listing's function, or nil while there is none.
func (p *sassPane) rows() []ptxas.Row {
	if p.sass == nil || p.function != p.host.Cursor().Sheet.Function() {
		return nil
	}
	return p.sass.Rows
}

func (p *sassPane) whyNot(sheet workspace.Sheet) string {
	switch {
	case sheet.Function() == nil:
		return "Move into a function to see its machine code."
	case p.err != nil:
		return "There is no SASS to show: " + p.err.Error()
	case !p.assembler.progress().sass.Busy() && !sheet.Module.Partial:
		return "Stopped. Press a twice to start again."
	}
	return "Assembling… (x stops it)"
}

func (p *sassPane) Panel(width, height int, focused bool) paint.Panel {
	c, rows := p.host.Cursor(), p.rows()
	if rows == nil {
		return paint.Panel{Title: paint.Title("SASS"), Rows: paint.Prose(p.whyNot(c.Sheet), width)}
	}
	isRelated := func(r ptxas.Row) bool { return r.Line == c.Place.Line && !r.Label }
	first := slices.IndexFunc(rows, isRelated)
	if c.Place.Line != p.followed && first >= 0 {
		p.Jump(first)
	}
	p.followed = c.Place.Line
	panel := p.Rows(len(rows), height, focused, func(i int) paint.Row {
		row := paint.Row{Line: machineLine(rows[i])}
		if isRelated(rows[i]) {
			row.Line[0], row.Shade = paint.Span{Text: "•", Style: paint.Accent}, paint.Related
		}
		return row
	})
	panel.Title, panel.Corner = paint.Title("SASS"), paint.Dim(commandOf(&p.sass.Result))
	if first < 0 && c.Page != nil && c.Statement().Kind == model.Instruction {
		panel.Footnote = paint.Dim(fmt.Sprint("line ", c.Place.Line, " has no code of its own"))
	}
	return panel
}

func machineLine(r ptxas.Row) paint.Line {
	line := paint.Text(paint.Plain, " ")
	if r.Label {
		return line.Add(paint.Label, r.Text+":")
	}
	line = line.Add(paint.Faint, fmt.Sprintf("%04x ", r.Address))
	text := r.Text
	if strings.HasPrefix(text, "@") {
		var guard string
		guard, text, _ = strings.Cut(text, " ")
		line = line.Add(paint.Control, guard+" ")
	}
	mnemonic, operands, _ := strings.Cut(text, " ")
	opcode, _, _ := strings.Cut(mnemonic, ".")
	return line.Add(paint.Opcode, opcode).Add(paint.Modifier, mnemonic[len(opcode):]).Add(paint.Plain, " "+operands)
}

// place returns the PTX of the cursor's row, which has line 0 if there is none.
func (p *sassPane) place() workspace.Place {
	at := workspace.Place{Slot: p.host.Cursor().Sheet.Slot}
	if rows := p.rows(); p.Row < len(rows) {
		at.Line = rows[p.Row].Line
	}
	return at
}

func (p *sassPane) Move(rows int) {
	if p.rows() == nil {
		return
	}
	p.MoveBy(rows, len(p.rows()))
	if at, extent := p.place(), p.function.Extent; extent.Line <= at.Line && at.Line <= extent.EndLine {
		p.host.Preview(at)
		p.followed = p.host.Cursor().Place.Line
	}
}

func (p *sassPane) Sideways(int) {}

func (p *sassPane) Click(_, y int) bool {
	before := p.Row
	p.Move(p.Distance(y))
	return p.Row == before
}

// Enter goes to the PTX, which may lie in a function that ptxas inlined.
func (p *sassPane) Enter() {
	if at := p.place(); at.Line > 0 {
		p.host.GoTo(at)
	}
}
