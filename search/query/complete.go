package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/source"
)

// Completion is one way to finish the last term of a query.
type Completion struct {
	Term string
	Help string // may be empty
}

var forms = []Completion{
	{"bits<128", "memory instructions that move fewer bits per thread"},
	{"bits>=128", "memory instructions that move at least as many bits per thread"},
	{"bits=32", "memory instructions that move as many bits per thread"},
	{"sym:", "instructions that use a variable, function or label"},
	{"src:", "instructions from a source file, or FILE:LINE"},
	{machinePrefix, "instructions that became a machine opcode, such as sass:LDS.128"},
}

// Complete returns the terms that can replace text[start:], the unfinished last
// term. The words that the modules use most come first, and the modules give the
// files for src: and the symbols for sym:.
func Complete(text string, modules ...*model.Module) (start int, completions []Completion) {
	start = strings.LastIndexAny(text, " \t|!") + 1
	c := completer{typed: text[start:], help: map[string]string{}, uses: map[string]int{}}
	switch {
	case strings.HasPrefix(c.typed, "src:"):
		c.addFiles(modules)
	case strings.HasPrefix(c.typed, "sym:"):
		c.addSymbols(modules)
	case strings.HasPrefix(c.typed, "%"):
		for _, name := range isa.SpecialNames() {
			special, _ := isa.LookupSpecial(name)
			c.add(name, special.Meaning, 0)
		}
	default:
		c.addWords(modules)
	}
	for _, term := range slices.SortedFunc(maps.Keys(c.help), func(a, b string) int {
		return cmp.Or(c.uses[b]-c.uses[a], cmp.Compare(a, b))
	}) {
		completions = append(completions, Completion{term, c.help[term]})
	}
	return start, completions
}

type completer struct {
	typed string
	help  map[string]string
	uses  map[string]int
}

func (c *completer) add(term, help string, uses int) {
	if strings.HasPrefix(term, c.typed) {
		c.help[term] = cmp.Or(c.help[term], help)
		c.uses[term] += uses
	}
}

func (c *completer) addFiles(modules []*model.Module) {
	for _, m := range modules {
		for _, file := range m.Files {
			if name := (source.Line{File: file.Path}).String(); name != "" && !strings.ContainsAny(name, " |:") {
				c.add("src:"+name, file.Path, 0)
			}
		}
	}
}

func (c *completer) addSymbols(modules []*model.Module) {
	for _, m := range modules {
		for _, v := range m.Variables {
			c.add("sym:"+v.Name, "."+v.Space+" variable", 0)
		}
		for _, f := range m.Functions {
			if f.Kind == model.Func {
				c.add("sym:"+f.Name, "function", 0)
			}
		}
	}
}

func (c *completer) addWords(modules []*model.Module) {
	// Classes rank below the words that the code uses, and above those it lacks.
	for _, k := range keywords {
		c.add(k.text, k.help, 1)
	}
	for _, form := range forms {
		c.add(form.Term, form.Help, 1)
	}
	stem := c.typed[:strings.LastIndexByte(c.typed, '.')+1]
	fitsStem := func(*isa.Mnemonic) bool { return true }
	if len(stem) > len(".") {
		t, err := parseDotted(strings.TrimSuffix(stem, "."))
		if err != nil {
			return
		}
		fitsStem = func(op *isa.Mnemonic) bool { return t.outline(op, nil) == yes }
	}
	for op, count := range mnemonicsOf(modules) {
		if !fitsStem(op) {
			continue
		}
		if names()[op.Opcode] && op.Name != op.Opcode {
			c.add(op.Opcode, "", 1+count)
		}
		if op.Known {
			c.add(op.Name, op.Summary, 1+count)
		}
		for _, m := range op.Modifiers {
			// Without a dot, the name of an instruction would mean that instruction.
			if word := m.Text[1:]; !m.Implied && modifiers()[word] && (stem != "" || !names()[word]) && !strings.Contains("."+stem, m.Text+".") {
				c.add(stem+word, m.Meaning, 1+count)
			}
		}
	}
	for name := range names() {
		c.add(name, "", 0)
	}
	for word := range modifiers() {
		if c.typed != stem {
			c.add(stem+word, "", 0)
		}
	}
}

func mnemonicsOf(modules []*model.Module) map[*isa.Mnemonic]int {
	counts := map[*isa.Mnemonic]int{}
	for _, m := range modules {
		for _, f := range m.Functions {
			for _, used := range f.Mnemonics {
				counts[used.Op] += used.Count
			}
		}
	}
	return counts
}
