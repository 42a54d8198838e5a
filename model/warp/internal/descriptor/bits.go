package descriptor

import (
	"math/bits"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// Bits is a number of which only some bits are known.
type Bits struct {
	// Ones has the bits that are known to be 1, and Open those that are not known.
	Ones, Open uint64
}

// Unknown is any number.
var Unknown = Bits{Open: ^uint64(0)}

// Or returns what is known of a number that is one of two.
func (b Bits) Or(other Bits) Bits {
	open := b.Open | other.Open | (b.Ones ^ other.Ones)
	return Bits{b.Ones &^ open, open}
}

// field returns some of the bits, if they are all known.
func (b Bits) field(low, count int) (n int, ok bool) {
	mask := uint64(1)<<count - 1
	return int(b.Ones >> low & mask), b.Open>>low&mask == 0
}

func (b Bits) and(mask uint64) Bits { return Bits{b.Ones & mask, b.Open & mask} }

func (b Bits) add(other Bits) Bits {
	least := b.Ones + other.Ones
	open := (least + b.Open + other.Open) ^ least
	open |= b.Open | other.Open
	return Bits{least &^ open, open}
}

// Code is the arithmetic of a function, to be read backwards from a probe's operands.
type Code struct {
	program *program.Program
	writers map[program.Reg][]*program.Instruction
	sources map[*program.Probe][4]program.Reg
	known   map[program.Reg]Bits
}

// Index reads a program that has probes.
func Index(p *program.Program) *Code {
	c := &Code{p, map[program.Reg][]*program.Instruction{}, map[*program.Probe][4]program.Reg{}, map[program.Reg]Bits{}}
	for _, step := range p.Steps {
		for i := range step.Code {
			if in := &step.Code[i]; in.Op == program.OpProbe {
				c.sources[&p.Probes[in.Index]] = in.From
			} else if in.To != 0 {
				c.writers[in.To] = append(c.writers[in.To], in)
			}
		}
	}
	return c
}

// Bits returns those of a probe's operand that are the same whatever the function is given.
func (c *Code) Bits(probe *program.Probe, operand int) Bits {
	return c.of(c.sources[probe][operand], 0)
}

// deepest bounds the chain of instructions that is followed.
const deepest = 64

func (c *Code) of(reg program.Reg, depth int) Bits {
	if reg >= 0 && c.program.Common[reg] != value.Unset {
		return Bits{Ones: c.program.Common[reg].Base}
	}
	found, isKnown := c.known[reg]
	if isKnown {
		return found
	}
	c.known[reg] = Unknown // for a register that is made of itself
	if len(c.writers[reg]) == 0 || depth > deepest {
		return Unknown
	}
	found = c.result(c.writers[reg][0], depth)
	for _, in := range c.writers[reg][1:] {
		found = found.Or(c.result(in, depth))
	}
	c.known[reg] = found
	return found
}

func (c *Code) result(in *program.Instruction, depth int) Bits {
	a, b := c.of(in.From[0], depth+1), c.of(in.From[1], depth+1)
	switch {
	case in.Op == program.OpMove, in.Op == program.OpShuffle:
		return a
	case in.Op == program.OpAddress && c.program.Symbols[in.Index].Space == isa.Shared:
		return Unknown.and(1<<addressBits - 1)
	case in.Op == program.OpSelect:
		return b.Or(c.of(in.From[2], depth+1))
	case in.Op == program.OpAdd:
		return a.add(b)
	case in.Op == program.OpBitwise:
		return bitwise(isa.Operation(in.Kind), a, b)
	case in.Op == program.OpExtend:
		return Bits{in.In.Extend(a.Ones), in.In.Extend(a.Open)}
	case b.Open != 0:
		return Unknown
	case in.Op == program.OpShiftLeft:
		return Bits{a.Ones << b.Ones, a.Open << b.Ones}
	case in.Op == program.OpShiftRight && !in.In.Signed:
		return Bits{in.In.Extend(a.Ones) >> b.Ones, in.In.Extend(a.Open) >> b.Ones}
	case in.Op == program.OpMultiply && bits.Len64(a.Ones|a.Open)+bits.Len64(b.Ones) < 64:
		return Unknown.and(1<<bits.Len64((a.Ones|a.Open)*b.Ones) - 1)
	}
	return Unknown
}

func bitwise(op isa.Operation, a, b Bits) Bits {
	open := a.Open | b.Open
	switch op {
	case isa.OpAnd:
		return Bits{a.Ones & b.Ones, open & (a.Ones | a.Open) & (b.Ones | b.Open)}
	case isa.OpOr:
		return Bits{a.Ones | b.Ones, open &^ (a.Ones | b.Ones)}
	}
	return Bits{(a.Ones ^ b.Ones) &^ open, open}
}

// Shifts returns the lines of the last shifts to the right on the ways to a probe's
// operand, and of the one instruction that gives each its source.
func (c *Code) Shifts(probe *program.Probe, operand int) (lines []int) {
	const mostVisited = 1 << 10
	seen := map[program.Reg]bool{}
	for work := []program.Reg{c.sources[probe][operand]}; len(work) > 0 && len(seen) < mostVisited; work = work[1:] {
		if seen[work[0]] {
			continue
		}
		seen[work[0]] = true
		for _, in := range c.writers[work[0]] {
			switch in.Op {
			case program.OpShiftRight:
				lines = append(lines, int(in.Line))
				// Of several writers, any may belong to another use of the register.
				if before := c.writers[in.From[0]]; len(before) == 1 {
					lines = append(lines, int(before[0].Line))
				}
			case program.OpMove, program.OpAdd, program.OpBitwise, program.OpExtend, program.OpShuffle:
				work = append(work, in.From[0], in.From[1])
			}
		}
	}
	return lines
}
