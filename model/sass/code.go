// Package sass is NVIDIA's machine code as data, tied to the lines of its PTX.
//
// A [Code] is a whole listing, and a [Tally] is the little of it that counts and
// queries need. Neither knows where it came from: [Read] takes nvdisasm's text, and
// any other source can fill in a Code itself.
package sass

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Code is the machine code of a kernel, with the routines that were compiled into it,
// or that of a device function which stands alone.
type Code struct {
	Name         string // the function's symbol
	Instructions []Instruction
	// Lives holds the registers at each instruction. It is nil when they are not known.
	Lives []Life
}

// Instruction is one machine instruction.
type Instruction struct {
	Address int      // in bytes from the function's start
	Labels  []string // those that stand before it
	// Routine is set on the first instruction of a callee inside the code. It is that
	// callee's symbol, and the first of Labels is what a call names.
	Routine string

	Guard    string // "@!P0", or ""
	Opcode   string // with its dotted parts: "LDS.128"
	Operands string

	Line  int  // of the PTX that it came from, in the input; 0 when there is none
	Spill bool // it stores a register for lack of room, or loads one back
}

func (in *Instruction) String() string {
	return strings.TrimSpace(in.Guard + " " + in.Opcode + " " + in.Operands)
}

// SpillWord tells the two halves of a spill apart.
func SpillWord(opcode string) string {
	if access, _ := AccessOf(opcode); access.Store {
		return "spill"
	}
	return "refill"
}

// Stem returns an opcode without its dotted parts.
func Stem(opcode string) string {
	stem, _, _ := strings.Cut(opcode, ".")
	return stem
}

// HasPrefix reports whether an opcode starts with some whole dotted parts, in any case:
// "LDS.128" starts with "lds", and "LDSM" does not.
func HasPrefix(opcode, parts string) bool {
	if len(opcode) < len(parts) || !strings.EqualFold(opcode[:len(parts)], parts) {
		return false
	}
	return len(opcode) == len(parts) || opcode[len(parts)] == '.'
}

// Nearest returns the first instruction of the PTX line that is nearest to one, and
// prefers the later of two lines. It returns -1 if no instruction has a line.
func (c *Code) Nearest(line int) int {
	best, least := -1, 0
	for i := range c.Instructions {
		at := c.Instructions[i].Line
		distance := max(2*(at-line), 2*(line-at)+1)
		if at != 0 && (best < 0 || distance < least) {
			best, least = i, distance
		}
	}
	return best
}

// Causes yields each instruction's index with the PTX lines that it is there for, until the next is
// yielded. That is its own line. Without one it is each call of its routine, as for a division,
// or else the line start.
func (c *Code) Causes(start int) iter.Seq2[int, []int] {
	callers := map[string][]int{}
	for i := range c.Instructions {
		in := &c.Instructions[i]
		if _, target, ok := strings.Cut(in.Operands, "`("); ok && in.Line != 0 && Stem(in.Opcode) == "CALL" {
			label := strings.TrimSuffix(target, ")")
			callers[label] = append(callers[label], in.Line)
		}
	}
	return func(yield func(int, []int) bool) {
		own := make([]int, 1)
		var calls []int
		for i := range c.Instructions {
			in := &c.Instructions[i]
			if in.Routine != "" && len(in.Labels) > 0 {
				calls = callers[in.Labels[0]]
			}
			lines := calls
			if in.Line != 0 || calls == nil {
				own[0], lines = cmp.Or(in.Line, start), own
			}
			if !yield(i, lines) {
				return
			}
		}
	}
}

// Life is the state of the general registers at one instruction.
type Life struct {
	Live    Registers // those that hold a value, its own operands included
	Written Registers
}

// Registers is a set of the general registers, R0 to R254.
type Registers [4]uint64

// Add puts a register in the set.
func (r *Registers) Add(number uint8) { r[number/64] |= 1 << (number % 64) }

// Has reports whether a register is in the set.
func (r *Registers) Has(number uint8) bool { return r[number/64]&(1<<(number%64)) != 0 }

// Count returns the size of the set.
func (r *Registers) Count() (count int) {
	for _, word := range r {
		count += bits.OnesCount64(word)
	}
	return count
}

// All yields the registers' numbers in order.
func (r *Registers) All() iter.Seq[uint8] {
	return func(yield func(uint8) bool) {
		for number := range uint8(255) {
			if r.Has(number) && !yield(number) {
				return
			}
		}
	}
}

// Access is what a machine instruction does to memory.
type Access struct {
	Space string // "global", "shared", "local" or "generic"
	Store bool
	Bits  int // for one thread
}

var accesses = map[string]Access{
	"LDG": {Space: "global"}, "STG": {Space: "global", Store: true}, "LDGSTS": {Space: "global"},
	"LDS": {Space: "shared"}, "STS": {Space: "shared", Store: true},
	"LDL": {Space: "local"}, "STL": {Space: "local", Store: true},
	"LD": {Space: "generic"}, "ST": {Space: "generic", Store: true},
}

// AccessOf describes a plain load or store, or a copy from global to shared memory.
// It is not ok for anything else, such as an atomic or a load of a matrix.
func AccessOf(opcode string) (access Access, ok bool) {
	access, ok = accesses[Stem(opcode)]
	if !ok {
		return access, false
	}
	access.Bits = 32
	for part := range strings.SplitSeq(opcode, ".") {
		size, _ := strconv.Atoi(strings.TrimLeft(part, "US"))
		if slices.Contains([]int{8, 16, 64, 128, 256}, size) {
			access.Bits = size
		}
	}
	return access, true
}
