package isa

import (
	_ "embed" // The table is embedded text.
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

var (
	//go:embed table/types.txt
	typeTable string
	//go:embed table/specials.txt
	specialTable string
)

// rows yields the cells of each line of a table whose columns are divided by "|".
func rows(table string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(table) {
			if line[0] == '#' || line[0] == '\n' {
				continue
			}
			cells := strings.Split(line, "|")
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			if !yield(cells) {
				return
			}
		}
	}
}

// number reads a number of the table. The table is part of the program and a
// test parses all of it, so a fault in it is a panic.
func number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		panic("isa: bad number in the table: " + text)
	}
	return n
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
