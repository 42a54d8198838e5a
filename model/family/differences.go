package family

import (
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
)

// Column is a template argument in which some functions differ.
type Column struct {
	// Heading is the argument's position from 1. "2.1" is the first argument of the
	// second, and "3,5" stands for two that are always equal.
	Heading string
	Values  []string // by function, without namespaces
}

// Differences returns the template arguments that are not the same in all of a family's
// functions. Where overloads share theirs, the parameters follow as a last column.
func Differences(functions []*model.Function) []Column {
	lists := make([][]string, len(functions))
	for i, f := range functions {
		lists[i], _ = Arguments(f)
	}
	columns := merged(differing("", lists))
	if hasOverloads(functions) {
		column := Column{Heading: "parameters"}
		for _, f := range functions {
			column.Values = append(column.Values, parameters(f))
		}
		columns = append(columns, column)
	}
	return columns
}

// deepest bounds the look into arguments' own arguments, each level of which reads them again.
const deepest = 4

func differing(position string, lists [][]string) (columns []Column) {
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list))
	}
	for at := range longest {
		values := make([]string, len(lists))
		for i, list := range lists {
			if at < len(list) {
				values[i] = list[at]
			}
		}
		if allEqual(values) {
			continue
		}
		heading := position + strconv.Itoa(at+1)
		if inner, ok := innerArguments(values); ok && strings.Count(position, ".") < deepest {
			columns = append(columns, differing(heading+".", inner)...)
			continue
		}
		for i := range values {
			values[i] = strings.ReplaceAll(model.WithoutNamespaces(values[i]), " >", ">")
		}
		columns = append(columns, Column{heading, values})
	}
	return columns
}

// innerArguments returns the arguments of types that are all instances of one template.
func innerArguments(types []string) (lists [][]string, ok bool) {
	var frames []string
	for _, name := range types {
		before, list, after, found := cutArguments(name)
		if !found {
			return nil, false
		}
		lists = append(lists, list)
		frames = append(frames, before+"<>"+after)
	}
	return lists, allEqual(frames)
}

func allEqual(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return value != values[0] })
}

// merged joins the columns that say the same.
func merged(columns []Column) (distinct []Column) {
	for _, c := range columns {
		i := slices.IndexFunc(distinct, func(earlier Column) bool { return slices.Equal(earlier.Values, c.Values) })
		if i < 0 {
			distinct = append(distinct, c)
		} else {
			distinct[i].Heading += "," + c.Heading
		}
	}
	return distinct
}

func hasOverloads(functions []*model.Function) bool {
	seen := map[string]string{}
	for _, f := range functions {
		instance := f.Names().Instance
		if other, known := seen[instance]; known && other != parameters(f) {
			return true
		}
		seen[instance] = parameters(f)
	}
	return false
}

// parameters returns the end of a function's short name, from the bracket that opens them.
func parameters(f *model.Function) string {
	name, depth := f.Names().Short, 0
	for i := strings.LastIndexByte(name, ')'); i >= 0; i-- {
		switch name[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			return name[i:]
		}
	}
	return ""
}
