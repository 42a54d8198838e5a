package figure

import (
	"ptxview/model"
	"ptxview/model/family"
)

// Family is the rows of one template's instances.
type Family = family.Family[*Row]

// Families gathers rows, and keeps their order. So of rows that are sorted by a column,
// the families come by their largest figure.
func Families(rows []*Row) []Family {
	return family.Group(rows, func(r *Row) *model.Function { return r.Function })
}

// Range returns the least and the most of a figure, among the rows for which it is known.
func (c *Column) Range(rows []*Row) (least, most int64, known bool) {
	for _, r := range rows {
		switch value, ok := c.Value(r); {
		case !ok:
		case !known:
			least, most, known = value, value, true
		default:
			least, most = min(least, value), max(most, value)
		}
	}
	return least, most, known
}
