package scope

import (
	"slices"
	"strings"
)

// Exports narrows the tables in which [Table.Definition] need look, for one who asks about many names.
type Exports map[string][]*Table

// Add notes the names that a table defines.
func (e Exports) Add(t *Table) {
	for name := range t.globals {
		if t.definition(name) != nil {
			e[name] = append(e[name], t)
		}
	}
	for stem := range t.ranges {
		e[rangeKey(stem)] = append(e[rangeKey(stem)], t)
	}
}

// Tables returns those that may define a name.
func (e Exports) Tables(name string) []*Table {
	if ranges := e[rangeKey(name)]; ranges != nil {
		return slices.Concat(e[name], ranges)
	}
	return e[name]
}

func rangeKey(name string) string { return strings.TrimRight(name, "0123456789") + "<" }
