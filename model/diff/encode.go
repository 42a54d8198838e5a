package diff

import (
	"slices"

	"ptxview/model"
	"ptxview/model/diff/internal/align"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// encoder reduces a body to an [align.Code]. It reuses its storage.
type encoder struct {
	align.Code
	statements []int32    // the index in the body of each line
	symbols    []scope.ID // the symbol of each of the code's names

	names *scope.Names
	// identity returns the name by which a symbol of the module is compared.
	identity  func(string) string
	mnemonics map[*isa.Mnemonic]uint64
	ignored   []string // modifiers
	args      scope.Args
	header
	roles []role // by symbol
	// declarations holds the symbols that lines of the code declare, in order.
	declarations []scope.ID
}

// header is how a function's header is compared.
type header struct {
	title uint64 // stands for the function's own name
	// byPosition says that both versions have as many parameters, so that each is
	// the one at its place in the other, whatever became of its type.
	byPosition bool
}

// role is how a symbol is compared.
type role struct {
	outer  uint64 // the hash of a name that is not the function's own, else 0
	number int32  // in the code, or align.None before its first appearance
	used   bool
}

func (e *encoder) encode(identity func(string) string, names *scope.Names, h header) {
	e.identity, e.names, e.header = identity, names, h
	e.Lines, e.Uses, e.statements, e.symbols = e.Lines[:0], e.Uses[:0], e.statements[:0], e.symbols[:0]
	e.assignRoles()
	for i := range names.Body.Statements {
		s := &names.Body.Statements[i]
		var line align.Line
		switch {
		case s.Kind == model.Instruction && !s.Broken:
			line = e.instruction(i, s)
		case e.matters(i, s):
			line = e.other(i, s)
		default:
			continue
		}
		line.End = int32(len(e.Uses))
		e.Lines, e.statements = append(e.Lines, line), append(e.statements, int32(i))
	}
	e.Names = len(e.symbols)
}

func (e *encoder) assignRoles() {
	symbols := e.names.Symbols
	e.roles = slices.Grow(e.roles[:0], len(symbols))[:len(symbols)]
	e.declarations = e.declarations[:0]
	for id := range symbols {
		s := &symbols[id]
		e.roles[id] = role{number: align.None}
		switch {
		case s.Statement < 0 && (s.Item != nil || !s.IsRegister()):
			e.roles[id].outer = hashText(e.identity(s.Name))
		case s.Statement >= 0 && s.Kind != scope.Register && (s.Variable == nil || !s.Variable.HasRange):
			e.declarations = append(e.declarations, scope.ID(id))
		}
	}
	for _, ref := range e.names.Refs {
		e.roles[ref.Symbol].used = true
	}
}

// declaredIn returns the symbols that a statement declares, apart from plain registers.
func (e *encoder) declaredIn(index int) []scope.ID {
	from := func(index int) int {
		i, _ := slices.BinarySearchFunc(e.declarations, index, func(id scope.ID, index int) int {
			return int(e.names.Symbols[id].Statement) - index
		})
		return i
	}
	return e.declarations[from(index):from(index+1)]
}

// matters reports whether a statement that is no sound instruction is compared.
func (e *encoder) matters(index int, s *model.Statement) bool {
	switch s.Kind {
	case model.Comment, model.Open, model.Close:
		return false
	case model.Directive:
		return s.Name != ".loc" && s.Name != ".loc_intermediate" && s.Name != ".file"
	case model.Declaration:
		// How many registers there are follows from the numbering.
		return s.Broken || len(s.Variables()) == 0 || s.Variables()[0].Space != "reg"
	case model.LabelDef:
		// Most labels that nothing branches to are there for a debugger.
		declared := e.declaredIn(index)
		return len(declared) > 0 && e.roles[declared[0]].used
	}
	return true
}

// use notes an appearance of a symbol, and returns its part in the line's shape.
func (e *encoder) use(id scope.ID, defines bool) uint64 {
	r := &e.roles[id]
	if r.outer != 0 {
		return r.outer
	}
	if r.number == align.None {
		r.number, e.symbols = int32(len(e.symbols)), append(e.symbols, id)
	}
	e.Uses = append(e.Uses, align.Use{Name: r.number, Defines: defines})
	return ownName
}

// ownName is the hash of every name that is the function's own.
const ownName = 1

func (e *encoder) instruction(index int, s *model.Statement) align.Line {
	shape := e.mnemonic(s.Op)
	if s.Guard != nil {
		shape = hashOperand(^shape, s.Guard, isa.Type{})
	}
	types := e.typesOfNumbers(index)
	for i := range s.Operands {
		var t isa.Type
		if i < len(types) {
			t = types[i].Type
		}
		shape = hashOperand(shape, &s.Operands[i], t)
	}
	for _, ref := range e.names.In(index) {
		// No instruction writes an operand after its second.
		writes := ref.Operand >= 0 && ref.Operand < 2 && s.Op.Access(int(ref.Operand), len(s.Operands)) == isa.Write
		shape = align.Mix(shape, e.use(ref.Symbol, writes))
	}
	return align.Line{Shape: shape, Kin: hashText(s.Op.Opcode)}
}

// hashOperand adds all of an operand but its names to a hash. A number counts by
// the bits that it gives an operand of type t.
func hashOperand(hash uint64, o *model.Operand, t isa.Type) uint64 {
	number, value := o.Number, uint64(o.Value)
	if o.Kind == model.Immediate {
		number, value = asType(number, value, t)
	}
	form := uint64(o.Kind)<<8 | uint64(max(number, model.Unsigned))<<2 | uint64(len(o.Parts))<<16
	if o.Kind == model.Symbol {
		form -= uint64(model.Symbol-model.Register) << 8
	}
	if o.Not {
		form |= 1
	}
	if o.Minus {
		form |= 2
	}
	hash = align.Mix(align.Mix(hash, form), value)
	if o.Selector != "" {
		hash = align.Mix(hash, hashText(o.Selector))
	}
	for i := range o.Parts {
		hash = hashOperand(hash, &o.Parts[i], t)
	}
	return hash
}

// other encodes a statement by its words.
func (e *encoder) other(index int, s *model.Statement) align.Line {
	declared := e.declaredIn(index)
	for _, id := range declared {
		e.use(id, true)
	}
	if s.Kind == model.LabelDef {
		return align.Line{Kind: align.Label}
	}
	for _, ref := range e.names.In(index) {
		e.use(ref.Symbol, false)
	}
	var shape digest
	for w := range words(e.names, index, declared) {
		if hash, ok := e.hashWord(s, w); ok {
			shape.add(w.In(e.names.Body.Text), hash)
		}
	}
	line := align.Line{Shape: shape.all, Kin: align.Mix(0, uint64(s.Kind)), Kind: align.Declaration}
	switch {
	case s.Kind == model.Directive:
		line.Kin = hashText(s.Name)
	case s.Kind == model.Parameter && e.byPosition:
		// Only the Head and the other parameters come before it.
		position := uint64(len(e.Lines))
		line.Shape, line.Kin = align.Mix(line.Shape, position), align.Mix(line.Kin, position)
	}
	return line
}

// hashWord is not ok for punctuation that only parts a statement from the next.
func (e *encoder) hashWord(s *model.Statement, w word) (hash uint64, ok bool) {
	text := w.In(e.names.Body.Text)
	switch {
	case w.symbol != scope.None:
		return max(e.roles[w.symbol].outer, ownName), true
	case s.Kind == model.Head && text == s.Name:
		return e.title, true
	case w.End == s.Span.End && (text == "," || text == ";"):
		return 0, false
	}
	return hashWord(text), true
}

// width returns the bits in the register that a name of the code stands for, or 0.
func (e *encoder) width(name int32) int {
	s := &e.names.Symbols[e.symbols[name]]
	if s.Kind != scope.Register || s.Type == nil {
		return 0
	}
	return s.Type.Bits * max(s.Variable.Vector, 1)
}
