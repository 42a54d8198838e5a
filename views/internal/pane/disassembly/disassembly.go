// Package disassembly shows a function's machine code beside its PTX. Each follows the other's
// cursor. The code comes from a [pane.Disassembler], and the pane does not know how.
package disassembly

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/sass"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

type codePane struct {
	widget.Window
	host    pane.Lister
	machine pane.Disassembler
	shows   bool

	listing
	followed int // the PTX line that the cursor was last set for
	search   search
	marked   widget.Range
}

// listing is some code as rows.
type listing struct {
	code *sass.Code
	rows []row
}

// row is an instruction, or one of the labels before it.
type row struct {
	instruction int
	label       string
}

func listingOf(code *sass.Code) listing {
	l := listing{code: code}
	if code == nil {
		return l
	}
	for i := range code.Instructions {
		for _, label := range code.Instructions[i].Labels {
			l.rows = append(l.rows, row{i, label})
		}
		l.rows = append(l.rows, row{instruction: i})
	}
	return l
}

func (l listing) instruction(row int) *sass.Instruction {
	return &l.code.Instructions[l.rows[row].instruction]
}

// text returns a row without its address.
func (l listing) text(row int) string {
	if label := l.rows[row].label; label != "" {
		return label + ":"
	}
	return l.instruction(row).String()
}

// New returns the pane's keys.
func New(host pane.Lister, machine pane.Disassembler) pane.Feature {
	p := &codePane{host: host, machine: machine}
	focused := func(m pane.Mode) bool { return m.InSide(p) && p.update() }
	couldShow := func(m pane.Mode) bool { return m.InCode() && !m.Shows(p) }
	searching := func(m pane.Mode) bool { return focused(m) && p.search.text != "" }
	marking := func(m pane.Mode) bool { return searching(m) || focused(m) && p.marked.IsMarked() }
	return pane.Feature{
		Actions: []pane.Action{
			pane.Showing.On("a", "SASS beside the PTX", func() { host.ToggleSide(p) }).Hinted(9, "SASS", couldShow),
			pane.Finding.On("/", "Search the SASS", p.askSearch).Only(focused).Hinted(4, "search", nil),
			pane.Finding.On("n", "Next match in the SASS", func() { p.step(+1) }).Only(searching).Hinted(0, "next", nil),
			pane.Finding.On("N", "Previous match in the SASS", func() { p.step(-1) }).Only(searching),
			pane.Taking.On("v", "Start a range of SASS", p.toggleRange).Only(focused),
			pane.Moving.On("esc", "Clear the marks in the SASS", p.clearMarks).Only(marking),
		},
		Follow: p.follow,
	}
}

func (p *codePane) follow(change pane.Change) {
	showed := p.shows
	p.shows = p.host.Mode().Side == p
	if p.shows && (!showed || change.Has(pane.Page)) {
		p.machine.Fetch(p.host.Cursor().Sheet)
	}
}

// update takes the code of the listing's function, and reports whether there is any.
func (p *codePane) update() bool {
	if code, _ := p.machine.Code(p.host.Cursor().Sheet.Function()); code != p.code {
		p.listing, p.followed = listingOf(code), 0
		p.marked.Drop()
		p.Rewind()
		p.search.find(p.listing, p.search.text)
	}
	if line := p.host.Cursor().Place.Line; p.code != nil && line != p.followed {
		p.followed = line
		nearest := row{instruction: max(p.code.Nearest(line), 0)}
		p.Jump(slices.Index(p.rows, nearest))
	}
	return p.code != nil
}

func (p *codePane) Panel(width, height int, focused bool) paint.Panel {
	c := p.host.Cursor()
	_, words := p.machine.Code(c.Sheet.Function())
	if f := c.Sheet.Function(); f == nil || !f.Defined {
		words = "Move into a function to see its machine code."
	}
	if !p.update() {
		return paint.Panel{Title: paint.Title("SASS"), Rows: paint.Prose(words, width)}
	}
	panel := p.Rows(len(p.rows), height, focused, func(i int) paint.Row { return p.draw(i, c.Place.Line) })
	panel.Title, panel.Corner = paint.Title("SASS"), paint.Dim(words)
	if p.code.Name != c.Sheet.Function().Name {
		panel.Title = panel.Title.Add(paint.Faint, " in "+model.Demangle(p.code.Name))
	}
	if p.search.text != "" {
		panel.Corner = p.search.status(p.Row)
	}
	panel.Footnote = p.footnote(c, focused)
	return panel
}

func (p *codePane) footnote(c pane.Cursor, focused bool) paint.Line {
	in := p.instruction(p.Row)
	if !focused && in.Line != c.Place.Line && c.Page != nil && c.Statement().Kind == model.Instruction {
		return paint.Dim(fmt.Sprint("line ", c.Place.Line, " has no code of its own: this is line ", in.Line))
	}
	if heat := p.heat(); heat != nil && focused && heat.WhyAt(p.code.Name, in.Address) != "" {
		return paint.Text(paint.Plain, heat.WhyAt(p.code.Name, in.Address))
	}
	if words := sass.Describe(in.Opcode); words != "" && p.rows[p.Row].label == "" {
		return paint.Dim(sass.Unofficial+": ").Add(paint.Plain, words)
	}
	return nil
}

func (p *codePane) draw(i, ptxLine int) paint.Row {
	in, out := p.instruction(i), paint.Row{Line: paint.Text(paint.Plain, " ")}
	if label := p.rows[i].label; label != "" {
		out.Line = out.Line.Add(paint.Label, label+":")
	} else {
		if in.Line == ptxLine {
			out.Line, out.Shade = paint.Text(paint.Accent, "•"), paint.Related
		}
		if heat := p.heat(); heat != nil {
			out.Line = out.Line.Join(code.Heat(heat.ShareAt(p.code.Name, in.Address))).Add(paint.Plain, " ")
		}
		out.Line = out.Line.Add(paint.Faint, fmt.Sprintf("%04x ", in.Address)).Join(styled(in))
	}
	if p.search.matches(i) {
		out.Line = append(out.Line[:1], out.Line[1:].In(paint.Accent|paint.Match)...)
	}
	if first, last := p.marked.To(p.Row); p.marked.IsMarked() && first <= i && i <= last {
		out.Shade = paint.Idle
	}
	return out
}

// heat returns what was measured of the code, or nil.
func (p *codePane) heat() *workspace.Heat {
	return p.host.Workspace().Measured.Of(p.host.Cursor().Sheet.Function())
}

func styled(in *sass.Instruction) (line paint.Line) {
	if in.Guard != "" {
		line = line.Add(paint.Control, in.Guard+" ")
	}
	stem, s := sass.Stem(in.Opcode), paint.Opcode
	if _, ok := sass.AccessOf(in.Opcode); ok {
		s = paint.Memory
	}
	line = line.Add(s, stem).Add(paint.Modifier, strings.TrimPrefix(in.Opcode, stem)).Add(paint.Plain, " "+in.Operands)
	if in.Spill {
		line = line.Add(paint.Warning, "  "+sass.SpillWord(in.Opcode))
	}
	return line
}

// place returns the PTX of the cursor's row, which has line 0 if there is none.
func (p *codePane) place() workspace.Place {
	return workspace.Place{Slot: p.host.Cursor().Sheet.Slot, Line: p.instruction(p.Row).Line}
}

func (p *codePane) Move(rows int) {
	if !p.update() {
		return
	}
	p.MoveBy(rows, len(p.rows))
	if at, extent := p.place(), p.host.Cursor().Sheet.Extent(); extent.Line <= at.Line && at.Line <= extent.EndLine {
		p.host.Preview(at)
		p.followed = p.host.Cursor().Place.Line
	}
}

func (p *codePane) Sideways(int) {}

func (p *codePane) Click(_, y int) bool {
	before := p.Row
	p.Move(p.Distance(y))
	return p.Row == before
}

// Enter goes to the PTX, which may lie in a function that the code takes in.
func (p *codePane) Enter() {
	if p.update() && p.place().Line > 0 {
		p.host.GoTo(p.place())
	}
}

func (p *codePane) clearMarks() {
	if p.marked.IsMarked() {
		p.marked.Drop()
	} else {
		p.search = search{}
	}
}
