// Package listing shows one sheet of a module, and moves on to the next at its end.
package listing

import (
	"ptxview/model/source"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// Host is what the listing needs of the explorer.
type Host interface {
	pane.Inputs
	pane.Footer
	pane.Announcer
	pane.Registry
	Mode() pane.Mode
	Focus(pane.Region)
}

// Listing is the pane of code.
type Listing struct {
	widget.Window
	host    Host
	options options
	columns int // of the last panel
	// settled says that the user has chosen a place. Until then the listing moves
	// to the first kernel when it arrives.
	settled bool
	view
}

// view is all that belongs to the sheet that shows. Going to another replaces it whole.
type view struct {
	sheet  workspace.Sheet
	wanted workspace.Place // where the cursor goes when the page is there
	page   *workspace.Page // nil while it is being read
	err    error           // why it could not be
	rows   []row
	folds  folds
	layers []layer
	drawn  []drawnLine // of the last panel, for the mouse

	part    part
	ranging bool
	anchor  int // the statement where the range starts

	reading, growing, analysing task.Slot
	holdsKeys                   bool // while it is reading
}

// New returns a listing that waits for the input.
func New(host Host) *Listing { return &Listing{host: host, options: options{interleave: true}} }

// Feature returns the listing's keys and its own notes.
func (l *Listing) Feature() pane.Feature {
	return pane.Feature{
		Actions: []pane.Action{
			pane.Showing.On("z", "Fold or unfold the loop", l.toggleFold).Only(pane.Mode.InCode).
				Hinted(2, "fold loop", l.isOnLoop),
			pane.Showing.On("S", "Source lines, or .loc", l.toggleInterleaving),
			pane.Showing.On("", "Show or fold the noise in the listing", l.toggleNoise).About("comments inline asm mov reg"),
			pane.Taking.On("v", "Start or drop a range", l.toggleRange).Only(pane.Mode.InCode),
		},
		Follow:     l.follow,
		Marks:      l.notes,
		MarksAfter: pane.Spelling,
	}
}

func (l *Listing) follow(change pane.Change) {
	if change.Has(pane.Spelling) {
		l.options.raw = l.host.Names().Raw
		l.layOut()
	}
	if change.Has(pane.Modules) {
		l.catchUp()
	}
	l.mark(change)
}

// analysis returns the page's, or an empty one while it is under way.
func (l *Listing) analysis() *workspace.Analysis {
	if l.page != nil && l.page.Analysed() != nil {
		return l.page.Analysed()
	}
	return new(workspace.Analysis)
}

// layOut makes the rows again, and keeps the cursor where it is on the screen.
func (l *Listing) layOut() {
	if l.page == nil {
		return
	}
	statement, y := l.statement(), l.Row-l.Top
	l.rows = l.options.rows(l.page, l.folds)
	l.Row = l.reveal(statement)
	l.Top = max(l.Row-y, 0)
	l.pointAt(l.part.number)
}

// SetInitialiserWidth says how many bytes of a long initialiser go on a row.
func (l *Listing) SetInitialiserWidth(width int) {
	changed := l.options.initialiserWidth != width
	l.options.initialiserWidth = width
	if changed && l.sheet.Function() == nil {
		l.layOut()
	}
}

// SetDepth chooses the source lines of inlined code.
func (l *Listing) SetDepth(depth source.Depth) {
	l.options.depth = depth
	l.layOut()
}

func (l *Listing) toggleInterleaving() {
	l.options.interleave = !l.options.interleave
	l.layOut()
	if why := l.sheet.MissingLines(); why != "" {
		l.host.Say(why)
	}
}

func (l *Listing) toggleFold() {
	graph := l.analysis().Graph
	if graph == nil {
		l.host.Say("There are no loops here.")
		return
	}
	switch r, loop := l.row(), graph.LoopOf(l.statement()); {
	case r.kind == foldedRow:
		delete(l.folds.loops, int(r.from))
	case loop < 0:
		l.host.Say("The cursor is in no loop.")
		return
	default:
		l.folds.loops[loop] = true
		l.Row = rowOf(l.rows, graph.Loops[loop].First)
		l.Top = min(l.Top, l.Row)
	}
	l.part = part{}
	l.layOut()
}

// StepFunction goes to the next or the previous definition.
func (l *Listing) StepFunction(direction int) {
	if l.sheet.Module == nil {
		return
	}
	w := l.host.Workspace()
	at, ok := w.FunctionBeside(l.sheet, direction)
	if !ok {
		l.host.Say("There is no other function that way" + w.Caveat() + ".")
		return
	}
	l.Preview(at)
	l.host.Announce(pane.AtFunction)
}

// Enter unfolds a loop or a run, or offers the statement to each feature in turn.
func (l *Listing) Enter() {
	if l.page != nil && l.row().kind == foldedRow {
		l.toggleFold()
		return
	}
	if l.isOnRun() {
		l.unfoldRun()
		return
	}
	pane.WithAnalysis(l.host, l.Cursor(), func(c pane.Cursor) {
		for _, f := range l.host.Features() {
			if f.Enter != nil && f.Enter(c) {
				return
			}
		}
	})
}

// isOnRun reports whether the cursor is on the whole of a folded run.
func (l *Listing) isOnRun() bool { return l.page != nil && l.row().more > 0 && l.part.token == nil }

// EnterHint implements [pane.EnterHinter].
func (l *Listing) EnterHint() string {
	if l.page != nil && l.row().kind == foldedRow || l.isOnRun() {
		return "unfold"
	}
	if l.analysis().Names == nil {
		return ""
	}
	for _, f := range l.host.Features() {
		if f.EnterHint == nil {
			continue
		}
		if hint := f.EnterHint(l.Cursor()); hint != "" {
			return hint
		}
	}
	return ""
}

// isOnLoop reports whether the cursor is on the label of a loop that is not folded.
func (l *Listing) isOnLoop(m pane.Mode) bool {
	graph := l.analysis().Graph
	if !m.InListing() || graph == nil || l.row().kind != statementRow {
		return false
	}
	loop := graph.LoopOf(l.statement())
	return loop >= 0 && graph.Loops[loop].Head == l.statement()
}

// Statement implements [pane.Inspectable].
func (l *Listing) Statement() pane.Statement {
	analysis := l.analysis()
	if analysis.Names == nil {
		return pane.Statement{}
	}
	s := pane.Statement{Code: l.page.Code, Index: l.statement(), Graph: analysis.Graph, Part: l.part.token}
	for i := range l.layers {
		s.Marks = append(s.Marks, l.layers[i].on(s.Index)...)
	}
	return s
}
