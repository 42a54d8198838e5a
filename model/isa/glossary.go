package isa

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

const roleType = "type"

// term is what a modifier means.
type term struct {
	role, meaning string
	needs         Needs
}

// glossary maps modifiers, without their dots, to their terms. In a key, "#"
// stands for any number, which the meaning takes up as #1, #2 and so on.
type glossary map[string]term

// add reads a line ".word | role | meaning | needs". Several words may share it.
func (g glossary) add(cells []string) {
	for word := range strings.FieldsSeq(cells[0]) {
		g[word[1:]] = term{cells[1], cells[2], parseNeeds(cell(cells, 3))}
	}
}

var commonTerms = sync.OnceValue(func() glossary {
	g := glossary{}
	for cells := range rows(modifierTable) {
		g.add(cells)
	}
	for name, row := range typeRows() {
		g[name] = term{roleType, row.meaning, anywhere}
	}
	return g
})

// find looks a word up among an instruction's own terms and then the common ones.
func (g glossary) find(word string) (term, bool) {
	if t, ok := g[word]; ok {
		return t, true
	}
	if t, ok := commonTerms()[word]; ok {
		return t, true
	}
	pattern, numbers := splitNumbers(word)
	t, ok := g[pattern]
	if !ok {
		t, ok = commonTerms()[pattern]
	}
	for i, n := range numbers {
		t.meaning = strings.ReplaceAll(t.meaning, "#"+strconv.Itoa(i+1), n)
	}
	return t, ok && len(numbers) > 0
}

// splitNumbers turns "m16n8k4" into "m#n#k#" and its numbers.
func splitNumbers(word string) (pattern string, numbers []string) {
	var b strings.Builder
	for i := 0; i < len(word); {
		end := i
		for end < len(word) && isDigit(word[end]) {
			end++
		}
		if end == i {
			b.WriteByte(word[i])
			i++
			continue
		}
		b.WriteByte('#')
		numbers, i = append(numbers, word[i:end]), end
	}
	return b.String(), numbers
}

// InstructionNames lists the name of every instruction, sorted.
func InstructionNames() []string { return slices.Clone(vocabulary().names) }

// ModifierNames lists everything that can follow a dot in a mnemonic, without the dot, sorted.
func ModifierNames() []string { return slices.Clone(vocabulary().modifiers) }

var vocabulary = sync.OnceValue(func() (v struct{ names, modifiers []string }) {
	names, modifiers := map[string]bool{}, map[string]bool{}
	for _, forms := range opcodes() {
		for _, f := range forms() {
			names[f.name] = true
			for _, word := range f.words() {
				modifiers[word] = true
			}
		}
	}
	v.names, v.modifiers = sortedKeys(names), sortedKeys(modifiers)
	return v
})

// Describe explains a directive, state space, linkage or type, given with its
// dot, or a target or target option. It returns "" for anything else.
func Describe(word string) string {
	if meaning, ok := directives()[word]; ok {
		return meaning
	}
	if t, ok := ParseTarget(word); ok {
		return describeTarget(t)
	}
	if name, ok := strings.CutPrefix(word, "."); ok {
		t, _ := commonTerms().find(name)
		return t.meaning
	}
	return ""
}

var directives = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for cells := range rows(directiveTable) {
		for word := range strings.FieldsSeq(cells[0]) {
			all[word] = cells[1]
		}
	}
	return all
})

func describeTarget(t Target) string {
	if !t.Known() {
		return ""
	}
	generation := directives()[Target{Number: t.Number}.String()]
	switch t.Suffix {
	case 'a':
		return generation + ", with the features that only this architecture has; runs on no other"
	case 'f':
		return generation + ", with the features of its family; runs on later members of that family"
	}
	return generation + "; runs on later GPUs too"
}
