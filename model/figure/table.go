package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model/isa"
)

// Table is a list of columns, in the order in which they are shown.
type Table []*Column

// Shown returns the columns that tell something about the rows: a few that every
// table has, and those that are not 0 throughout.
func (t Table) Shown(rows []*Row) Table {
	return slices.DeleteFunc(slices.Clone(t), func(c *Column) bool {
		return c.Total || !slices.ContainsFunc(rows, func(r *Row) bool {
			value, known := c.Value(r)
			return known && (value != 0 || c.Always)
		})
	})
}

var otherWords = map[string]string{
	"instructions": "instruction_count",
	"params":       "param_bytes",
	"spills":       "spill_store_bytes",
	// The columns hold what JSON calls the totals.
	"total_spill_store_bytes": "spill_store_bytes",
	"total_spill_load_bytes":  "spill_load_bytes",
}

// Find returns the column with a key, or the only sensible one for a shorter word
// such as "instructions", "local" or "atomic".
func (t Table) Find(word string) (*Column, error) {
	key := strings.ReplaceAll(strings.ToLower(word), "-", "_")
	key = cmp.Or(otherWords[key], key)
	var keys []string
	for _, c := range t {
		// Among the written columns, a heading such as "32" needs its group.
		headingWillDo := c.Group == "" || c.Kind != Written
		if key == c.Key || key+"s" == c.Key || key+"_bytes" == c.Key || key == c.Heading && headingWillDo {
			return c, nil
		}
		keys = append(keys, c.Key)
	}
	if near := isa.Suggest(key, keys); near != "" {
		return nil, fmt.Errorf("unknown column %q; did you mean %q?", word, near)
	}
	return nil, fmt.Errorf("unknown column %q; the columns are %s", word, strings.Join(keys, ", "))
}
