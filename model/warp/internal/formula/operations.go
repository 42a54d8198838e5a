package formula

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
)

var (
	specials = [...]atom{
		program.ThreadIndex: {text: "tid", rank: thread}, program.BlockSize: {text: "ntid", rank: other},
		program.BlockIndex: {text: "ctaid", rank: block}, program.GridSize: {text: "nctaid", rank: other},
	}
	operators = map[program.Op]string{
		program.OpShiftLeft: "<<", program.OpShiftRight: ">>", program.OpDivide: "/", program.OpRemainder: "mod",
	}
	bitOperators = map[isa.Operation]string{isa.OpAnd: "&", isa.OpOr: "|", isa.OpXor: "^"}
	extremes     = map[isa.Comparison]string{isa.Less: "min", isa.Greater: "max"}
)

func (w *writer) compute(in *program.Instruction, at place) polynomial {
	source := func(i int) polynomial { return w.read(in.From[i], at) }
	switch in.Op {
	case program.OpMove, program.OpToGeneric, program.OpFromGeneric:
		return source(0)
	case program.OpExtend:
		if in.In.Bits >= 32 {
			return source(0).narrowed(in.In.Bits)
		}
	case program.OpAdd:
		return source(0).plus(source(1))
	case program.OpSubtract:
		return source(0).minus(source(1))
	case program.OpMultiply:
		return source(0).times(source(1))
	case program.OpShiftLeft, program.OpShiftRight, program.OpDivide, program.OpRemainder, program.OpBitwise,
		program.OpExtreme:
		return w.operation(in, source(0).narrowed(in.In.Bits), source(1).narrowed(in.In.Bits))
	case program.OpSpecial:
		return w.special(in)
	case program.OpAddress:
		return named(SymbolName(w.program.Symbols[in.Index].Name), base)
	case program.OpLoad:
		if in.Space == isa.Param {
			return w.parameter(in, source(0).plus(number(in.Offset)))
		}
	}
	return w.name(in.To)
}

func (w *writer) operation(in *program.Instruction, a, b polynomial) polynomial {
	n, isNumber := b.constant()
	if in.Op == program.OpShiftLeft && isNumber && 0 <= n && n < 63 {
		return a.times(number(1 << n))
	}
	operator, right := operators[in.Op], b.operand()
	if in.Op == program.OpBitwise {
		operator = bitOperators[isa.Operation(in.Kind)]
	}
	if in.Op == program.OpBitwise && isNumber && n > 1024 {
		right = "0x" + strconv.FormatInt(n, 16)
	}
	text := "(" + a.operand() + " " + operator + " " + right + ")"
	if in.Op == program.OpExtreme {
		text = extremes[isa.Comparison(in.Kind)] + "(" + a.String() + ", " + b.String() + ")"
	}
	if utf8.RuneCountInString(text) > longestPart {
		return w.name(in.To)
	}
	return single(atom{text, min(a.rank(), b.rank()), a.holdsRegister() || b.holdsRegister()})
}

func (w *writer) special(in *program.Instruction) polynomial {
	which, axis := program.Special(in.Kind), in.Index
	switch {
	case which == program.Lane:
		return named("laneid", thread)
	case which == program.DynamicShared:
		return named("dynamic_smem_size", other)
	case which == program.ClusterIndex:
		return w.name(in.To)
	case which == program.BlockSize && w.block[axis] > 0:
		return number(int64(w.block[axis]))
	}
	return named(specials[which].text+"."+"xyz"[axis:axis+1], specials[which].rank)
}

// parameter names what is loaded from an address among the function's own parameters.
func (w *writer) parameter(in *program.Instruction, address polynomial) polynomial {
	if len(address) == 0 || len(address[0].atoms) != 1 {
		return w.name(in.To)
	}
	params := w.program.Function.Params
	offset, isFixed := address[1:].constant()
	i := slices.IndexFunc(params, func(v model.Variable) bool { return SymbolName(v.Name) == address[0].atoms[0].text })
	if i < 0 || !isFixed {
		return w.name(in.To)
	}
	return named(FieldName(&params[i], offset), base)
}

// SymbolName returns a short name for a variable or a parameter.
func SymbolName(name string) string {
	// Compilers name a parameter after its function.
	if i := strings.LastIndex(name, "_param_"); i > 0 {
		return name[i+1:]
	}
	return model.SourceName(name)
}

// FieldName names a parameter, or the field at an offset in one: "param_2", "param_0[16]".
func FieldName(param *model.Variable, offset int64) string {
	if len(param.Dims) == 0 && offset == 0 {
		return SymbolName(param.Name)
	}
	return SymbolName(param.Name) + "[" + strconv.FormatInt(offset, 10) + "]"
}
