package isa

import (
	"embed"
	"io/fs"
	"iter"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The format of the table is described in docs/contributing/instruction-set.md.
var (
	//go:embed table/types.txt
	typeTable string
	//go:embed table/specials.txt
	specialTable string
	//go:embed table/modifiers.txt
	modifierTable string
	//go:embed table/directives.txt
	directiveTable string
	//go:embed table/instructions
	instructionFiles embed.FS
)

// lines yields the lines of a table that are neither blank nor comments.
func lines(table string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(table, "\n") {
			if text := strings.TrimSpace(line); text != "" && text[0] != '#' && !yield(line) {
				return
			}
		}
	}
}

// rows yields the cells of each line of a table whose columns are divided by "|".
func rows(table string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range lines(table) {
			if !yield(cells(line, "|")) {
				return
			}
		}
	}
}

func cells(line, divider string) []string {
	parts := strings.Split(line, divider)
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}

// cell returns a column that may be left off.
func cell(cells []string, i int) string {
	if i < len(cells) {
		return cells[i]
	}
	return ""
}

// badTable reports a fault in the table. The table is part of the program and a
// test parses all of it, so that is a panic.
func badTable(what, text string) {
	panic("isa: bad " + what + " in the table: " + text)
}

func number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		badTable("number", text)
	}
	return n
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// entry is an instruction's header line and the body that it may share with others.
type entry struct {
	header string
	body   *[]string
}

// tableIndex is the instruction files cut into their parts, none of them parsed yet.
type tableIndex struct {
	entries map[string][]entry // by opcode
	sets    map[string]string
}

var index = sync.OnceValue(func() *tableIndex {
	x := &tableIndex{map[string][]entry{}, map[string]string{}}
	paths, _ := fs.Glob(instructionFiles, "table/instructions/*")
	for _, path := range paths {
		text, _ := instructionFiles.ReadFile(path)
		x.add(string(text))
	}
	return x
})

func (x *tableIndex) add(file string) {
	body := new([]string)
	for line := range lines(file) {
		switch line[0] {
		case ' ':
			*body = append(*body, line)
		case '$':
			name, value, _ := strings.Cut(line[1:], "=")
			if name = strings.TrimSpace(name); x.sets[name] != "" {
				badTable("second definition", name)
			}
			x.sets[name] = strings.TrimSpace(value)
		default:
			if len(*body) > 0 {
				body = new([]string)
			}
			opcode := line[:strings.IndexAny(line, ". ")]
			x.entries[opcode] = append(x.entries[opcode], entry{line, body})
		}
	}
}

// opcodes maps each opcode to a function that parses its part of the table, once.
var opcodes = sync.OnceValue(func() map[string]func() []*form {
	all := map[string]func() []*form{}
	for opcode, entries := range index().entries {
		all[opcode] = sync.OnceValue(func() (forms []*form) {
			for _, e := range entries {
				forms = append(forms, parseInstruction(e.header, *e.body)...)
			}
			return forms
		})
	}
	return all
})

var opcodeNames = sync.OnceValue(func() []string { return sortedKeys(opcodes()) })

// expandSets replaces each $name by its text.
func expandSets(line string) string {
	return os.Expand(line, func(name string) string {
		value, ok := index().sets[name]
		if !ok {
			badTable("set", name)
		}
		return expandSets(value)
	})
}

// alternatives reads "a|b|x{1..3}".
func alternatives(text string) []string {
	var words []string
	for word := range strings.SplitSeq(text, "|") {
		words = append(words, numberedRun(word)...)
	}
	return words
}
