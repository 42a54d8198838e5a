package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
)

// machinePane shows the SASS of the listing's function. Each follows the other's cursor.
type machinePane struct {
	*Explorer
	window
	function *model.Function // what sass or err is for
	sass     *ptxas.SASS
	err      error
	followed int // the listing's line when the cursor was last set
}

func (p *machinePane) disassemble() {
	sheet := p.listing.sheet
	f := sheet.Function()
	if p.side != p || f == nil || sheet.Module.Partial || f == p.function && (p.sass != nil || p.tasks.busy(disassembleTask)) {
		return
	}
	p.function, p.sass, p.err, p.followed = f, nil, nil, 0
	p.withAssembler(disassembleTask, func(ctx context.Context, tool *ptxas.Assembler) func() {
		sass, err := tool.Disassemble(ctx, sheet.Module, f)
		return func() {
			if p.err = err; sass != nil {
				p.takeAssembly(sheet.Slot, sheet.Module, &sass.Result, err)
			}
			if err == nil {
				p.sass = sass
			}
		}
	}, func(err error) { p.err = err })
}

func (p *machinePane) ready() bool { return p.sass != nil && p.function == p.listing.sheet.Function() }

func (p *machinePane) panel(width, height int) paint.Panel {
	if !p.ready() {
		text := "Assembling… (x stops it)"
		switch {
		case p.listing.sheet.Module == nil || p.listing.sheet.Function() == nil:
			text = "Move into a function to see its machine code."
		case p.err != nil:
			text = "There is no SASS to show: " + p.err.Error()
		case !p.tasks.busy(disassembleTask) && !p.listing.sheet.Module.Partial:
			text = "Stopped. Press a twice to start again."
		}
		return paint.Panel{Title: title("SASS"), Rows: prose(text, width)}
	}
	rows, line := p.sass.Rows, p.listing.place().Line
	first := slices.IndexFunc(rows, func(r ptxas.Row) bool { return r.Line == line && !r.Label })
	if line != p.followed && first >= 0 {
		p.jump(first)
	}
	p.followed = line
	panel := p.rows(len(rows), height, p.hasFocus(p), func(i int) paint.Row {
		row := paint.Row{Line: machineLine(rows[i])}
		if rows[i].Line == line && !rows[i].Label {
			row.Line[0], row.Shade = paint.Span{Text: "•", Style: paint.Accent}, paint.Related
		}
		return row
	})
	panel.Title, panel.Corner = title("SASS"), faint(commandOf(&p.sass.Result))
	if l := p.listing; first < 0 && l.page != nil && l.page.Body.Statements[l.statement()].Kind == model.Instruction {
		panel.Footnote = faint(fmt.Sprint("line ", line, " has no code of its own"))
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

func (p *machinePane) move(rows int) {
	if !p.ready() || len(p.sass.Rows) == 0 {
		return
	}
	p.moveBy(rows, len(p.sass.Rows))
	if line := p.sass.Rows[p.cursor].Line; p.function.Extent.Line <= line && line <= p.function.Extent.EndLine {
		p.preview(workspace.Place{Slot: p.listing.sheet.Slot, Line: line})
		p.followed = p.listing.place().Line
	}
}

func (p *machinePane) sideways(int) {}

func (p *machinePane) click(_, y int) bool {
	before := p.cursor
	p.move(p.top + y - p.cursor)
	return p.cursor == before
}

// enter goes to the PTX, which may lie in a function that ptxas inlined.
func (p *machinePane) enter() {
	if p.ready() && len(p.sass.Rows) > 0 && p.sass.Rows[p.cursor].Line > 0 {
		p.goTo(workspace.Place{Slot: p.listing.sheet.Slot, Line: p.sass.Rows[p.cursor].Line})
	}
}
