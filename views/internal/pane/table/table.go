// Package table is the kernel table: a line for each function or family, and a cursor on one cell.
package table

import (
	"slices"
	"strings"

	"ptxview/model/family"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/search"
	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Host is what the table needs of the explorer.
type Host interface {
	pane.Lister
	pane.Registry
	Escape()
}

// Table is the pane.
type Table struct {
	widget.Window
	host        Host
	showProfile func()
	opened      bool // nothing is measured before it is first opened

	all, chosen []*figure.Row // in the input's order: before and after the filter
	lines       []line
	names       namer
	family      openFamily
	toggled     bool // see isGathered
	marked      widget.Range

	columns []*figure.Column
	widths  []int
	column  *figure.Column // nil on the name
	left    int            // the first column that shows
	edges   []int          // where each of those that show ends, for the mouse

	sorted  bool
	sortBy  *figure.Column // nil for the name
	reverse bool
	filter  string
}

// New returns the table. showProfile answers enter on a figure that has no instructions behind it.
func New(host Host, showProfile func()) *Table {
	return &Table{host: host, showProfile: showProfile}
}

// Feature returns its keys.
func (t *Table) Feature() pane.Feature {
	shows := pane.Is[*Table]
	return pane.Feature{
		Actions: []pane.Action{
			pane.Finding.On("/", "Filter the table by name", t.askFilter).Only(shows).Hinted(4, "filter", nil),
			pane.Showing.On("t", "The kernel table", t.toggle).
				About("stats loads vectorised f64 local tensor").Hinted(8, "table", pane.Mode.InCode),
			pane.Showing.On("s", "Sort the table by the column", t.SortByCursor).Only(shows).Hinted(3, "sort", nil),
			pane.Showing.On("z", "Gather or spread the table's families", t.toggleFamilies).Only(shows).About("template instances"),
			pane.Taking.On("v", "Start or drop a range of rows", t.toggleRange).Only(shows),
		},
		Follow: func(change pane.Change) {
			if t.opened && change.Has(pane.Modules|pane.Figures|pane.Spelling) {
				t.arrange()
			}
		},
	}
}

func (t *Table) toggle() {
	if pane.Is[*Table](t.host.Mode()) {
		for t.Escape() { // a range, a family and a filter
		}
		t.host.Escape()
		return
	}
	f := t.host.Cursor().Sheet.Function()
	if t.family.name != "" && (f == nil || family.Name(f) != t.family.name) {
		t.closeFamily()
	}
	if !t.opened {
		t.opened = true
		t.arrange()
	}
	t.jumpTo(f)
	t.host.ShowReport(t)
}

// Reopen implements [pane.Reopener].
func (t *Table) Reopen() { t.host.ReplaceReport(t) }

func (t *Table) rows() *rows { return workspace.Local[rows](t.host.Workspace()) }

// arrange gathers the rows, and picks and sizes the columns.
func (t *Table) arrange() {
	t.all = t.rows().gather(t.host.Workspace(), t.arrange)
	if t.family.name != "" {
		t.all = slices.DeleteFunc(t.all, func(r *figure.Row) bool { return family.Name(r.Function) != t.family.name })
	}
	t.columns, t.widths = stats.Columns.Shown(t.all), nil
	// Nobody has asked for the worked-out columns, so they take room only if they have something to say.
	t.columns = slices.DeleteFunc(t.columns, func(c *figure.Column) bool { return c.Kind == figure.WorkedOut && c.IsZero(t.all) })
	// What people look for most comes first, where a narrow screen still shows it.
	slices.SortStableFunc(t.columns, func(a, b *figure.Column) int { return prominence(b) - prominence(a) })
	for _, c := range t.columns {
		var most int64
		for _, r := range t.all {
			value, _ := c.Value(r)
			most = max(most, value)
		}
		t.widths = append(t.widths, max(len(style.Count(most)), style.Width(c.Heading))+2)
	}
	t.widenForGroups()
	t.choose()
}

func prominence(c *figure.Column) int {
	switch {
	case c == stats.Columns[0]:
		return 3
	case c.Query == figure.Divergent.Term() || c.Query == figure.Unjudged.Term():
		return -1 // most kernels have some
	case c.Kind != figure.Written:
		return 2
	case c.Heading == "f64" || c.Heading == "tensor":
		return 1
	}
	return 0
}

// widenForGroups makes room for each heading that spans columns.
func (t *Table) widenForGroups() {
	for first := 0; first < len(t.columns); {
		end, width := first, 0
		for ; end < len(t.columns) && t.columns[end].Group == t.columns[first].Group; end++ {
			width += t.widths[end]
		}
		t.widths[first] += max(len(t.columns[first].Group)+2-width, 0)
		first = end
	}
}

// choose filters and sorts the rows, and keeps the cursor on its function.
func (t *Table) choose() {
	current, count, words, rows := t.current(), len(t.lines), search.ParseWords(t.filter), t.rows()
	t.chosen = slices.DeleteFunc(slices.Clone(t.all), func(r *figure.Row) bool { return !rows.hasWords(r.Function, words) })
	t.sort()
	t.names = newFunctionNames(t.lines, t.host.Names(), t.tag)
	if t.family.name != "" && !t.host.Names().Raw {
		if arguments := newArgumentNames(t.chosen, t.tag); arguments != nil {
			t.names = arguments
		}
	}
	i := slices.IndexFunc(t.lines, func(l line) bool { return current != nil && l.has(current.Function) })
	if count != len(t.lines) || i != t.Row {
		t.marked.Drop() // Its lines are others now.
	}
	if i >= 0 && t.Row > 0 {
		t.Top, t.Row = t.Top+i-t.Row, i
	}
	t.MoveBy(0, len(t.lines))
}

func (t *Table) sort() {
	rows := slices.Clone(t.chosen)
	switch names := t.host.Names(); {
	case !t.sorted:
	case t.sortBy == nil:
		slices.SortStableFunc(rows, func(a, b *figure.Row) int {
			return strings.Compare(names.Function(a.Function), names.Function(b.Function))
		})
	default:
		t.sortBy.Sort(rows)
	}
	t.lines = t.linesOf(rows)
	if t.reverse {
		slices.Reverse(t.lines)
	}
}

// SortByCursor implements [pane.Tabular].
func (t *Table) SortByCursor() {
	t.reverse = t.sorted && t.sortBy == t.column && !t.reverse
	t.sorted, t.sortBy, t.Row = true, t.column, 0
	t.marked.Drop()
	t.sort()
}

func (t *Table) setFilter(text string) {
	t.filter, t.Row = strings.TrimSpace(text), 0
	t.choose()
}

func (t *Table) askFilter() {
	p := t.host.Ask("Filter", "words in a function's name; !word leaves out")
	p.Changed = t.setFilter
	p.Cancelled = func() { t.setFilter("") }
	p.Accepted = func(string) { p.Close() }
	p.SetText(t.filter)
}

// Escape drops the range, or else closes the family, or else clears the filter.
func (t *Table) Escape() bool {
	switch {
	case t.marked.IsMarked():
		t.marked.Drop()
	case t.family.name != "":
		stays := !t.family.fromSearch
		t.closeFamily()
		return stays
	case t.filter != "":
		t.setFilter("")
	default:
		return false
	}
	return true
}

// current returns the cursor's row, or of a family the first.
func (t *Table) current() *figure.Row {
	if t.Row >= len(t.lines) {
		return nil
	}
	return t.lines[t.Row][0]
}

// Place implements [pane.Placer].
func (t *Table) Place() (workspace.Place, bool) {
	r := t.current()
	if r == nil {
		return workspace.Nowhere, false
	}
	return workspace.PlaceOf(t.rows().slots[r.Module], r.Function.Extent), true
}

// Move implements [pane.Pane].
func (t *Table) Move(rows int) { t.MoveBy(rows, len(t.lines)) }

// Sideways moves to another column.
func (t *Table) Sideways(step int) {
	if i := slices.Index(t.columns, t.column) + step; i < 0 {
		t.column = nil
	} else if i < len(t.columns) {
		t.column = t.columns[i]
	}
}

// Click on a heading sorts by it.
func (t *Table) Click(x, y int) bool {
	before := t.column
	if i, _ := slices.BinarySearch(t.edges, x+1); i == 0 {
		t.column = nil
	} else if i < len(t.edges) {
		t.column = t.columns[t.left+i-1]
	}
	if y < headRows {
		t.SortByCursor()
		return false
	}
	return t.ClickRow(y-headRows, len(t.lines)) && t.column == before
}

// Enter opens a family, goes to the function, or lists the instructions behind the figure.
func (t *Table) Enter() {
	at, ok := t.Place()
	switch c := t.column; {
	case !ok:
	case t.lines[t.Row].isFamily():
		t.enterFamily(openFamily{name: family.Name(t.current().Function), outerFilter: t.filter}, t.filter)
	case c == nil:
		t.host.GoTo(at)
	case t.openedByAFeature(c, at):
	case c.Statements == nil && c.Kind != figure.Written:
		t.showProfile()
	default:
		row := *t.current() // the table's own may gain overlays meanwhile
		title := code.ColumnName(c) + " in " + t.host.Names().Function(row.Function)
		pane.ListStatements(t.host, at, title, func(page *workspace.Page) []int {
			if c.Statements == nil {
				return nil
			}
			return c.Statements(&row, page.Code)
		})
	}
}

func (t *Table) openedByAFeature(c *figure.Column, at workspace.Place) bool {
	return slices.ContainsFunc(t.host.Features(), func(f pane.Feature) bool { return f.OpenFigure != nil && f.OpenFigure(c, at) })
}
