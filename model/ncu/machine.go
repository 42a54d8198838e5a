package ncu

import (
	"encoding/binary"
	"slices"

	"ptxview/model/profile"
)

// From sm_70 on a machine instruction has 128 bits. NVIDIA does not document them, so a
// test holds the few fields that are read here to nvdisasm, for each GPU that it knows.
//
//	bits 0-8      opcode, without the form of its operands
//	bits 12-15    guard: 7 is always true
//	bits 110-112  the scoreboard that is held until its result is written, or 7
//	bits 113-115  the scoreboard that is held until its operands are read, or 7
//	bits 116-121  the scoreboards that it waits for
const instructionSize = 16

// class is what matters of an opcode here.
type class uint8

const (
	other      class = iota
	memory           // it goes through the L1 cache, so waiting for it is a long scoreboard stall
	barrier          // BAR
	branch           // BRA
	stop             // EXIT and RET
	dependency       // DEPBAR, which names a scoreboard as its operand
)

func classOf(opcode uint64) class {
	switch opcode {
	case 0x11d:
		return barrier
	case 0x147:
		return branch
	case 0x14d, 0x150:
		return stop
	case 0x11a:
		return dependency
	case 0x180, 0x181, 0x183, // LD, LDG, LDL
		0x185, 0x186, 0x187, // ST, STG, STL
		0x18a, 0x18b, 0x18e, 0x1a2, 0x1a3, 0x1a6, 0x1a8, 0x1a9, // ATOM, RED, ATOMG
		0x1a7, 0x1ae, 0x1af: // SYNCS, LDGSTS, LDGDEPBAR
		return memory
	}
	isTexture, isSurface := 0x15f < opcode && opcode < 0x180, 0x193 < opcode && opcode < 0x1a1
	if isTexture || isSurface {
		return memory
	}
	return other
}

// machine is the order of a routine's instructions, and what each waits for.
type machine struct {
	steps   []step
	jumpsTo map[int][]int // the branches to an instruction
}

type step struct {
	class        class
	goesOn       bool  // the next instruction may follow it
	holds, waits uint8 // sets of scoreboards
}

func decode(code *profile.Code, symbol profile.Symbol) *machine {
	m := &machine{jumpsTo: map[int][]int{}}
	gpu := code.GPU()
	bytes, err := code.Machine(symbol)
	if err != nil || gpu < 70 {
		return m
	}
	for word := range slices.Chunk(bytes[:len(bytes)/instructionSize*instructionSize], instructionSize) {
		low, high := binary.LittleEndian.Uint64(word), binary.LittleEndian.Uint64(word[8:])
		const scoreboards = 0x3f
		s := step{class: classOf(low & 0x1ff), waits: uint8(high >> 52 & scoreboards)}
		s.holds = uint8((1<<(high>>46&7) | 1<<(high>>49&7)) & scoreboards)
		// A branch has a second predicate, and may also test whether the warp is together.
		isSure := low>>12&15 == 7 && high>>23&15 == 7 && (s.class != branch || low>>32&3 == 0 && high>>27&1 == 0)
		s.goesOn = !isSure || s.class != branch && s.class != stop
		switch s.class {
		case dependency:
			s.waits |= 1 << (low >> 44 & 7) & scoreboards
		case branch:
			to := len(m.steps) + 1 + int(distance(low, high, gpu)/instructionSize)
			m.jumpsTo[to] = append(m.jumpsTo[to], len(m.steps))
		}
		m.steps = append(m.steps, s)
	}
	return m
}

// distance returns the bytes from the end of a branch to its target. Bits 34 to 81 count
// them in fours. From sm_90 on, bits 16 to 23 are a lower part.
func distance(low, high uint64, gpu int) int64 {
	fours := int64((low>>34|high<<30)<<16) >> 16
	if gpu >= 90 {
		fours = fours<<8 | int64(low>>16&0xff)
	}
	return 4 * fours
}

// before returns the instructions that may run just before one.
func (m *machine) before(index int) []int {
	if index > 0 && m.steps[index-1].goesOn {
		return append([]int{index - 1}, m.jumpsTo[index]...)
	}
	return m.jumpsTo[index]
}
