package isa

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Samples yields mnemonics that between them show every way in which a form of the
// table can combine the modifiers that matter, without their dots. Of the others, each
// place in a form gets only one, or none if it may be empty. Some samples are illegal,
// since the rules between modifiers are not applied.
//
// named picks the instructions. With widths, the types and counts of those that move
// data matter too.
func Samples(named func(name string) bool, matters func(modifier string) bool, widths bool) iter.Seq[*Mnemonic] {
	return func(yield func(*Mnemonic) bool) {
		for _, opcode := range slices.Sorted(maps.Keys(opcodes())) {
			if !named(opcode) {
				continue
			}
			for _, f := range opcodes()[opcode]() {
				if named(f.name) && !spell(strings.Join(f.stem, "."), f.choices(matters, widths), yield) {
					return
				}
			}
		}
	}
}

// choices returns the words to try in each slot, where "" leaves it empty.
func (f *form) choices(matters func(string) bool, widths bool) [][]string {
	choices := make([][]string, len(f.slots))
	for i, s := range f.slots {
		other := "" // stands for all that do not matter
		for _, word := range s.words {
			switch {
			case matters(word) || f.changesEffects(word) || widths && f.changesWidth(s, word):
				choices[i] = append(choices[i], word)
			case other == "":
				other = word
			}
		}
		if s.optional {
			choices[i] = append(choices[i], "")
		} else if other != "" {
			choices[i] = append(choices[i], other)
		}
	}
	return choices
}

func (f *form) changesEffects(word string) bool {
	return slices.ContainsFunc(slices.Concat(f.rules, f.ownRules), func(r rule) bool {
		return r.effects != 0 && slices.ContainsFunc(r.when, func(c condition) bool { return slices.Contains(c.words, word) })
	})
}

// changesWidth takes in types, vectors (v4), repeats (x4) and shapes.
func (f *form) changesWidth(s slot, word string) bool {
	isCount := len(word) > 1 && (word[0] == 'v' || word[0] == 'x') && word[1]-'0' <= 9
	return f.effects&(Load|Store|Atomic) != 0 && (s.role == roleType || s.role == "shape" || isCount)
}

// spell yields each way to go on from a text, and reports whether to yield more.
func spell(text string, choices [][]string, yield func(*Mnemonic) bool) bool {
	if len(choices) == 0 {
		return yield(decode(text))
	}
	for _, word := range choices[0] {
		if !spell(strings.TrimSuffix(text+"."+word, "."), choices[1:], yield) {
			return false
		}
	}
	return true
}
