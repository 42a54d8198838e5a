package explain

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model/isa"
)

// asmWriter builds a CUDA asm statement around one instruction.
type asmWriter struct {
	declarations    []string
	outputs, inputs []string
	names           []string
	// CUDA has no constraint for a predicate or a byte. Those are registers of the
	// statement's own, set before the instruction or read after it.
	before, after []string
	impossible    bool
}

// inlineAsm returns the declarations and the asm statement for a form, line by
// line, or nil if it needs what C++ cannot give, such as a label.
func inlineAsm(op *isa.Mnemonic, wants []isa.Want) []string {
	var w asmWriter
	var operands []string
	for _, want := range required(wants) {
		operands = append(operands, w.operand(&want, w.newName(want.Role)))
	}
	// A parameter has no address that a register could hold, and generic addresses have 64 bits.
	convertsAddress := op.Semantics.Op == isa.OpToGeneric || op.Semantics.Op == isa.OpFromGeneric
	if w.impossible || (op.Reads|op.Writes)&isa.Param != 0 || convertsAddress && op.Semantics.Type.Bits == 32 {
		return nil
	}
	// The manual has .v8 only for 32 bits, and ptxas, which takes less, can crash on it.
	if op.Name == "ld.global.nc" && op.Semantics.Vector == 8 && op.Semantics.Type.Bits < 32 {
		return nil
	}
	instruction := strings.TrimSpace(op.Text+" "+strings.Join(operands, ", ")) + ";"
	return slices.Concat(w.declarations, w.statement(op, instruction))
}

func (w *asmWriter) statement(op *isa.Mnemonic, instruction string) []string {
	const hasEffects = isa.SideEffect | isa.Collective | isa.ReadsCarry | isa.WritesCarry
	touchesMemory := op.Reads|op.Writes != 0 || op.Effects&(isa.Barrier|isa.Fence|isa.Async) != 0 ||
		op.Semantics.Op == isa.OpGridDependency
	start := "asm("
	if touchesMemory || op.Effects&hasEffects != 0 {
		start = "asm volatile("
	}
	statements := slices.Concat(w.before, []string{instruction}, w.after)
	if len(statements) > 1 {
		statements = slices.Concat([]string{"{"}, statements, []string{"}"})
	}
	var lines []string
	for _, text := range statements {
		for _, piece := range wrapList(w.numbered(text)) {
			lines = append(lines, `"`+piece+`"`)
		}
	}
	lists := []string{strings.Join(w.outputs, ", "), strings.Join(w.inputs, ", ")}
	if touchesMemory {
		lists = append(lists, `"memory"`)
	}
	for len(lists) > 0 && lists[len(lists)-1] == "" {
		lists = lists[:len(lists)-1]
	}
	for _, list := range lists {
		for i, piece := range wrapList(list) {
			lines = append(lines, strings.TrimRight([]string{": ", "  "}[min(i, 1)]+piece, " "))
		}
	}
	for i := range lines {
		lines[i] = start + lines[i]
		start = "    "
	}
	lines[len(lines)-1] += ");"
	return lines
}

// numbered replaces the marks of the operands by their numbers, which are known
// only at the end, since outputs count first.
func (w *asmWriter) numbered(text string) string {
	var pairs []string
	for i := range w.outputs {
		pairs = append(pairs, outputMark(i), fmt.Sprint("%", i))
	}
	for i := range w.inputs {
		pairs = append(pairs, inputMark(i), fmt.Sprint("%", len(w.outputs)+i))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func outputMark(i int) string { return fmt.Sprintf("<output %d>", i) }
func inputMark(i int) string  { return fmt.Sprintf("<input %d>", i) }

// wrapList cuts a long text after its commas. The pieces join to the text again.
func wrapList(text string) []string {
	const width = 72
	pieces := []string{""}
	for item := range strings.SplitAfterSeq(text, ", ") {
		if last := pieces[len(pieces)-1]; last != "" && len(last)+len(item) > width {
			pieces = append(pieces, "")
		}
		pieces[len(pieces)-1] += item
	}
	return pieces
}

func (w *asmWriter) newName(role string) string {
	name := nameFor(role, w.names)
	w.names = append(w.names, name)
	return name
}

// operand declares the variables for an operand, and returns its text in the instruction.
func (w *asmWriter) operand(want *isa.Want, name string) string {
	switch want.Kind {
	case isa.ArgSink:
		return "_"
	case isa.ArgPair:
		first := w.operand(&want.Parts[0], name)
		if want.Parts[1].Optional {
			return first
		}
		return first + "|" + w.operand(&want.Parts[1], w.newName("flag"))
	case isa.ArgAddress:
		return w.address(want, name)
	case isa.ArgVector:
		w.declare("%s %s[%d];", cType(want), name, want.Vector)
		elements := make([]string, want.Vector)
		for i := range elements {
			elements[i] = w.value(want, fmt.Sprintf("%s[%d]", name, i))
		}
		return "{" + strings.Join(elements, ", ") + "}"
	case isa.ArgRegister:
		if want.Constant {
			w.declare("constexpr %s %s = %d;", constantType(want.Example), name, want.Example)
			return w.bind(isa.Read, "n", name)
		}
		w.declare("%s %s;", cType(want), name)
		return w.value(want, name)
	}
	w.impossible = true
	return ""
}

func constantType(value int64) string {
	if value != int64(int32(value)) {
		return "long long"
	}
	return "int"
}

func (w *asmWriter) address(want *isa.Want, name string) string {
	constraint := "r"
	switch {
	case want.TensorMap:
		w.declare("const void *%s; // a CUtensorMap", name)
		constraint = "l"
	case want.Space == isa.Shared:
		w.declare("unsigned %s; // from __cvta_generic_to_shared", name)
	case want.Space&(isa.TensorMemory|isa.Fabric) != 0:
		w.declare("unsigned %s;", name)
	case want.Space&(isa.Local|isa.Const) != 0:
		space := map[isa.Space]string{isa.Local: "local", isa.Const: "constant"}[want.Space]
		w.declare("unsigned long long %s; // from __cvta_generic_to_%s", name, space)
		constraint = "l"
	case want.Space&(isa.Texture|isa.Surface) != 0:
		w.declare("unsigned long long %s; // a texture or surface object", name)
		constraint = "l"
	default:
		w.declare("void *%s;", name)
		constraint = "l"
	}
	w.impossible = w.impossible || want.Named
	parts := []string{w.bind(isa.Read, constraint, name)}
	for i := range want.Parts {
		role := "field"
		if i == len(want.Parts)-1 && want.Parts[i].Kind == isa.ArgVector {
			role = "coordinates"
		} else if want.Space == isa.Fabric && !want.TensorMap {
			role = "offset"
		}
		parts = append(parts, w.operand(&want.Parts[i], w.newName(role)))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (w *asmWriter) declare(format string, args ...any) {
	w.declarations = append(w.declarations, fmt.Sprintf(format, args...))
}

// value binds one C++ value, and returns the register that stands for it.
func (w *asmWriter) value(want *isa.Want, variable string) string {
	_, constraint := register(want)
	if want.Bits > 8 {
		return w.bind(want.Access, constraint, variable)
	}
	own := fmt.Sprint("t", len(w.outputs)+len(w.inputs))
	declaration, set, get := ".reg .b8 %s;", "cvt.u8.u16 %s, %s;", "cvt.u16.u8 %s, %s;"
	if want.Type.Class == isa.ClassPredicate {
		declaration, set, get = ".reg .pred %s;", "setp.ne.u32 %s, %s, 0;", "selp.u32 %s, 1, 0, %s;"
	}
	w.before = append(w.before, fmt.Sprintf(declaration, own))
	bound := w.bind(want.Access, constraint, variable)
	if want.Access == isa.Read {
		w.before = append(w.before, fmt.Sprintf(set, own, bound))
	} else {
		w.after = append(w.after, fmt.Sprintf(get, bound, own))
	}
	return own
}

func (w *asmWriter) bind(access isa.Access, constraint, variable string) string {
	if access == isa.Read {
		w.inputs = append(w.inputs, fmt.Sprintf(`"%s"(%s)`, constraint, variable))
		return inputMark(len(w.inputs) - 1)
	}
	sign := "="
	if access == isa.ReadWrite {
		sign = "+"
	}
	w.outputs = append(w.outputs, fmt.Sprintf(`"%s%s"(%s)`, sign, constraint, variable))
	return outputMark(len(w.outputs) - 1)
}

func cType(want *isa.Want) string {
	name, _ := register(want)
	return name
}

// register returns the C++ type and the constraint for a value.
func register(want *isa.Want) (name, constraint string) {
	switch {
	case want.Type.Name == "f32":
		return "float", "f"
	case want.Type.Name == "f64":
		return "double", "d"
	case want.Type.Class == isa.ClassPredicate:
		return "unsigned", "r"
	}
	name, constraint = "int", "r"
	switch want.Bits {
	case 8, 16:
		name, constraint = "short", "h"
	case 64:
		name, constraint = "long long", "l"
	case 128:
		name, constraint = "__int128", "q"
	}
	if want.Type.Class != isa.ClassSigned || want.Type.Lanes > 1 {
		name = strings.TrimSuffix("unsigned "+name, " int")
	}
	return name, constraint
}
