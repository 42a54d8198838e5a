package parser

import (
	"strings"
	"sync"

	"ptxview/model/isa"
)

// keyword is what the grammar must know of a dotted word. Types, targets and
// modifiers are open vocabularies, which the checker judges.
type keyword uint8

const (
	unknownWord  keyword = iota
	linkageWord          // starts a function or a declaration
	spaceWord            // starts a declaration
	functionWord         // .entry, .func
	moduleWord           // a directive that stands only at the top level
	bodyWord             // a directive that stands only in a function
	anywhereWord
)

func keywordOf(word string) keyword {
	switch word {
	case ".reg", ".param", ".global", ".shared", ".local", ".const", ".sreg", ".tex", ".sstarr":
		return spaceWord
	case ".visible", ".extern", ".weak", ".common":
		return linkageWord
	case ".entry", ".func":
		return functionWord
	case ".version", ".address_size", ".file", ".section", ".alias", ".nv_intermediate_source_section":
		return moduleWord
	case ".loc", ".loc_intermediate", ".callprototype", ".calltargets", ".branchtargets":
		return bodyWord
	case ".pragma", ".target":
		return anywhereWord
	}
	if space, _, ok := strings.Cut(word, "::"); ok && keywordOf(space) == spaceWord {
		return spaceWord
	}
	return unknownWord
}

// isOpcode serves only to guess where statements start in damaged text.
func isOpcode(word string) bool { return opcodes()[word] }

var opcodes = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for _, name := range isa.InstructionNames() {
		opcode, _, _ := strings.Cut(name, ".")
		known[opcode] = true
	}
	return known
})
