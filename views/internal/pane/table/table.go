// Package table is the kernel table: a row for each function, and a cursor on one cell.
package table

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/stats"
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

type table struct {
	widget.Window
	host        Host
	showProfile func()
	opened      bool // nothing is measured before it is first opened

	all, chosen []*figure.Row // in the input's order: before and after the filter
	shown       []*figure.Row
	names       code.Distinctions
	repeated    map[string]int // how many of the rows that show have each name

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

// New returns the table's keys. showProfile answers enter on a figure that has no instructions behind it.
func New(host Host, showProfile func()) pane.Feature {
	t := &table{host: host, showProfile: showProfile}
	shows := pane.Is[*table]
	return pane.Feature{
		Actions: []pane.Action{
			pane.Finding.On("/", "Filter the table by name", t.askFilter).Only(shows).Hinted(4, "filter", nil),
			pane.Showing.On("t", "The kernel table", t.toggle).
				About("stats loads vectorised f64 local tensor").Hinted(8, "table", pane.Mode.InCode),
			pane.Showing.On("s", "Sort the table by the column", t.SortByCursor).Only(shows).Hinted(3, "sort", nil),
		},
		Follow: func(change pane.Change) {
			if t.opened && change.Has(pane.Modules|pane.Figures|pane.Spelling) {
				t.arrange()
			}
		},
	}
}

func (t *table) toggle() {
	if pane.Is[*table](t.host.Mode()) {
		t.host.Escape()
		return
	}
	if !t.opened {
		t.opened = true
		t.arrange()
	}
	f := t.host.Cursor().Sheet.Function()
	t.Jump(max(slices.IndexFunc(t.shown, func(r *figure.Row) bool { return r.Function == f }), 0))
	t.host.ShowReport(t)
}

func (t *table) Reopen() { t.host.ReplaceReport(t) }

func (t *table) rows() *rows { return workspace.Local[rows](t.host.Workspace()) }

// arrange gathers the rows, and picks and sizes the columns.
func (t *table) arrange() {
	t.all = t.rows().gather(t.host.Workspace(), t.arrange)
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
func (t *table) widenForGroups() {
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
func (t *table) choose() {
	current, words, rows := t.current(), strings.Fields(strings.ToLower(t.filter)), t.rows()
	t.chosen = slices.DeleteFunc(slices.Clone(t.all), func(r *figure.Row) bool { return !rows.hasWords(r.Function, words) })
	t.sort()
	t.names = t.host.Names().Distinguish(len(t.shown), func(i int) *model.Function { return t.shown[i].Function })
	t.repeated = map[string]int{}
	for _, r := range t.shown {
		t.repeated[r.Function.Name]++
	}
	isCurrent := func(r *figure.Row) bool { return current != nil && r.Function == current.Function }
	if i := slices.IndexFunc(t.shown, isCurrent); i >= 0 && t.Row > 0 {
		t.Top, t.Row = t.Top+i-t.Row, i
	}
	t.MoveBy(0, len(t.shown))
}

func (t *table) sort() {
	t.shown = slices.Clone(t.chosen)
	switch names := t.host.Names(); {
	case !t.sorted:
		return
	case t.sortBy == nil:
		slices.SortStableFunc(t.shown, func(a, b *figure.Row) int {
			return strings.Compare(names.Function(a.Function), names.Function(b.Function))
		})
	default:
		t.sortBy.Sort(t.shown)
	}
	if t.reverse {
		slices.Reverse(t.shown)
	}
}

func (t *table) SortByCursor() {
	t.reverse = t.sorted && t.sortBy == t.column && !t.reverse
	t.sorted, t.sortBy, t.Row = true, t.column, 0
	t.sort()
}

func (t *table) setFilter(text string) {
	t.filter, t.Row = strings.TrimSpace(text), 0
	t.choose()
}

func (t *table) askFilter() {
	p := t.host.Ask("Filter", "words in a function's name")
	p.Changed = t.setFilter
	p.Cancelled = func() { t.setFilter("") }
	p.Accepted = func(string) { p.Close() }
	p.SetText(t.filter)
}

// Escape clears the filter.
func (t *table) Escape() bool {
	if t.filter == "" {
		return false
	}
	t.setFilter("")
	return true
}

func (t *table) current() *figure.Row {
	if t.Row >= len(t.shown) {
		return nil
	}
	return t.shown[t.Row]
}

func (t *table) Place() (workspace.Place, bool) {
	r := t.current()
	if r == nil {
		return workspace.Nowhere, false
	}
	return workspace.PlaceOf(t.rows().slots[r.Module], r.Function.Extent), true
}

func (t *table) Move(rows int) { t.MoveBy(rows, len(t.shown)) }

func (t *table) Sideways(step int) {
	if i := slices.Index(t.columns, t.column) + step; i < 0 {
		t.column = nil
	} else if i < len(t.columns) {
		t.column = t.columns[i]
	}
}

// Click on a heading sorts by it.
func (t *table) Click(x, y int) bool {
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
	return t.ClickRow(y-headRows, len(t.shown)) && t.column == before
}

// Enter goes to the function, or lists the instructions behind the figure.
func (t *table) Enter() {
	at, ok := t.Place()
	switch c := t.column; {
	case !ok:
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

func (t *table) openedByAFeature(c *figure.Column, at workspace.Place) bool {
	return slices.ContainsFunc(t.host.Features(), func(f pane.Feature) bool { return f.OpenFigure != nil && f.OpenFigure(c, at) })
}
