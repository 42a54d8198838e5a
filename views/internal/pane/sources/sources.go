// Package sources shows the file that the listing came from. Each follows the other's cursor.
package sources

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
	"ptxview/model/source"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Pane is the source file beside the listing.
type Pane struct {
	widget.Window
	host    pane.Lister
	reading task.Slot
	counts  map[source.Line]source.Count // of the listing's page
	machine map[source.Line]int          // its machine instructions, once it is assembled
	tally   *sass.Tally                  // that they are counted from

	path     string          // of the file that shows
	followed workspace.Place // where the listing was when the cursor was last set
	level    int             // how many calls out along the chain of inlining
}

// New returns the pane.
func New(host pane.Lister) *Pane { return &Pane{host: host} }

// Feature returns the pane's key, and reads the source files of each page, for the listing too.
func (p *Pane) Feature() pane.Feature {
	toggle := func() {
		p.followed = workspace.Nowhere
		p.host.ToggleSide(p)
	}
	hasSource := func(m pane.Mode) bool { return m.InCode() && p.host.Cursor().Sheet.MissingLines() == "" }
	return pane.Feature{
		Actions: []pane.Action{pane.Showing.On("s", "Source file beside the PTX", toggle).Hinted(4, "source", hasSource)},
		Follow: func(change pane.Change) {
			if change.Has(pane.Page|pane.SourceFiles) || change.Has(pane.Figures) && p.assembled() != p.tally {
				p.read()
			}
		},
	}
}

// assembled returns the machine code of the listing's function, or nil.
func (p *Pane) assembled() *sass.Tally {
	if k, known := workspace.OverlayOf[*ptxas.Figures](p.host.Workspace(), p.host.Cursor().Sheet.Function()); known {
		return k.SASS
	}
	return nil
}

func (p *Pane) read() {
	w, page := p.host.Workspace(), p.host.Cursor().Page
	p.reading.Cancel()
	p.counts, p.machine, p.followed = nil, nil, workspace.Nowhere
	p.tally = p.assembled()
	if page == nil || page.MissingLines() != "" {
		return
	}
	sources, tally := w.Sources, p.tally
	w.Tasks.Start(&p.reading, func(context.Context) (func(), error) {
		counts := sources.Read(page.Module, page.Locations)
		var machine map[source.Line]int
		if tally != nil {
			machine = tally.CountsBySource(page.Code)
		}
		return func() { p.counts, p.machine, p.followed = counts, machine, workspace.Nowhere }, nil
	})
}

// file returns one that the listing's module names.
func (p *Pane) file(path string) workspace.SourceFile {
	m := p.host.Cursor().Sheet.Module
	if m == nil {
		return workspace.SourceFile{}
	}
	return p.host.Workspace().Sources.File(m, path)
}

// nearestLocation returns the location of the listing's statement, or of the next that has one.
func (p *Pane) nearestLocation() *source.Location {
	const reach = 500
	c := p.host.Cursor()
	if c.Page == nil {
		return nil
	}
	statements := c.Page.Body.Statements
	for i := c.Index; i < min(c.Index+reach, len(statements)); i++ {
		if at := c.Page.Locations.At(i); at != nil && at.Number > 0 && statements[i].Kind == model.Instruction {
			return at
		}
	}
	return nil
}

// follow goes to the listing's line, if that has moved. Along a chain of inlining it
// takes the innermost call whose file was found, or as many further out as the user has stepped.
func (p *Pane) follow() {
	place := p.host.Cursor().Place
	if place == p.followed {
		return
	}
	p.followed = place
	var chain []*source.Location
	for at := range p.nearestLocation().Chain() {
		if len(chain) > 0 || at.InlinedAt == nil || p.file(at.File).File != nil {
			chain = append(chain, at)
		}
	}
	if len(chain) > 0 {
		p.level = min(p.level, len(chain)-1)
		p.path = chain[p.level].File
		p.Jump(chain[p.level].Number - 1)
	}
}

// Line returns the one under the pane's cursor, whether or not the pane shows.
func (p *Pane) Line() source.Line {
	p.follow()
	return source.Line{File: p.path, Number: p.Row + 1}
}

// Related tells the instructions that came from the cursor's line.
func (p *Pane) Related() func(statement int) bool {
	line, page := p.Line(), p.host.Cursor().Page
	return func(statement int) bool {
		for at := range page.Locations.At(statement).Chain() {
			if at.Line == line {
				return page.Body.Statements[statement].Kind == model.Instruction
			}
		}
		return false
	}
}

// Panel implements [pane.Pane].
func (p *Pane) Panel(width, height int, focused bool) paint.Panel {
	if why := p.host.Cursor().Sheet.MissingLines(); why != "" {
		return paint.Panel{Title: paint.Title("Source"), Rows: paint.Prose(why, width)}
	}
	line := p.Line()
	file := p.file(line.File)
	if file.File == nil {
		return paint.Panel{Title: paint.Title(line.String()), Rows: paint.Prose(whyNot(line, file.Err), width)}
	}
	digits := len(strconv.Itoa(len(file.Lines)))
	panel := p.Rows(len(file.Lines), height, focused, func(i int) paint.Row {
		count, counted := "", p.counts[source.Line{File: p.path, Number: i + 1}]
		if total := counted.Own + counted.Inlined; total > 0 {
			count = strconv.Itoa(total)
		}
		margin := paint.Text(paint.Accent, style.Pad(count, -4))
		if p.machine != nil {
			if count != "" {
				count = strconv.Itoa(p.machine[source.Line{File: p.path, Number: i + 1}])
			}
			margin = margin.Add(paint.Opcode, " "+style.Pad(count, -4))
		}
		margin = margin.Add(paint.Faint, style.Pad(strconv.Itoa(i+1), -digits-1)+" ")
		text := highlight(file.Lines[i], strings.HasSuffix(p.path, ".py"), widget.WrappedRows*width)
		return paint.Row{Line: margin.Join(text)}
	})
	p.WrapCursor(&panel, width, digits+10)
	panel.Title = paint.Title(line.String())
	panel.Corner = paint.Text(paint.Accent, "instructions").Add(paint.Faint, " per line")
	if p.machine != nil {
		panel.Corner = paint.Text(paint.Accent, "PTX").Add(paint.Faint, " and ").Add(paint.Opcode, "SASS").Add(paint.Faint, " per line")
	}
	if file.ByName {
		panel.Footnote = paint.Text(paint.Warning, "matched by name alone: ").Add(paint.Faint, file.Path)
	} else if at := p.nearestLocation(); at != nil && at.InlinedAt != nil {
		panel.Footnote = paint.Dim("inlined: h and l step along the calls")
	}
	return panel
}

func whyNot(line source.Line, err error) string {
	if err == nil {
		return "Reading…"
	}
	text := fmt.Sprintf("Line %d cannot be shown: %v.", line.Number, err)
	if errors.Is(err, fs.ErrNotExist) {
		text += " Press tab and enter to name the folder that has it, as --source-dir does."
	}
	return text
}

// Move takes the listing to the first instruction of the line, if it has any.
func (p *Pane) Move(rows int) {
	file, page := p.file(p.Line().File), p.host.Cursor().Page
	if file.File == nil || page == nil {
		return
	}
	p.MoveBy(rows, len(file.Lines))
	if p.counts[p.Line()] != (source.Count{}) {
		p.host.Preview(page.Place(page.Locations.Instructions(p.Line())[0]))
		p.followed = p.host.Cursor().Place
	}
}

// Sideways steps along the chain of inlining.
func (p *Pane) Sideways(step int) { p.level, p.followed = max(p.level-step, 0), workspace.Nowhere }

// Click implements [pane.Pane].
func (p *Pane) Click(_, y int) bool {
	before := p.Row
	p.Move(p.Distance(y))
	return p.Row == before
}

// Enter lists the instructions of the line, or asks where a missing file is.
func (p *Pane) Enter() {
	switch line, c := p.Line(), p.host.Cursor(); {
	case p.file(line.File).Err != nil:
		p.askFolder(c.Sheet.Module, line.File)
	case c.Page != nil && p.counts[line] != (source.Count{}):
		pane.ListStatements(p.host, c.Place, "From "+line.String(), func(page *workspace.Page) []int {
			return page.Locations.Instructions(line)
		})
	}
}

func (p *Pane) askFolder(m *model.Module, path string) {
	prompt := p.host.Ask("Folder with "+filepath.Base(path)+":", "")
	prompt.Accepted = func(text string) {
		folder := widget.PathOf(text)
		_, err := (&source.Finder{Dirs: []string{folder}}).Open(m, path)
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("it is not there")
		}
		if err != nil {
			prompt.Note = paint.Text(paint.Error, err.Error())
			return
		}
		prompt.Close()
		w := p.host.Workspace()
		w.Sources = w.Sources.Anew(folder)
		p.host.Announce(pane.SourceFiles)
	}
}
