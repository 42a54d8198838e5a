package isa

import "strings"

// Mnemonic is an opcode with its dotted modifiers, decoded. It is shared and
// must not be changed.
type Mnemonic struct {
	Text   string // as written: "cp.async.ca.shared.global"
	Opcode string // the text before the first dot: "cp"
	Name   string // the instruction's whole name: "cp.async"
}

func decode(text string) *Mnemonic {
	opcode, _, _ := strings.Cut(text, ".")
	return &Mnemonic{Text: text, Opcode: opcode, Name: opcode}
}
