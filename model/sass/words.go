package sass

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
)

// Unofficial belongs wherever [Describe]'s words are shown.
const Unofficial = "unofficial"

// NVIDIA publishes little more than the names of the opcodes. These words are ours, from
// the PTX that each opcode comes from. A row is an opcode's first parts, a tab, and a phrase.
//
//go:embed words.tsv
var wordsText string

var words = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for row := range strings.Lines(wordsText) {
		opcode, phrase, _ := strings.Cut(strings.TrimSpace(row), "\t")
		table[opcode] = phrase
	}
	return table
})

// Describe says what an opcode does in a few plain words, or returns "" for one that is not common.
func Describe(opcode string) string {
	phrase := lookUp(opcode)
	if plain, uniform := strings.CutPrefix(opcode, "U"); phrase == "" && uniform && lookUp(plain) != "" {
		return lookUp(plain) + ", once for the whole warp"
	}
	if access, ok := AccessOf(opcode); ok {
		return fmt.Sprintf("%s, %d bits a thread", phrase, access.Bits)
	}
	return phrase
}

// lookUp returns the phrase of the longest row that an opcode starts with.
func lookUp(opcode string) string {
	for {
		last := strings.LastIndexByte(opcode, '.')
		if phrase := words()[opcode]; phrase != "" || last < 0 {
			return phrase
		}
		opcode = opcode[:last]
	}
}
