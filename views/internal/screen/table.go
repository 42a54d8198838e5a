package screen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/stats"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// table is the kernel table: a row for each function, and a cursor on one cell.
type table struct {
	*Explorer
	window
	modules []measured // by slot
	slots   map[*model.Module]int

	folded map[*model.Function]string // names in lower case, for the filter

	names    distinctions
	repeated map[string]int // how many of the rows that show have each name

	all, chosen []*figure.Row // in the input's order: before and after the filter
	shown       []*figure.Row
	columns     []*figure.Column
	widths      []int
	column      *figure.Column // nil on the name
	left        int            // the first column that shows
	edges       []int          // where each of those that show ends, for the mouse

	sorted  bool
	sortBy  *figure.Column // nil for the name
	reverse bool
	filter  string
}

// measured holds a module's rows: from its outline at first, and then in full.
type measured struct {
	module *model.Module
	rows   []*figure.Row
	full   bool
}

func (e *Explorer) toggleTable() {
	if inTable(e) {
		e.escape()
		return
	}
	if e.table == nil {
		e.table = &table{Explorer: e}
		e.table.forget()
		e.table.refresh()
	}
	t := e.table
	if e.listing.sheet.Module != nil {
		t.jump(max(slices.IndexFunc(t.shown, func(r *figure.Row) bool { return r.Function == e.listing.sheet.Function() }), 0))
	}
	e.showReport(t)
}

func (t *table) forget() { t.modules, t.folded = nil, map[*model.Function]string{} }

// refresh takes in the modules that have come, and measures the next in the background.
func (t *table) refresh() {
	t.slots = map[*model.Module]int{}
	for slot, m := range t.snapshot.Modules {
		if t.slots[m] = slot; slot == len(t.modules) {
			t.modules = append(t.modules, measured{})
		}
		if t.modules[slot].module != m {
			t.modules[slot] = measured{module: m}
			for _, f := range t.workspace.Functions(m) {
				t.modules[slot].rows = append(t.modules[slot].rows, stats.Outline(m, f))
			}
		}
	}
	t.arrange()
	t.measure()
}

func (t *table) measure() {
	const batchInstructions = 1 << 18 // between two updates of the screen
	if t.tasks.busy(tableTask) {
		return
	}
	batch, size := map[int]measured{}, 0
	for slot, m := range t.modules {
		if !m.full && !m.module.Partial && size < batchInstructions {
			batch[slot] = m
			for _, r := range m.rows {
				size += r.Function.InstructionCount
			}
		}
	}
	if len(batch) == 0 {
		return
	}
	w := t.workspace
	t.background(tableTask, func(ctx context.Context) (func(), error) {
		var failure error
		for slot, m := range batch {
			rows, err := stats.Rows(ctx, analysis.New(m.module), w.Functions(m.module))
			if batch[slot] = (measured{m.module, rows, true}); err != nil {
				failure = err
			}
		}
		return func() {
			for slot, m := range batch {
				t.modules[slot] = m
			}
			if t.refresh(); failure != nil {
				t.fail(failure)
			}
		}, nil
	})
}

// arrange gathers the rows, and picks and sizes the columns.
func (t *table) arrange() {
	var all []*figure.Row
	for _, m := range t.modules {
		all = append(all, m.rows...)
	}
	for _, r := range all {
		if k, ok := t.assembler.kernels[r.Function]; ok {
			r.Set(&ptxas.Figures{Resources: k.Resources, Result: k.run})
		}
	}
	t.columns, t.widths = stats.Columns.Shown(all), nil
	// What people look for most comes first, where a narrow screen still shows it.
	slices.SortStableFunc(t.columns, func(a, b *figure.Column) int { return prominence(b) - prominence(a) })
	for _, c := range t.columns {
		var most int64
		for _, r := range all {
			value, _ := c.Value(r)
			most = max(most, value)
		}
		t.widths = append(t.widths, max(len(style.Count(most)), style.Width(c.Heading))+2)
	}
	t.widenForGroups()
	t.all = all
	t.choose()
}

// choose filters and sorts the rows, and keeps the cursor on its function.
func (t *table) choose() {
	current, words := t.current(), strings.Fields(strings.ToLower(t.filter))
	t.chosen = slices.DeleteFunc(slices.Clone(t.all), func(r *figure.Row) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(t.foldedName(r.Function), word) })
	})
	t.shown = slices.Clone(t.chosen)
	t.sort()
	t.names, t.repeated = t.distinguish(len(t.shown), func(i int) *model.Function { return t.shown[i].Function }), map[string]int{}
	for _, r := range t.shown {
		t.repeated[r.Function.Name]++
	}
	if i := slices.IndexFunc(t.shown, func(r *figure.Row) bool { return current != nil && r.Function == current.Function }); i >= 0 && t.cursor > 0 {
		t.top, t.cursor = t.top+i-t.cursor, i
	}
	t.moveBy(0, len(t.shown))
}

func (t *table) foldedName(f *model.Function) string {
	if t.folded[f] == "" {
		t.folded[f] = strings.ToLower(f.Names().Full + " " + f.Name)
	}
	return t.folded[f]
}

func prominence(c *figure.Column) int {
	switch {
	case c == stats.Columns[0]:
		return 3
	case c.Kind == figure.Assembled:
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

func (t *table) sort() {
	switch {
	case !t.sorted:
		return
	case t.sortBy == nil:
		slices.SortFunc(t.shown, func(a, b *figure.Row) int {
			if order := strings.Compare(t.functionName(a.Function), t.functionName(b.Function)); order != 0 {
				return order
			}
			return cmp.Or(t.slots[a.Module]-t.slots[b.Module], a.Function.Line-b.Function.Line)
		})
	default:
		t.sortBy.Sort(t.shown)
	}
	if t.reverse {
		slices.Reverse(t.shown)
	}
}

func (t *table) sortByCursor() {
	t.reverse = t.sorted && t.sortBy == t.column && !t.reverse
	t.sorted, t.sortBy, t.cursor = true, t.column, 0
	t.shown = slices.Clone(t.chosen)
	t.sort()
}

func (t *table) setFilter(text string) {
	t.filter, t.cursor = strings.TrimSpace(text), 0
	t.choose()
}

func (t *table) askFilter() {
	p := t.ask("Filter", "words in a function's name")
	p.changed, p.cancelled = t.setFilter, func() { t.setFilter("") }
	p.accepted = func(string) { t.prompt = nil }
	p.setText(t.filter)
}

func (t *table) current() *figure.Row {
	if t.cursor >= len(t.shown) {
		return nil
	}
	return t.shown[t.cursor]
}

func (t *table) placeOf(r *figure.Row) workspace.Place {
	return workspace.PlaceOf(t.slots[r.Module], r.Function.Extent)
}

func (t *table) move(rows int) { t.moveBy(rows, len(t.shown)) }

func (t *table) sideways(step int) {
	if i := slices.Index(t.columns, t.column) + step; i < 0 {
		t.column = nil
	} else if i < len(t.columns) {
		t.column = t.columns[i]
	}
}

func (t *table) click(x, y int) bool {
	before := t.column
	if i, _ := slices.BinarySearch(t.edges, x+1); i == 0 {
		t.column = nil
	} else if i < len(t.edges) {
		t.column = t.columns[t.left+i-1]
	}
	if y < tableHeadRows {
		t.sortByCursor()
		return false
	}
	return t.clickRow(y-tableHeadRows, len(t.shown)) && t.column == before
}

// enter goes to the function, or lists the instructions behind the figure.
func (t *table) enter() {
	r, c := t.current(), t.column
	switch {
	case r == nil:
	case c == nil:
		t.goTo(t.placeOf(r))
	case c.Kind == figure.Assembled:
		t.showProfile()
	default:
		t.listFound(t.placeOf(r), columnName(c)+" in "+t.functionName(r.Function), func(page *workspace.Page) []int {
			if c.Statements == nil {
				return nil
			}
			return c.Statements(r, page.Code)
		})
	}
}

func columnName(c *figure.Column) string { return strings.TrimSpace(c.Group + " " + c.Heading) }
