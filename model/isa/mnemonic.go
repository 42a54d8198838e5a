package isa

import (
	"cmp"
	"slices"
	"strings"
)

// Mnemonic is an opcode with its dotted modifiers, decoded. It is shared and
// must not be changed.
type Mnemonic struct {
	Text    string // as written: "cp.async.ca.shared.global"
	Opcode  string // the text before the first dot: "cp"
	Name    string // the instruction's whole name, "cp.async", or Opcode if it is not known
	Known   bool   // whether the table has an instruction of that name
	Summary string // what it does, in one line

	// Modifiers holds every dotted part after the opcode, as written and in
	// order, and then the implied defaults.
	Modifiers []Modifier
	// Types holds the type modifiers in order.
	Types []RoleType

	// Semantics is the same in values that a program can switch on.
	Semantics Semantics

	Effects       Effects
	Reads, Writes Space // the memory that it reads and writes
	// Bits is the number of bits that one thread moves to or from memory, or 0
	// if the mnemonic does not say. Where it does not, SizeOperand may be the
	// index of the operand that gives the number of bytes; otherwise that is -1.
	Bits, SizeOperand int

	// Problems is what is wrong with the mnemonic whatever its operands are.
	Problems []Problem

	signatures []signature
}

// The roles of a [Modifier] that programs tell apart. The others are plain words too.
const (
	RoleName    = "name"    // a part of the instruction's name
	RoleUnknown = "unknown" // cannot be decoded
	RoleSpace   = "state space"
)

// Modifier is one dotted part of a mnemonic.
type Modifier struct {
	Text    string // with its dot: ".global"
	Role    string // "state space"
	Meaning string
	Implied bool // a default that is not written
	Offset  int  // of its dot in the mnemonic's text; 0 if implied
}

// RoleType is a type modifier and what it is the type of.
type RoleType struct {
	Type
	// Of is "" for an instruction's only type, "destination" or "source" for a
	// conversion, and "D", "A", "B", "C" or "scale" where operands have those names.
	Of string
}

// Has reports whether the modifier, given with its dot, is written in the mnemonic.
func (m *Mnemonic) Has(modifier string) bool {
	return slices.ContainsFunc(m.Modifiers, func(mod Modifier) bool { return mod.Text == modifier && !mod.Implied })
}

// Access says how operand i of n is used, without looking at the operands. For
// an address that is what happens to the memory: the registers inside it are
// only read. It gives Read for every operand of a call, where only the form
// shows that a leading list is written.
func (m *Mnemonic) Access(i, n int) Access {
	if m.Effects&Call != 0 {
		return Read
	}
	for s := range m.signatures {
		if operands := m.signatures[s].operands; len(operands) == n && i < n {
			return cmp.Or(operands[i].Memory, operands[i].Access)
		}
	}
	// Nearly all of PTX puts the destination first.
	if i == 0 && n > 1 && m.Writes == 0 {
		return Write
	}
	return Read
}

// Access is how an instruction uses an operand.
type Access uint8

// The kinds of access. ReadWrite is Read|Write.
const (
	Read Access = 1 + iota
	Write
	ReadWrite
)

func (a Access) String() string { return [...]string{"", "read", "write", "read-write"}[a&ReadWrite] }

// Effects is a set of things that an instruction does.
type Effects uint32

// The effects.
const (
	Load        Effects = 1 << iota // from memory into registers
	Store                           // from registers into memory
	Copy                            // from memory to memory
	Atomic                          // a read-modify-write of memory
	Tensor                          // a matrix multiplication on the tensor cores
	Barrier                         // arrives at or waits on a barrier
	Fence                           // orders memory accesses
	Branch                          // bra and brx.idx
	Call                            // call
	Return                          // ret
	Exit                            // exit
	Trap                            // trap
	F64                             // computes, compares or converts in double precision
	IntDivision                     // integer div and rem
	Async                           // completes after the thread has moved on
	Collective                      // the threads of a warp or more take part together
	SideEffect                      // matters even if no result is used
	ReadsCarry                      // reads the carry flag
	WritesCarry                     // writes the carry flag
	Prefetch                        // moves data into a cache only
)

// Space is a set of state spaces.
type Space uint16

// The state spaces. Generic stands for an address whose space is known only at run time.
const (
	Generic Space = 1 << iota
	Global
	Shared
	Local
	Const
	Param
	Texture
	Surface
	TensorMemory
	Reg
	Fabric // memory of another device, reached by an endpoint and an offset
)

var spaceNames = [...]string{
	"generic", "global", "shared", "local", "const", "param", "tex", "surf", "tmem", "reg", "fabric",
}

// ParseSpace returns the space with a name such as "global" or "shared::cta", or 0.
func ParseSpace(name string) Space {
	name, _, _ = strings.Cut(name, "::")
	if i := slices.Index(spaceNames[:], name); i >= 0 {
		return 1 << i
	}
	return 0
}

func (s Space) String() string {
	var names []string
	for i, name := range spaceNames {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return orList(names)
}
