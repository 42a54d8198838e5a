package pane

import (
	"context"
	"errors"

	"ptxview/model"
	"ptxview/model/source"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Lister is the roles that it takes to answer a key with a list.
type Lister interface {
	Inputs
	Footer
	Navigator
	Stage
	Announcer
}

// NewList returns a list whose entries may lead to places.
func NewList(host Navigator, title string) *widget.List {
	return &widget.List{Title: title, GoTo: host.GoTo}
}

// ErrNoFunction is for a question about a function, asked outside one.
var ErrNoFunction = errors.New("this needs a function: move to one, or press ] for the next")

// Question works out a list from an analysed page, in the background. The builder
// that it returns runs on the screen's goroutine.
type Question func(context.Context, *workspace.Page) (widget.Builder, error)

// answer asks a question about the page of a place, and shows the list. While the
// page's module is still arriving, the list says so, and the question is asked again.
func answer(host Lister, at workspace.Place, question Question, show func(*widget.List)) {
	if !host.CanShow(at) {
		return
	}
	list := NewList(host, "")
	job := func(ctx context.Context, snapshot workspace.Snapshot) (func(), bool, error) {
		page, err := snapshot.Analyse(snapshot.SheetAt(at))
		if err != nil {
			return nil, false, err
		}
		build, err := question(ctx, page)
		if page.Module.Partial {
			build = unfinished(build)
		}
		return func() { list.SetBuilder(build) }, !page.Module.Partial, err
	}
	list.Grow = host.Workspace().AnswerAndGrow(job, func() { show(list) })
}

func unfinished(build widget.Builder) widget.Builder {
	return func(l *widget.List, width int) {
		build(l, width)
		if l.Corner == nil {
			l.Corner = paint.Dim("what has come")
		}
		l.Corner = l.Corner.Add(paint.Faint, workspace.SoFar)
	}
}

// AnswerBelow lists the answer to a question about a place under the listing.
func AnswerBelow(host Lister, at workspace.Place, question Question) {
	answer(host, at, question, func(list *widget.List) {
		host.Notify(nil)
		host.ShowResults(list)
	})
}

// Report is a list about one function that takes the screen. ] and [ ask its question of the others.
type Report struct {
	*widget.List
	host     Lister
	name     string
	question Question
	subject  workspace.Place
	selects  func(workspace.Sheet) *Selection // may be nil
}

// AnswerInReport shows the answer to a question about the function that the user is at.
func AnswerInReport(host Lister, name string, question Question) {
	Report{host: host, name: name, question: question, subject: host.Here()}.open(host.ShowReport)
}

// AnswerInSelectableReport is AnswerInReport for one that can be exported. Its text is what the report shows.
func AnswerInSelectableReport(host Lister, name string, question Question, selects func(workspace.Sheet) *Selection) {
	Report{host: host, name: name, question: question, subject: host.Here(), selects: selects}.open(host.ShowReport)
}

// Selection implements [Selector].
func (r *Report) Selection() *Selection {
	if r.selects == nil {
		return nil
	}
	s := r.selects(r.host.Workspace().SheetAt(r.subject))
	s.Text = TextOfList(r.List)
	return s
}

func (r Report) open(show func(Pane)) {
	answer(r.host, r.subject, r.question, func(list *widget.List) {
		sheet := r.host.Workspace().SheetAt(r.subject)
		r.List, r.subject, list.Title = list, workspace.PlaceOf(sheet.Slot, sheet.Extent()), r.name
		if f := sheet.Function(); f != nil {
			list.Title += " of " + r.host.Names().Function(f)
		}
		show(&r)
	})
}

// ProfileName is the name of the report that features add their sections to.
const ProfileName = "Profile"

// Is reports whether the report has a name.
func (r *Report) Is(name string) bool { return r.name == name }

// Place returns where the cursor's entry leads, or else the function.
func (r *Report) Place() (workspace.Place, bool) {
	if at, ok := r.List.Place(); ok {
		return at, true
	}
	return r.subject, true
}

// StepFunction implements [FunctionStepper].
func (r *Report) StepFunction(direction int) {
	next, w := *r, r.host.Workspace()
	at, ok := w.FunctionBeside(w.SheetAt(r.subject), direction)
	if !ok {
		r.host.Say("There is no other function that way" + w.Caveat() + ".")
		return
	}
	r.host.Preview(at)
	r.host.Announce(AtFunction)
	next.subject = at
	next.open(r.host.ReplaceReport)
}

// StatementEntry is a row that quotes a statement of an analysed page, and leads to it.
func StatementEntry(host Inputs, page *workspace.Page, statement, indent int) widget.Entry {
	return widget.Entry{Place: new(page.Place(statement)), Draw: func(width int) paint.Line {
		return host.Names().Quote(page, statement, width-indent).Indent(indent)
	}}
}

// ListStatements lists those that find picks from the page of a place, under their source lines.
func ListStatements(host Lister, at workspace.Place, title string, find func(*workspace.Page) []int) {
	sources := host.Workspace().Sources
	AnswerBelow(host, at, func(_ context.Context, page *workspace.Page) (widget.Builder, error) {
		statements := find(page)
		groups := page.Locations.Group(statements)
		sources.Read(page.Module, page.Locations)
		return func(l *widget.List, _ int) {
			l.Title, l.Empty = title, "There are none."
			l.Corner = paint.Dim(style.Plural(len(statements), "instruction"))
			if f := page.Function(); f != nil && !f.HasLineInfo {
				l.Footnote = paint.Dim("no source lines: " + source.Hint(page.Module))
			}
			for _, group := range groups {
				indent := 0
				if group.Line.File != "" {
					indent = 1
					l.Add(groupHeading(sources, page.Module, group))
				}
				for _, statement := range group.Statements {
					l.Add(StatementEntry(host, page, statement, indent))
				}
			}
		}, nil
	})
}

func groupHeading(sources *workspace.Sources, m *model.Module, group source.Group) widget.Entry {
	at, note := &source.Location{Line: group.Line}, "×"+style.Count(len(group.Statements))+" "
	if group.Caller.File != "" {
		at.InlinedAt = &source.Location{Line: group.Caller}
		if sources.Text(m, group.Line) != "" {
			note = "in " + group.Caller.String() + "  " + note
		}
	}
	line := code.QuoteGroup(sources, m, at).Indent(1)
	return widget.Entry{Line: line, Right: paint.Dim(note)}
}
