package figure

import (
	"cmp"
	"slices"

	"ptxview/model/analysis"
)

// Unit says what a column measures.
type Unit uint8

// The units.
const (
	Instructions Unit = iota // the value is the number of the column's statements
	Bytes
	Other
)

// Column is one figure of the kernel table.
type Column struct {
	Key     string // its name in JSON and for sorting
	Group   string // a heading that it shares with its neighbours, or ""
	Heading string
	Help    string
	Kind    Kind
	Unit    Unit
	// Query finds the column's statements. It is "" when they are all of the
	// function's instructions, or none.
	Query string

	Total  bool // a sum of other columns, which tables leave out
	Always bool // shown even when it is 0 in every row

	// Value returns the figure for a row, if that is known. See [Reading].
	Value func(*Row) (value int64, known bool)
	// Statements returns the instructions behind the figure: those counted, or those
	// that use the bytes or make the loops. It is nil for a figure that has none.
	Statements func(*Row, *analysis.Function) []int

	// These two are for limits, and may be nil. Exempt reports that a row rightly has no such figure,
	// as a device function has no registers. Doubt says why a figure that is within a limit may
	// still hide one above it, or returns "".
	Exempt func(*Row) bool
	Doubt  func(r *Row, limit int64) string
}

// Reading makes a [Column.Value] that reads one type of overlay. The figure is
// unknown for a row that lacks it.
func Reading[T Overlay](read func(T) (int64, bool)) func(*Row) (int64, bool) {
	return func(r *Row) (int64, bool) {
		overlay, ok := Of[T](r)
		if !ok {
			return 0, false
		}
		return read(overlay)
	}
}

// IsZero reports whether no row has more than 0 in the column.
func (c *Column) IsZero(rows []*Row) bool {
	return !slices.ContainsFunc(rows, func(r *Row) bool {
		value, _ := c.Value(r)
		return value != 0
	})
}

// Sort orders rows by the column, largest first and unknown last. Equal rows keep their order.
func (c *Column) Sort(rows []*Row) {
	// Reading each figure once spares the comparisons their cache misses.
	type ranked struct {
		value int64
		index int
		row   *Row
	}
	order := make([]ranked, len(rows))
	for i, r := range rows {
		value, known := c.Value(r)
		if !known {
			value = -1
		}
		order[i] = ranked{value, i, r}
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Or(cmp.Compare(b.value, a.value), a.index-b.index) })
	for i := range order {
		rows[i] = order[i].row
	}
}
