package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Operand is one operand of an instruction, or one argument of a directive.
type Operand struct {
	Span model.Span // in the body's text
	// Kind is "register", "special", "immediate", "symbol", "label", "address",
	// "vector", "pair", "list" or "sink".
	Kind string
	Role string // "unknown" where the instruction has no such operand
	// Access is Read for an address, whose registers are. It is left out beside a Meaning
	// that tells of the memory, so that no store is said to read.
	Access  isa.Access
	Memory  isa.Access // what happens to the memory at an address or descriptor
	Meaning string     // what the text does not show, if anything; a [Decoder] leaves it empty
}

// Decoder finds the kind, role and access of operands without allocating. The
// zero Decoder is ready to use, by one goroutine at a time.
type Decoder struct {
	args     scope.Args
	operands []Operand
	// unconventional holds what would be wrong with the last instruction if its
	// undeclared registers had the types that their names suggest.
	unconventional []isa.Problem
}

// Operands describes the operands of the instruction at an index of the body
// that names resolves. The result is valid until the next call.
func (d *Decoder) Operands(names *scope.Names, index int) []Operand {
	binding := d.bind(names, index)
	return d.describe(names, index, &binding)
}

func (d *Decoder) bind(names *scope.Names, index int) isa.Binding {
	s := &names.Body.Statements[index]
	d.unconventional = nil
	if isBare(names.Body, s) {
		return s.Op.Bare()
	}
	args := d.args.Of(names, index)
	guessed := guessDeclarations(s.Operands, args, false)
	binding := s.Op.Bind(args)
	if !guessed || len(binding.Problems) == 0 {
		return binding
	}
	d.unconventional = binding.Problems
	return s.Op.Bind(d.args.Of(names, index))
}

func (d *Decoder) describe(names *scope.Names, index int, binding *isa.Binding) []Operand {
	s := &names.Body.Statements[index]
	d.operands = d.operands[:0]
	for i := range s.Operands {
		o := &s.Operands[i]
		expected := isa.Operand{Role: isa.RoleUnknown, Access: isa.Read}
		if i < len(binding.Operands) {
			expected = binding.Operands[i]
		}
		kind := kindOf(names, index, o)
		if kind == "" {
			kind = undeclaredKind(s, i, &expected)
		}
		d.operands = append(d.operands, Operand{
			Span: o.Span, Kind: kind, Role: expected.Role, Access: expected.Access,
			Memory: expected.Memory,
		})
	}
	return d.operands
}

var kindsByForm = [...]string{
	model.Immediate: "immediate", model.Address: "address", model.Vector: "vector", model.Pair: "pair",
	model.List: "list", model.Sink: "sink", model.Apply: "symbol", model.Field: "symbol",
	model.String: "immediate", model.NameRange: "label",
}

// kindOf returns "" for a name that neither a declaration nor a "%" gives away.
func kindOf(names *scope.Names, index int, o *model.Operand) string {
	if kind := kindsByForm[o.Kind]; kind != "" {
		return kind
	}
	switch symbol := names.Symbol(index, o); {
	case symbol == nil:
		return ""
	case symbol.IsRegister():
		return "register"
	case symbol.Kind == scope.Undeclared:
		return ""
	case symbol.Kind == scope.Special:
		return "special"
	case symbol.Kind >= scope.Label:
		return "label"
	}
	return "symbol"
}

// undeclaredKind tells what operand i must be from its place in the instruction.
func undeclaredKind(s *model.Statement, i int, expected *isa.Operand) string {
	last := i == len(s.Operands)-1
	switch {
	case last && s.Op.Effects&isa.Branch != 0,
		last && s.Op.Effects&isa.Call != 0 && i > 0 && (i > 1 || s.Operands[0].Kind != model.List):
		return "label"
	case expected.Access&isa.Write != 0, s.Operands[i].Selector != "":
		return "register"
	case expected.Type.Bits > 0 && s.Operands[0].Kind == model.Symbol:
		// Where the result has a plain name, as in "add.s32 d, a, b", so have the sources.
		return "register"
	}
	return "symbol"
}

// vectorMeaning says what the registers in braces hold, or "" for any other operand.
func (in *instruction) vectorMeaning(i int) string {
	o, expected, s := &in.Operands[i], in.expected(i), &in.Op.Semantics
	n := len(o.Parts)
	matrix, isFragment := strings.CutSuffix(expected.Role, " fragment")
	switch {
	case o.Kind != model.Vector || expected.Type.Name == "" || n == 0:
		return ""
	case s.Op == isa.OpMov && s.Vector == 1 && n > 1:
		return fmt.Sprintf("%d × b%d, the lowest bits first", n, s.Type.Bits/n)
	case isFragment && in.elementType(matrix).Bits < 32:
		return fmt.Sprintf("%d × b32, packed with %s", n, in.elementType(matrix).Name)
	case isFragment:
		return fmt.Sprintf("%d × %s", n, in.elementType(matrix).Name)
	case (s.Op == isa.OpWmmaLoad || s.Op == isa.OpWmmaStore) && s.Type.Bits < 32:
		return fmt.Sprintf("%d × b32, packed with %s", n, s.Type.Name)
	case !slices.ContainsFunc(o.Parts, func(part model.Operand) bool { return part.Kind == model.Sink }):
		return fmt.Sprintf("%d × %s", n, expected.Type.Name)
	case expected.Access == isa.Read:
		return fmt.Sprintf("%d × %s; the memory stays as it is where a _ stands", n, expected.Type.Name)
	}
	return fmt.Sprintf("%d × %s; each _ is thrown away", n, expected.Type.Name)
}

func operandMeaning(names *scope.Names, index int, o *model.Operand, expected isa.Operand) string {
	switch o.Kind {
	case model.Immediate:
		return constantMeaning(names.Body, o, expected.Type)
	case model.Sink:
		return "thrown away"
	case model.Address:
		if expected.TensorMap {
			return tensorMapMeaning(names, index, o, expected)
		}
		return addressMeaning(expected)
	}
	if expected.Memory != 0 && expected.Space == 0 {
		return "locates a matrix in shared memory, which is read"
	}
	switch symbol := names.Symbol(index, o); {
	case symbol == nil || symbol.IsRegister() || symbol.Kind == scope.Undeclared:
		return ""
	case symbol.Kind == scope.Special:
		if special, ok := isa.LookupSpecial(o.Name + o.Selector); ok {
			return special.Meaning
		}
		return ""
	case symbol.Function() != nil && symbol.Function().Names().Full != symbol.Name:
		return symbol.Function().Names().Short
	case symbol.Variable != nil:
		return fmt.Sprintf("the address of a .%s variable, declared on line %d", symbol.Variable.Space, symbol.Line)
	default:
		return fmt.Sprintf("%s on line %d", symbol.Kind, symbol.Line)
	}
}

// constantMeaning gives a constant in the form that its text hides.
func constantMeaning(body *model.Body, o *model.Operand, t isa.Type) string {
	value, isFloat := o.Float()
	switch {
	case o.Number == model.Float32 && t.Name == "f64":
		bits := uint64(uint32(o.Value))
		return fmt.Sprintf("not %s: ptxas does not widen a 0f constant, so the bits are 0x%016X, which is %.2g",
			Number(body, o), bits, math.Float64frombits(bits))
	case o.Number == model.Float64 && t.Name == "f32" && Number(body, o) != "" && float64(float32(value)) != value:
		return Number(body, o) + ", rounded to f32"
	case isFloat:
		return Number(body, o)
	}
	text, decimal := body.Flat(o.Span), strconv.FormatInt(o.Value, 10)
	if o.Number == model.Unsigned {
		decimal = strconv.FormatUint(uint64(o.Value), 10)
	}
	hex, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 64)
	switch isHex := err == nil && text != decimal && hex == uint64(o.Value); {
	case text == decimal && t.Class == isa.ClassBits && t.Bits <= 64 && uint64(o.Value) > 9:
		return fmt.Sprintf("%#x", uint64(o.Value)&(math.MaxUint64>>(64-t.Bits)))
	case text == decimal, isHex && (t.Class == isa.ClassBits || hex <= 9):
		return ""
	}
	return decimal
}

// Number returns the value of a constant that is written as a float's bits, in
// the fewest digits that tell it from its neighbours: "0.5" for 0f3F000000. For
// any other operand it returns "".
func Number(body *model.Body, o *model.Operand) string {
	value, ok := o.Float()
	text := strings.TrimLeft(o.Span.In(body.Text), "+-")
	if !ok || len(text) < 2 || text[0] != '0' || !strings.ContainsAny(text[1:2], "fFdD") {
		return ""
	}
	bits := 64
	if o.Number == model.Float32 {
		bits = 32
	}
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "NaN"
	case math.IsInf(value, 1):
		return "inf"
	case math.IsInf(value, -1):
		return "-inf"
	case size != 0 && (size < 1e-4 || size >= 1e9):
		return strconv.FormatFloat(value, 'e', -1, bits)
	case value == math.Trunc(value):
		return strconv.FormatFloat(value, 'f', 1, bits)
	}
	return strconv.FormatFloat(value, 'f', -1, bits)
}

// Brief returns an operand's text on one line, with a run of consecutive
// registers in braces cut down to its ends, as in "{%f1…%f64}", and any other
// long vector to its start.
func Brief(body *model.Body, o *model.Operand) string {
	const longest = 8
	switch n := len(o.Parts); {
	case o.Kind != model.Vector || n < 3:
	case isRun(o.Parts, 1) || isRun(o.Parts, -1):
		return "{" + o.Parts[0].Name + "…" + o.Parts[n-1].Name + "}"
	case n > longest:
		return fmt.Sprintf("{%s, %s and %d more}", body.Flat(o.Parts[0].Span), body.Flat(o.Parts[1].Span), n-2)
	}
	return body.Flat(o.Span)
}

func isRun(registers []model.Operand, step int) bool {
	first := registers[0].Name
	stem := stemOf(first)
	start, _ := strconv.Atoi(first[len(stem):])
	for i, register := range registers {
		if register.Name != stem+strconv.Itoa(start+i*step) || register.Selector != "" {
			return false
		}
	}
	return true
}
