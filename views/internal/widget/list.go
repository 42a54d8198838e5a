package widget

import (
	"slices"
	"strings"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/markdown"
	"ptxview/views/style"
)

// List is a pane of rows that may lead somewhere: results under the listing, the
// choices of a prompt, or a report that takes the screen.
type List struct {
	Window
	Title            string
	Corner, Footnote paint.Line
	Empty            string // what to say when there are no entries
	Entries          []Entry
	Wraps            bool // the cursor's entry shows in full
	Reading          bool // it is only text, which scrolls with no cursor
	Start            int  // the entry that the cursor first goes to

	// GoTo takes the place of an entry at enter, and Preview as the cursor passes over it.
	GoTo, Preview func(workspace.Place)
	// Moved, when set, is called as the cursor moves.
	Moved func()
	// Grow, when set, brings the list up to the input that has come. It is called while the list shows.
	Grow func()
	// More, when set, fetches the Unlisted entries that follow, as the cursor nears them.
	More     func()
	Unlisted int
	// ShareEntries, when set, writes the entries as Markdown in a way of its own.
	ShareEntries func(*markdown.Document)

	build   Builder
	builtAt int
	started bool
}

// Entry is a row of a list. One with neither a Place nor Open is only text.
type Entry struct {
	Line, Right paint.Line
	// Draw makes the line when it shows, for lists too long to draw at once.
	Draw   func(width int) paint.Line
	Place  *workspace.Place
	Open   func()
	Unfold func(step int)

	isHeading bool
}

// Builder makes a list's entries and its corner for a width, and may set its title and the rest.
type Builder func(l *List, width int)

// SetBuilder has the entries made when they are needed: again at each width, and after Invalidate.
func (l *List) SetBuilder(build Builder) { l.build, l.builtAt = build, 0 }

// Invalidate has the list built again before it is next used.
func (l *List) Invalidate() { l.builtAt = 0 }

// Restart has the list built again, with the cursor where it first was.
func (l *List) Restart() {
	l.Rewind()
	l.Entries, l.builtAt, l.started = nil, 0, false
}

// Refresh brings the list up to the input and its figures.
func (l *List) Refresh() {
	l.Invalidate()
	if l.Grow != nil {
		l.Grow()
	}
}

// Add appends an entry.
func (l *List) Add(e Entry) { l.Entries = append(l.Entries, e) }

// AddLines appends text.
func (l *List) AddLines(lines ...paint.Line) {
	for _, line := range lines {
		l.Add(Entry{Line: line})
	}
}

// AddHeading starts a section.
func (l *List) AddHeading(text string, note string) {
	if len(l.Entries) > 0 {
		l.AddLines(nil)
	}
	l.Add(Entry{Line: paint.Title(" "+text).Add(paint.Faint, "  "+note), isHeading: true})
}

// AddProse appends wrapped text.
func (l *List) AddProse(s paint.Style, text string, indent, width int) {
	for _, line := range paint.Text(s, text).Wrap(width-indent-1, 0, 40) {
		l.AddLines(line.Indent(indent))
	}
}

// buildFor makes the entries if they are out of date, and keeps the cursor on its place.
func (l *List) buildFor(width int) {
	if l.build == nil || l.builtAt == width {
		return
	}
	was := l.entry().Place
	l.Entries, l.Corner, l.builtAt = nil, nil, width
	l.build(l, width)
	samePlace := func(e Entry) bool { return e.Place != nil && *e.Place == *was }
	switch {
	case !l.started:
		l.started = len(l.Entries) > 0
		l.MoveBy(max(l.Start-l.Row, 0), len(l.Entries))
		l.skipText(1)
	case was != nil && !samePlace(l.entry()):
		if i := slices.IndexFunc(l.Entries, samePlace); i >= 0 {
			l.Row = i
		}
	}
}

func (l *List) entry() Entry {
	if l.Row >= len(l.Entries) {
		return Entry{}
	}
	return l.Entries[l.Row]
}

// current returns the cursor's entry. Keys may come before the list is first drawn.
func (l *List) current() Entry {
	const anyWidth = 30
	l.buildFor(max(l.builtAt, anyWidth))
	return l.entry()
}

// Place returns where the cursor's entry leads.
func (l *List) Place() (workspace.Place, bool) {
	if at := l.current().Place; at != nil {
		return *at, true
	}
	return workspace.Nowhere, false
}

// Places returns where all the entries lead.
func (l *List) Places() (places []workspace.Place) {
	l.current()
	for _, e := range l.Entries {
		if e.Place != nil {
			places = append(places, *e.Place)
		}
	}
	return places
}

// Text returns the entries as they show at a width.
func (l *List) Text(width int) string {
	l.current()
	var text strings.Builder
	for _, e := range l.Entries {
		line := paint.Between(e.Line, e.Right, width)
		if e.Draw != nil {
			line = e.Draw(width)
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return text.String()
}

// Panel draws the list.
func (l *List) Panel(width, height int, focused bool) paint.Panel {
	l.buildFor(width)
	panel := l.Rows(len(l.Entries), height, focused, func(i int) paint.Row {
		e := &l.Entries[i]
		if e.Draw != nil {
			return paint.Row{Line: paint.Between(e.Draw(width), e.Right, width)}
		}
		return paint.Row{Line: paint.Between(e.Line, e.Right, width)}
	})
	if l.Wraps {
		l.WrapCursor(&panel, width, 3)
	}
	if l.Reading {
		for i := range panel.Rows {
			panel.Rows[i].Shade = paint.NoShade
		}
	}
	if len(l.Entries) == 0 {
		panel.Rows = paint.Prose(l.Empty, width)
	}
	panel.Total += l.Unlisted
	panel.Title, panel.Corner, panel.Footnote = paint.Title(l.Title), l.Corner, l.Footnote
	if panel.Footnote == nil && panel.Total > height {
		panel.Footnote = paint.Dim(style.Count(l.Row+1) + " of " + style.Count(panel.Total))
	}
	return panel
}

// skipText moves on to an entry that leads somewhere, if one is near.
func (l *List) skipText(step int) {
	const near = 4
	for i := l.Row; 0 <= i && i < len(l.Entries) && (i-l.Row)*step <= near; i += step {
		if l.Entries[i].Place != nil || l.Entries[i].Open != nil {
			l.Row = i
			return
		}
	}
}

// Move moves the cursor by some rows.
func (l *List) Move(rows int) {
	l.current()
	if l.Reading {
		l.Top = max(min(l.Top+rows, len(l.Entries)-l.height), 0)
		l.Row = l.Top + l.height/2
		return
	}
	l.MoveBy(rows, len(l.Entries))
	l.skipText(max(min(rows, 1), -1) | 1)
	l.cursorMoved()
}

func (l *List) cursorMoved() {
	if l.Moved != nil {
		l.Moved()
	}
	if at, ok := l.Place(); ok && l.Preview != nil {
		l.Preview(at)
	}
	if l.Unlisted > 0 && l.Row+2*l.height >= len(l.Entries)-1 {
		l.More()
	}
}

// Sideways folds or unfolds the cursor's entry.
func (l *List) Sideways(step int) {
	if unfold := l.current().Unfold; unfold != nil {
		unfold(step)
	}
}

// Click puts the cursor on a row, and reports whether it was there.
func (l *List) Click(_, y int) bool {
	defer l.cursorMoved()
	return l.ClickRow(y, len(l.Entries))
}

// EnterHint offers enter only on an entry that leads somewhere.
func (l *List) EnterHint() string {
	if e := l.current(); e.Open == nil && e.Place == nil {
		return ""
	}
	return "open"
}

// Enter opens the cursor's entry.
func (l *List) Enter() {
	switch e := l.current(); {
	case e.Open != nil:
		e.Open()
	case e.Place != nil:
		l.GoTo(*e.Place)
	}
}
