package listing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"ptxview/model"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// layer is one feature's marks on the page.
type layer struct {
	label string
	marks []pane.Mark // by statement
	width int         // of its column in the margin
	// singledOut is the statements that would be noise without their marks.
	singledOut []int
	finding    task.Slot
}

// mark asks the features whose marks a change has put out of date.
func (l *Listing) mark(change pane.Change) {
	if l.analysis().Names == nil {
		return
	}
	features := l.host.Features()
	if l.layers == nil {
		l.layers = make([]layer, len(features))
	}
	for i, f := range features {
		if f.Marks != nil && change.Has(pane.Analysis|f.MarksAfter) {
			l.fill(&l.layers[i], f.Marks(l.page))
		}
	}
	l.showMarked()
}

// fill finds the marks. The old ones stay meanwhile, unless they are of something else.
func (l *Listing) fill(y *layer, marking pane.Marking) {
	y.finding.Cancel()
	if marking.Find == nil || marking.Label != y.label {
		*y = layer{label: marking.Label}
	}
	if marking.Find == nil {
		return
	}
	tasks, body := l.host.Workspace().Tasks, l.page.Body
	run := tasks.Start
	if l.sheet.IsSmall() && !marking.Slow {
		run = tasks.Now
	}
	run(&y.finding, func(ctx context.Context) (func(), error) {
		marks, width := marking.Find(ctx), 0
		for i := range marks {
			width = max(width, marks[i].Margin.Width(), marks[i].Folded.Width())
		}
		noise := singledOut(body, marks)
		return func() {
			y.marks, y.width, y.singledOut = marks, width, noise
			l.showMarked()
		}, nil
	})
}

// singledOut returns the noise that has a mark. A graph that runs down the whole margin singles out none.
func singledOut(body *model.Body, marks []pane.Mark) (statements []int) {
	isGraph := len(marks) >= len(body.Statements)
	for i := range marks {
		m := &marks[i]
		isOnlyMargin := m.Sign.Text == "" && m.Note == nil && m.Alert == nil && m.Shade == paint.NoShade
		if (!isGraph || !isOnlyMargin) && m.Statement >= 0 && mayBeHidden(body, m.Statement) {
			statements = append(statements, m.Statement)
		}
	}
	return statements
}

// before counts the marks on the statements before one.
func (y *layer) before(statement int) int {
	return sort.Search(len(y.marks), func(i int) bool { return y.marks[i].Statement >= statement })
}

func (y *layer) on(statement int) []pane.Mark {
	return y.marks[y.before(statement):y.before(statement+1)]
}

// folded returns the margin of a folded loop.
func (y *layer) folded(head int) paint.Line {
	if marks := y.on(head); len(marks) > 0 {
		return marks[0].Folded
	}
	return nil
}

// merged returns the marks on a row as one.
func (l *Listing) merged(r row) (all pane.Mark) {
	for i := range l.layers {
		var mark pane.Mark
		y := &l.layers[i]
		if marks := y.on(int(r.statement)); len(marks) > 0 && r.kind == statementRow {
			mark = marks[0]
		}
		if r.kind == foldedRow {
			mark.Margin = y.folded(l.analysis().Graph.Loops[r.from].Head)
		}
		if y.width > 0 {
			all.Margin = all.Margin.Join(mark.Margin.Indent(y.width-mark.Margin.Width())).Add(paint.Plain, " ")
		}
		all.Shade = max(all.Shade, mark.Shade)
		if all.Urgent {
			continue
		}
		if mark.Urgent {
			all.Urgent, all.Sign, all.Note = true, paint.Span{}, nil
		}
		all.Sign = cmp.Or(all.Sign, mark.Sign)
		if len(mark.Note) > 0 {
			all.Note = all.Note.Add(mark.Note[0].Style, "  ").Join(mark.Note)
		}
	}
	return all
}

// footnote counts the marks that have a label: "is:f64  2 of 7 here".
func (l *Listing) footnote() paint.Line {
	i := slices.IndexFunc(l.layers, func(y layer) bool { return y.label != "" })
	if i < 0 {
		return nil
	}
	y := &l.layers[i]
	note := paint.Text(paint.Accent, y.label)
	if y.finding.Busy() {
		return note
	}
	count := style.Count(len(y.marks)) + " here"
	if len(y.on(l.statement())) > 0 {
		count = fmt.Sprint(y.before(l.statement())+1, " of ", count)
	}
	if l.sheet.IsArriving() {
		count += workspace.SoFar
	}
	return note.Add(paint.Faint, "  "+count)
}
