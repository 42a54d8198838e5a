// Package sources shows the file that the listing came from. Each follows the other's cursor.
package sources

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
	"ptxview/model/source"
	"ptxview/views/internal/code"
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

	depth     source.Depth
	tellDepth func(source.Depth)
}

// New returns the pane. tellDepth is given each choice of the line that stands for inlined code.
func New(host pane.Lister, tellDepth func(source.Depth)) *Pane {
	return &Pane{host: host, tellDepth: tellDepth}
}

// Feature returns the pane's key, and reads the source files of each page, for the listing too.
func (p *Pane) Feature() pane.Feature {
	toggle := func() {
		p.followed = workspace.Nowhere
		p.host.ToggleSide(p)
	}
	couldShow := func(m pane.Mode) bool { return m.InCode() && !m.Shows(p) && p.host.Cursor().Sheet.MissingLines() == "" }
	focused := func(m pane.Mode) bool { return m.InSide(p) && p.file(p.Line().File).File != nil }
	atDepth := func(name string, depth source.Depth) pane.Action {
		return pane.Showing.On("", "Inlined code: show "+name, func() { p.setDepth(depth) }).About("source lines depth")
	}
	return pane.Feature{
		Actions: []pane.Action{
			pane.Showing.On("s", "Source file beside the PTX", toggle).Hinted(4, "source", couldShow),
			pane.Finding.On(":", "Go to a line of the source", p.askLine).Only(focused).Hinted(4, "line", nil),
			atDepth("your own line", 0),
			atDepth("the innermost line", source.Innermost),
			atDepth("the kernel's line", source.Outermost),
		},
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

// follow goes to the listing's line, if that has moved. Where the file at the chosen depth
// is missing, it takes the nearest call whose file was found.
func (p *Pane) follow() {
	place := p.host.Cursor().Place
	if place == p.followed {
		return
	}
	p.followed = place
	for at := range p.nearestLocation().At(p.depth).Chain() {
		if at.InlinedAt == nil || p.file(at.File).File != nil {
			p.path = at.File
			p.Jump(max(at.Number-1, 0))
			return
		}
	}
}

func (p *Pane) setDepth(depth source.Depth) {
	p.depth, p.followed = depth, workspace.Nowhere
	p.tellDepth(depth)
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
		why := whyNot(line, file.Err)
		if p.host.Cursor().Sheet.Module.Profile.Binary != nil && errors.Is(file.Err, fs.ErrNotExist) {
			why += " ncu --import-source yes puts it into the report."
		}
		return paint.Panel{Title: paint.Title(line.String()), Rows: paint.Prose(why, width)}
	}
	digits := len(strconv.Itoa(len(file.Lines)))
	heat := p.host.Workspace().Measured.Of(p.host.Cursor().Sheet.Function())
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
		if heat != nil {
			margin = code.Heat(heat.BySource[source.Line{File: p.path, Number: i + 1}]).Add(paint.Plain, " ")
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
	if heat != nil {
		panel.Corner = paint.Dim("share of the " + heat.Whole())
	}
	if file.ByName {
		panel.Footnote = paint.Text(paint.Warning, "matched by name alone: ").Add(paint.Faint, file.Path)
	} else if at := p.nearestLocation(); at != nil && at.InlinedAt != nil {
		panel.Footnote = p.inlining(at, focused)
	}
	return panel
}

// inlining says which link of a chain shows.
func (p *Pane) inlining(innermost *source.Location, focused bool) paint.Line {
	chain, at := slices.Collect(innermost.Chain()), innermost.At(p.depth)
	note := paint.Dim(fmt.Sprint("depth ", len(chain)-1-slices.Index(chain, at), " of ", len(chain)-1))
	if name := code.InlinedName(p.host.Workspace().Sources, p.host.Cursor().Sheet.Module, at); name != "" {
		note = paint.Text(paint.Symbol, name).Add(paint.Faint, ", ").Join(note)
	}
	if focused {
		note = note.Add(paint.Faint, paint.Dot+"h out, l in")
	}
	return note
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
func (p *Pane) Sideways(step int) {
	at := p.nearestLocation()
	p.setDepth(at.Within(at.Within(p.depth) + source.Depth(step)))
}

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

// EnterHint implements [pane.EnterHinter].
func (p *Pane) EnterHint() string {
	switch line := p.Line(); {
	case p.file(line.File).Err != nil:
		return "name the folder"
	case p.counts[line] != (source.Count{}):
		return "its instructions"
	}
	return ""
}

func (p *Pane) askLine() {
	pane.AskLine(p.host, "a line of "+source.Line{File: p.path}.String(), p.goToLine)
}

// goToLine takes the listing along, to another function if only that has code from the line.
func (p *Pane) goToLine(number int) {
	file := p.file(p.Line().File)
	if file.File == nil { // a reload has come between
		return
	}
	if last := len(file.Lines); number > last {
		p.host.Say(fmt.Sprintf("There is no line %s: the last is %s.", style.Count(number), style.Count(last)))
	}
	p.Move(number - 1 - p.Row)
	p.Jump(p.Row)
	line, w := p.Line(), p.host.Workspace()
	if p.counts[line] != (source.Count{}) {
		return
	}
	snapshot, slot := w.Snapshot, p.host.Cursor().Sheet.Slot
	w.Tasks.Answer(func(ctx context.Context) (func(), error) {
		at, found, err := snapshot.FirstWhere(ctx, slot, func(from source.Line) bool { return from == line })
		return func() {
			if found > 0 {
				p.host.Preview(at)
				p.host.Announce(pane.AtFunction)
			}
		}, err
	})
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
