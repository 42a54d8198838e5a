package flow

import (
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Value is what a register holds just before a statement runs.
type Value struct {
	Statement int
	Register  scope.ID
}

// OriginKind says what sort of thing gives a register its value.
type OriginKind uint8

// The kinds of origin.
const (
	Computed  OriginKind = iota // from other registers
	Constant                    // from literals alone
	Special                     // from a special register
	Parameter                   // passed to the function
	Address                     // of a variable or a function
	Loaded                      // from memory
	Returned                    // by a call
	Unwritten                   // some path from the entry never writes the register
)

func (k OriginKind) String() string {
	return [...]string{"computed", "constant", "special register", "parameter", "address", "loaded", "call result", "not written"}[k]
}

// Origin is one place that a value can come from.
type Origin struct {
	Kind OriginKind
	// Statement is the instruction that writes the register. Where none does, it
	// is the register's declaration, or -1.
	Statement int
	Guarded   bool
	// Inputs are the values it was made from: an instruction's source registers,
	// a load's address, a call's arguments. Ask for their origins in turn.
	Inputs []Value
}

// Origins returns everything that can have given a register its value, in text
// order. It is empty for a symbol that is no register. A loop leads back to
// values already seen, so a caller that goes on by itself must remember them.
func (g *Graph) Origins(v Value) []Origin {
	if v.Register == scope.None || !g.names.Symbols[v.Register].IsRegister() {
		return nil
	}
	var origins []Origin
	for _, at := range g.reaching(v) {
		switch symbol := &g.names.Symbols[v.Register]; {
		case at != atEntry:
			origins = append(origins, g.OriginAt(at))
		case symbol.Kind == scope.Parameter && g.names.Body.Statements[symbol.Statement].Kind == model.Parameter:
			origins = append(origins, Origin{Kind: Parameter, Statement: int(symbol.Statement)})
		default:
			origins = append(origins, Origin{Kind: Unwritten, Statement: int(symbol.Statement)})
		}
	}
	return origins
}

// OriginAt describes an instruction as the origin of whatever it writes.
func (g *Graph) OriginAt(instruction int) Origin {
	s := &g.names.Body.Statements[instruction]
	origin := Origin{Statement: instruction, Guarded: s.Guard != nil, Inputs: g.reads(nil, instruction)}
	named := g.firstNamed(instruction)
	switch call := g.callBehind(instruction, named); {
	case s.Kind != model.Instruction:
	case call >= 0:
		origin.Kind, origin.Inputs = Returned, g.arguments(call)
	case s.Op.Reads == isa.Param:
		origin.Kind = Parameter
	case s.Op.Reads != 0:
		origin.Kind = Loaded
	case len(origin.Inputs) > 0:
	case named != nil && named.Kind == scope.Special:
		origin.Kind = Special
	case named != nil:
		origin.Kind = Address
	case len(s.Operands) > 1 && s.Op.Effects&(isa.Collective|isa.SideEffect|isa.ReadsCarry) == 0:
		origin.Kind = Constant
	}
	return origin
}

// reads appends the registers in an instruction's operands that it reads, each once.
func (g *Graph) reads(values []Value, instruction int) []Value {
	seen := map[scope.ID]bool{}
	for _, ref := range g.names.In(instruction) {
		if ref.Operand != scope.Guard && !seen[ref.Symbol] && g.names.Symbols[ref.Symbol].IsRegister() && Access(g.names, ref)&isa.Read != 0 {
			seen[ref.Symbol] = true
			values = append(values, Value{instruction, ref.Symbol})
		}
	}
	return values
}

// firstNamed returns the first symbol in an instruction that is no register, or nil.
func (g *Graph) firstNamed(instruction int) *scope.Symbol {
	for _, ref := range g.names.In(instruction) {
		if symbol := &g.names.Symbols[ref.Symbol]; !symbol.IsRegister() {
			return symbol
		}
	}
	return nil
}

// callBehind returns the call that an instruction is, or whose result it loads
// from the variable named. It is -1 for any other instruction.
func (g *Graph) callBehind(instruction int, named *scope.Symbol) int {
	statements := g.names.Body.Statements
	if isCall(&statements[instruction]) {
		return instruction
	}
	if named == nil || !isCallParameter(named) {
		return -1
	}
	for i := instruction - 1; i > int(named.Statement); i-- {
		if !isCall(&statements[i]) {
			continue
		}
		if slices.ContainsFunc(g.names.In(i), func(ref scope.Ref) bool { return &g.names.Symbols[ref.Symbol] == named }) {
			return i
		}
		break
	}
	return -1
}

func (g *Graph) arguments(call int) []Value {
	var values []Value
	for _, argument := range CallAt(g.names, call).arguments {
		for _, move := range argument.moves {
			values = g.reads(values, move.Statement)
		}
	}
	return g.reads(values, call)
}
