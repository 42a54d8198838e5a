package merge

import (
	"math/bits"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
)

// form is what ptxas can see of a value without running anything: a variable part plus a constant.
type form struct {
	// variable is a fingerprint of the variable part, or 0. Each thing that cannot be
	// seen through gets a random number, and sums and products are taken of those.
	variable uint64
	constant uint64
	zeros    int // low bits of the variable part that are 0
}

const allZeros = 64

func constant(n uint64) form { return form{constant: n, zeros: allZeros} }

// allZeros returns how many low bits of the whole value are 0.
func (f form) allZeros() int { return min(f.zeros, bits.TrailingZeros64(f.constant)) }

// scramble makes a fingerprint of some numbers.
func scramble(numbers ...uint64) (hash uint64) {
	for _, n := range numbers {
		hash = (hash ^ n + 1) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	return hash | 1
}

// forms works out the form of each register.
type forms struct {
	program *program.Program
	start   func(*program.Symbol) int64
	common  []form
	carried []carried
	// stretch numbers the runs of straight code.
	stretch int
	changed bool
}

type carried struct {
	form
	stretch int // in which the form was set
	// zeros holds for every write, and so wherever control joins.
	zeros int
}

// eachAccess goes through the accesses of a function. It calls joins where straight code ends.
func eachAccess(p *program.Program, start func(*program.Symbol) int64, joins func(), visit func(site int32, address form)) {
	fs := &forms{program: p, start: start, common: make([]form, len(p.Common)), carried: make([]carried, len(p.Carried))}
	for i := range p.Common {
		n, _ := p.Common[i].Number()
		fs.common[i] = constant(n)
	}
	for i := range fs.carried {
		if len(p.Carried[i].Writes) > 0 {
			fs.carried[i].zeros = allZeros
		}
	}
	straight := findStraight(p)
	// The carried registers' zeros only fall. Past a few rounds, little would be left of them.
	const rounds = 6
	for range rounds {
		fs.changed = false
		fs.pass(straight, func() {}, func(int32, form) {})
		if !fs.changed {
			fs.pass(straight, joins, visit)
			return
		}
	}
}

// findStraight says of each step whether control can only come to it from the end of the one before.
func findStraight(p *program.Program) []bool {
	entries := make([]int, len(p.Steps))
	for i := range p.Steps {
		step := &p.Steps[i]
		if step.Table != nil {
			continue // its targets have a branch before them, or another entry
		}
		for to := range step.Successors {
			entries[to]++
		}
	}
	straight := make([]bool, len(p.Steps))
	for i := 1; i < len(p.Steps); i++ {
		before := &p.Steps[i-1]
		straight[i] = entries[i] == 1 && before.Site == program.None && int(before.Taken) == i
	}
	return straight
}

func (fs *forms) pass(straight []bool, joins func(), visit func(site int32, address form)) {
	for i := range fs.program.Steps {
		if !straight[i] {
			fs.stretch++
			joins()
		}
		for j := range fs.program.Steps[i].Code {
			in := &fs.program.Steps[i].Code[j]
			if in.Op == program.OpAccess {
				address := fs.read(in.From[0])
				address.constant += uint64(in.Offset)
				visit(in.Index, address)
			}
			if in.To != 0 {
				fs.write(in, fs.compute(in, uint64(i)<<32|uint64(j)))
			}
		}
	}
}

func (fs *forms) read(reg program.Reg) form {
	if reg >= 0 {
		return fs.common[reg]
	}
	c := &fs.carried[^reg]
	if c.stretch != fs.stretch {
		return form{variable: scramble(uint64(reg), uint64(fs.stretch)), zeros: c.zeros}
	}
	return c.form
}

func (fs *forms) write(in *program.Instruction, f form) {
	if in.Keeps != 0 {
		old := fs.read(in.To)
		f = form{variable: scramble(f.variable, f.constant, old.variable, old.constant), zeros: min(f.allZeros(), old.allZeros())}
	}
	if in.To > 0 {
		fs.common[in.To] = f
		return
	}
	c := &fs.carried[^in.To]
	c.form, c.stretch = f, fs.stretch
	// No access is wider than 16 bytes, so more zeros than four make no difference.
	if zeros := f.allZeros(); zeros < c.zeros {
		fs.changed = fs.changed || zeros < 4
		c.zeros = zeros
	}
}

// compute returns the form of an instruction's result. where tells it from all other instructions.
func (fs *forms) compute(in *program.Instruction, where uint64) form {
	a, b := fs.read(in.From[0]), fs.read(in.From[1])
	// The same operation on the same values gives the same result.
	opaque := form{variable: scramble(uint64(in.Op), uint64(in.Kind), a.variable, a.constant, b.variable, b.constant)}
	switch in.Op {
	case program.OpMove, program.OpExtend:
		return a
	case program.OpAdd:
		return form{a.variable + b.variable, a.constant + b.constant, min(a.zeros, b.zeros)}
	case program.OpSubtract:
		return form{a.variable - b.variable, a.constant - b.constant, min(a.zeros, b.zeros)}
	case program.OpShiftLeft:
		if b.variable == 0 {
			return multiply(a, constant(1<<uint32(b.constant)))
		}
		opaque.zeros = a.allZeros()
	case program.OpMultiply:
		return multiply(a, b)
	case program.OpBitwise:
		return bitwise(isa.Operation(in.Kind), a, b, opaque)
	case program.OpSelect:
		c := fs.read(in.From[2])
		return form{variable: scramble(where), zeros: min(b.allZeros(), c.allZeros())}
	case program.OpAddress:
		return constant(uint64(fs.start(&fs.program.Symbols[in.Index])))
	case program.OpSpecial:
		opaque.variable = scramble(opaque.variable, uint64(in.Index))
	case program.OpShiftRight, program.OpDivide, program.OpRemainder, program.OpExtreme:
	default:
		opaque.variable = scramble(where)
	}
	return opaque
}

func multiply(a, b form) form {
	return form{
		variable: a.variable*b.variable + a.variable*b.constant + a.constant*b.variable,
		constant: a.constant * b.constant,
		zeros:    min(a.zeros+b.allZeros(), b.zeros+a.allZeros(), allZeros),
	}
}

func bitwise(op isa.Operation, a, b, opaque form) form {
	if a.variable == 0 {
		a, b = b, a
	}
	// A constant that stays below the variable part only changes the other constant.
	if b.variable == 0 && op != isa.OpAnd && bits.Len64(b.constant) <= a.zeros {
		if op == isa.OpOr {
			a.constant |= b.constant
		} else {
			a.constant ^= b.constant
		}
		return a
	}
	opaque.zeros = min(a.allZeros(), b.allZeros())
	if op == isa.OpAnd {
		opaque.zeros = max(a.allZeros(), b.allZeros())
	}
	return opaque
}
