package explain

import (
	"fmt"
	"strings"

	"ptxview/model/isa"
)

// floatFormats gives the bits of precision and of exponent of each scalar float.
var floatFormats = map[string]struct{ precision, exponent int }{
	"f64": {53, 11}, "f32": {24, 8}, "tf32": {11, 8}, "f16": {11, 5}, "bf16": {8, 8},
	"e4m3": {4, 4}, "e5m2": {3, 5}, "e2m3": {4, 2}, "e3m2": {3, 3}, "e2m1": {2, 2}, "ue8m0": {1, 8},
}

func (in *instruction) conversion() Section {
	s := Section{Title: "Conversion"}
	to, from := in.Op.Semantics.Type, in.Op.Semantics.Source
	s.Picture = []string{from.Name + " ──▶ " + to.Name}
	op, rounding := &in.Op.Semantics, in.withRole("rounding")
	isFloat := func(t isa.Type) bool { return t.Class == isa.ClassFloat || t.Name == "s2f6x2" }
	switch {
	case !isFloat(from) && !isFloat(to):
		s.add("value", "%s", integerConversion(from, to, op.Is(isa.Saturate)))
	case !isFloat(to):
		s.add("rounding", "%s", rounding.Meaning)
		s.add("range", "clamped to %s", integerRange(to.Bits, to.Class == isa.ClassSigned))
	case op.Rounding >= isa.WholeNearest:
		s.add("rounding", "%s; the result stays a float", rounding.Meaning)
	case isExact(from, to) && in.withRole("scaling").Text == "":
		s.add("rounding", "none: every %s has an exact %s", scalarName(from), scalarName(to))
	case rounding.Text != "":
		s.add("rounding", "%s", rounding.Meaning)
	}
	if isFloat(to) && op.Is(isa.Saturate) {
		s.add("range", "clamped to 0.0…1.0, and NaN becomes 0")
	}
	switch {
	case op.Op == isa.OpCvtPack:
		s.add("packing", "%s goes to bits 0 to %d, and %s above it", in.text(2, "b"), to.Bits-1, in.text(1, "a"))
		if to.Bits < 16 {
			s.add("the rest", "the low %d bits of %s, shifted up", 32-2*to.Bits, in.text(3, "c"))
		}
	case to.Lanes == 2 && from.Lanes == 1:
		s.add("packing", "%s goes to the upper half, and %s to the lower", in.text(1, "a"), in.text(2, "b"))
	case to.Lanes == 2:
		s.add("packing", "the upper value stays the upper one")
	case to.Lanes == 4:
		s.add("packing", "%s fills the result from its upper end", in.text(1, "the vector"))
	}
	return s
}

func scalarName(t isa.Type) string {
	name, _, _ := strings.Cut(t.Name, "x")
	return name
}

// isExact reports whether a float type holds every value of another type.
func isExact(from, to isa.Type) bool {
	target, known := floatFormats[scalarName(to)]
	if source, ok := floatFormats[scalarName(from)]; ok {
		return known && source.precision <= target.precision && source.exponent <= target.exponent
	}
	return known && from.Lanes == 1 && from.Bits <= target.precision
}

func integerConversion(from, to isa.Type, saturate bool) string {
	switch {
	case saturate:
		return "clamped to " + integerRange(to.Bits, to.Class == isa.ClassSigned)
	case to.Bits < from.Bits:
		return fmt.Sprintf("cut to its low %d bits", to.Bits)
	case to.Bits == from.Bits:
		return "the bits stay as they are"
	case from.Class == isa.ClassSigned:
		return "extended with its sign"
	}
	return "extended with zeros"
}
