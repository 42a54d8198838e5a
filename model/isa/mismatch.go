package isa

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// complaint says what an argument should be instead, as the rest of a sentence about it.
func (e *expect) complaint(a *Arg, why mismatch) string {
	switch {
	case e.kind == ArgPair && a.Kind != ArgPair && why != wrongKind:
		return e.parts[0].complaint(a, why)
	case e.kind == ArgPair && len(a.Parts) == 2 && e.parts[0].check(&a.Parts[0]) != fits:
		return e.parts[0].complaint(&a.Parts[0], why)
	case why == wrongSpace:
		return e.spaceComplaint(a)
	case why == wrongBase:
		return "must hold " + e.baseWording() + ", not " + a.base().describe()
	case why == wrongSink && e.Access == Read && e.flags&allowsHoles == 0:
		return "is read, so it cannot hold `_`"
	case why == wrongSink:
		return "needs at least one element that is not `_`"
	case why == wrongKind && e.kind == ArgVector && a.Kind == ArgVector:
		return "has an element that is no plain register"
	case why == wrongWidth && e.kind == ArgVector && a.Kind == ArgVector:
		return fmt.Sprintf("must have %s, and has %d", elements(e.Vector), len(a.Parts))
	case why == mixedElements:
		return "has elements of different types or sizes"
	case why == wrongValue:
		return "must be " + e.valueWording()
	case why == wrongSign && a.Not:
		return "cannot be negated: `!` is only for a predicate that is read"
	case why == wrongSign:
		return "cannot be negated"
	case why == wrongSelector && e.selector != "":
		return "takes the selector " + selectors[e.selector].wording
	case why == wrongSelector:
		return "cannot have the selector " + quote(a.Selector)
	case a.Kind == ArgSpecial && e.Access != Read:
		return "cannot be a special register: those are read-only"
	case a.Special != nil && a.Special.Vector != 0 && e.kind == ArgRegister && e.flags&allowsSpecial != 0:
		return fmt.Sprintf("is a whole vector: pick `%s.x`, `.y` or `.z`", a.Special.Name)
	case a.Kind == ArgSpecial && why == wrongKind && e.kind == ArgRegister && e.Access == Read && e.flags&(onlyConstant|allowsSpecial) == 0:
		return "cannot be a special register: copy it to a register with `mov` first"
	case e.kind == ArgAddress && a.Kind == ArgAddress:
		return "must be " + e.wording()
	}
	return "must be " + e.wording() + ", not " + a.describe()
}

func elements(count int) string {
	if count == 1 {
		return "1 element"
	}
	return fmt.Sprint(count, " elements")
}

// base returns what an address starts with.
func (a *Arg) base() *Arg {
	if len(a.Parts) > 0 {
		return &a.Parts[0]
	}
	return a
}

func (e *expect) spaceComplaint(a *Arg) string {
	if e.Space == Generic && e.onlySpace == 0 {
		return fmt.Sprintf("is a `.%s` variable, so the instruction must name that state space", a.base().Space)
	}
	return fmt.Sprintf("must be in `.%s` memory, but the variable is in `.%s`", cmp.Or(e.onlySpace, e.Space, e.symbolSpace), a.base().Space)
}

func (e *expect) baseWording() string {
	switch e.Space {
	case Texture:
		return "a `.texref` or a 64-bit handle"
	case TensorMemory, Fabric:
		return "a 32-bit integer register"
	case Surface:
		return "a `.surfref` or a 64-bit handle"
	}
	if e.flags&onlyNamed != 0 {
		return "the name of a variable"
	}
	return "an integer register or a variable"
}

func (e *expect) valueWording() string {
	if e.flags&isFraction != 0 {
		return "above 0 and at most 1"
	}
	var values, parts []string
	for _, v := range e.values {
		values = append(values, strconv.FormatInt(v, 10))
	}
	if values != nil {
		parts = append(parts, orList(values))
	}
	if e.flags&isPowerOfTwo != 0 {
		parts = append(parts, "a power of two")
	}
	if e.step != 0 {
		parts = append(parts, fmt.Sprintf("a multiple of %d", e.step))
	}
	if e.high == math.MaxInt64 {
		parts = append(parts, fmt.Sprintf("from %d up", e.low))
	} else if e.high != 0 {
		parts = append(parts, fmt.Sprintf("from %d to %d", e.low, e.high))
	}
	return strings.Join(parts, " ")
}

var kindWordings = [...]string{
	ArgName: "a name", ArgRegister: "a register", ArgSpecial: "a special register", ArgInteger: "an integer constant",
	ArgFloat32: "a floating-point constant", ArgFloat64: "a floating-point constant", ArgVariable: "a variable",
	ArgFunction: "a function", ArgKernel: "a kernel", ArgLabel: "a label",
	ArgTargets: "the label of a list of targets or of a prototype", ArgAddress: "an address in brackets",
	ArgVector: "a vector", ArgPair: "a pair `a|b`", ArgList: "a list in parentheses", ArgSink: "`_`",
}

// wording describes what fits.
func (e *expect) wording() string {
	switch {
	case e.kind == ArgPair && e.parts[1].flags&isOptional != 0:
		return e.parts[0].wording() + ", with or without `|predicate`"
	case e.kind == ArgPair:
		return e.parts[0].wording() + " and a predicate, joined by `|`"
	case e.kind == ArgAddress && e.parts != nil:
		return e.addressWording()
	case e.kind == ArgVector:
		return fmt.Sprintf("a vector of %d × `.%s`", e.Vector, e.registerName())
	case e.kind == ArgTargets:
		return "the label of the directive that declares it"
	case e.kind != ArgRegister:
		return kindWordings[e.kind]
	case e.flags&onlyConstant != 0:
		return kindWordings[ArgInteger]
	}
	text := "a `." + e.registerName() + "` register"
	if e.registers&anyOfSize(128) != 0 && e.Type.Bits < 128 {
		text = "a `." + e.registerName() + "` or wider register"
	}
	switch {
	case e.Access != Read || e.flags&onlyRegister != 0:
	case e.Type.takesConstant(ArgInteger):
		text += " or an integer"
	case e.Type.takesConstant(ArgFloat64):
		text += " or a floating-point constant"
	}
	return text
}

func (e *expect) addressWording() string {
	if len(e.parts) == 1 && e.parts[0].kind == ArgVector {
		return "`[handle, coordinates]`, where the coordinates are " + e.parts[0].wording()
	}
	parts := make([]string, len(e.parts))
	for i := range e.parts {
		parts[i] = e.parts[i].wording()
	}
	return "an address whose base is followed by " + strings.Join(parts, ", then ")
}

// registerName is the type to declare a register with for this operand.
func (e *expect) registerName() string {
	if e.Type.Fundamental {
		return e.Type.Name
	}
	return "b" + strconv.Itoa(e.Type.Bits)
}

func (a *Arg) describe() string {
	switch {
	case a.Kind == ArgSpecial && a.Special != nil:
		return fmt.Sprintf("`%s`, which is `.%s`", a.Special.Name, a.Special.Type.Name)
	case a.Kind == ArgRegister && a.Vector != 0 && a.Selector == "":
		return fmt.Sprintf("a `.v%d .%s` register", a.Vector, a.Type.Name)
	case a.Kind == ArgRegister && a.Type.Name != "":
		return "a `." + a.Type.Name + "` register"
	case a.Kind == ArgVector && len(a.Parts) > 0 && a.Parts[0].Type.Name != "":
		return fmt.Sprintf("a vector of %d × `.%s`", len(a.Parts), a.Parts[0].Type.Name)
	case a.Kind == ArgVector:
		return fmt.Sprintf("a vector of %d", len(a.Parts))
	}
	return kindWordings[min(a.Kind, ArgSink)]
}
