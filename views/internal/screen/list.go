package screen

import (
	"fmt"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// list is a pane of rows that may lead somewhere: results under the listing, the
// choices of a prompt, or a report that takes the screen.
type list struct {
	*Explorer
	window
	title            string
	corner, footnote paint.Line
	empty            string // what to say when there are no entries
	entries          []entry
	wraps            bool // the cursor's entry shows in full
	reading          bool // it is only text, which scrolls with no cursor
	// subject is the function or module that a report is about.
	subject *workspace.Place
	showFor func(workspace.Place) // opens the same report on another function

	// build, when set, makes the entries for a width, and again when it changes.
	build   func(width int)
	builtAt int
}

// entry is a row of a list. One with neither a place nor open is only text.
type entry struct {
	line, right paint.Line
	// draw makes the line when it shows, for lists too long to draw at once.
	draw   func(width int) paint.Line
	place  *workspace.Place
	open   func()
	unfold func(step int)
}

func (r *entry) leads() bool { return r.place != nil || r.open != nil }

func (e *Explorer) newList(title string) *list { return &list{Explorer: e, title: title} }

func (l *list) add(r entry) { l.entries = append(l.entries, r) }

func (l *list) addLines(lines ...paint.Line) {
	for _, line := range lines {
		l.add(entry{line: line})
	}
}

func (l *list) addHeading(text string, note string) {
	if len(l.entries) > 0 {
		l.addLines(nil)
	}
	l.addLines(title(" "+text).Add(paint.Faint, "  "+note))
}

func (l *list) addProse(s paint.Style, text string, indent, width int) {
	for _, line := range paint.Text(s, text).Wrap(width-indent-1, 0, 40) {
		l.addLines(paint.Text(paint.Plain, paint.Spaces(indent)).Join(line))
	}
}

// invalidate has the list built again before it is next drawn.
func (l *list) invalidate() { l.builtAt = 0 }

func (l *list) ensureBuilt(width int) {
	if l.build == nil || l.builtAt == width {
		return
	}
	first := l.entries == nil
	l.entries, l.builtAt = nil, width
	if l.build(width); first {
		l.skipText(1)
	}
}

func (l *list) panel(width, height int) paint.Panel {
	l.ensureBuilt(width)
	panel := l.rows(len(l.entries), height, l.hasFocus(l), func(i int) paint.Row {
		r := &l.entries[i]
		if r.draw != nil {
			return paint.Row{Line: r.draw(width)}
		}
		return paint.Row{Line: paint.Between(r.line, r.right, width)}
	})
	if l.wraps {
		l.wrapCursor(&panel, width, 3)
	}
	for i := range panel.Rows {
		if l.reading {
			panel.Rows[i].Shade = paint.NoShade
		}
	}
	if len(l.entries) == 0 {
		panel.Rows = prose(l.empty, width)
	}
	panel.Title, panel.Corner, panel.Footnote = title(l.title), l.corner, l.footnote
	if panel.Footnote == nil && len(l.entries) > height {
		panel.Footnote = faint(fmt.Sprint(style.Count(l.cursor+1), " of ", style.Count(len(l.entries))))
	}
	return panel
}

// skipText moves on to an entry that leads somewhere, if one is near.
func (l *list) skipText(step int) {
	const near = 4
	for i := l.cursor; 0 <= i && i < len(l.entries) && (i-l.cursor)*step <= near; i += step {
		if l.entries[i].leads() {
			l.cursor = i
			return
		}
	}
}

func (l *list) current() *entry {
	if l.ensureBuilt(max(l.builtAt, smallestWidth)); l.cursor >= len(l.entries) {
		return new(entry)
	}
	return &l.entries[l.cursor]
}

func (l *list) move(rows int) {
	if l.current(); l.reading {
		l.top = max(min(l.top+rows, len(l.entries)-l.window.height), 0)
		l.cursor = l.top + l.window.height/2
		return
	}
	l.moveBy(rows, len(l.entries))
	l.skipText(max(min(rows, 1), -1) | 1)
	l.follow()
}

// follow shows the entry's place in the listing.
func (l *list) follow() {
	if at := l.current().place; at != nil && l == l.results {
		l.preview(*at)
	}
}

func (l *list) sideways(step int) {
	if unfold := l.current().unfold; unfold != nil {
		unfold(step)
	}
}

func (l *list) click(_, y int) bool {
	defer l.follow()
	return l.clickRow(y, len(l.entries))
}

func (l *list) enter() {
	switch r := l.current(); {
	case r.open != nil:
		r.open()
	case r.place != nil:
		l.goTo(*r.place)
	}
}
