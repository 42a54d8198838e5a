package check

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

var initializerRule = Rule{
	Name:     "initialisers",
	Doc:      "the shape and type of initial values, and the addresses in them",
	topLevel: checkTopInitializers,
	function: checkBodyInitializers,
}

// initializer checks the initial value of one variable.
type initializer struct {
	*model.Variable
	typ isa.Type
	// earlier returns the symbol of a name, if an earlier statement declared it.
	earlier func(*model.Operand) *scope.Symbol
}

func checkTopInitializers(p *pass) {
	for item := range p.items(model.VariableItem) {
		earlier := func(o *model.Operand) *scope.Symbol {
			if first := p.table.FirstDeclaration(o.Name); first == nil || first.Offset >= item.Offset {
				return nil
			}
			return p.table.Lookup(o.Name)
		}
		for _, v := range item.Variables {
			p.checkInitializer(v, earlier)
		}
	}
}

func checkBodyInitializers(p *pass) {
	statement := 0
	earlier := func(o *model.Operand) *scope.Symbol {
		if s := p.names.Symbol(statement, o); s != nil && s.Kind != scope.Undeclared && int(s.Statement) < statement {
			return s
		}
		return nil
	}
	for i, s := range p.statements(model.Declaration) {
		statement = i
		for i := range s.Variables() {
			p.checkInitializer(&s.Variables()[i], earlier)
		}
	}
}

func (p *pass) checkInitializer(v *model.Variable, earlier func(*model.Operand) *scope.Symbol) {
	if v.Init == nil || v.HasRange {
		return
	}
	switch typ, declarable := declarableType(v.Type); {
	case v.Space != "global" && v.Space != "const":
		p.errorf(atVariable(v), "only `.global` and `.const` variables take an initial value, and this one is %s", quote("."+v.Space))
	case v.Linkage == "extern":
		p.errorf(atVariable(v), "an `.extern` variable gets its initial value where it is defined")
	case !declarable:
	case len(v.Dims) > 0 && v.Dims[0] <= 0 && v.Init.Count == 0:
		p.errorf(atVariable(v), "an array of no fixed size needs at least one initial value")
	default:
		in := initializer{v, typ, earlier}
		if fault := in.shapeFault(v.Init, v.Dims); fault != "" {
			p.errorf(atVariable(v), "in the initial value of %s, %s", quote(v.Name), fault)
		}
	}
}

func (in *initializer) shapeFault(init *model.Initializer, dims []int64) string {
	opaque, packed := in.typ.Class == isa.ClassOpaque, in.typ.Lanes > 1
	compound := in.Vector > 0 || opaque || packed
	switch {
	case !init.Braced && (len(dims) > 0 || compound):
		return "an array, a vector, a packed pair or a texture takes a list in braces"
	case len(dims) > 0 && dims[0] > 0 && int64(init.Count) > dims[0]:
		return fmt.Sprintf("a list has %d elements where the array has %d", init.Count, dims[0])
	case len(dims) > 1 || len(dims) == 1 && compound:
		if len(init.Lists) < init.Count {
			return "each row of an array, and each vector, takes braces of its own"
		}
		return firstFault(init.Lists, func(row *model.Initializer) string { return in.shapeFault(row, dims[1:]) })
	case packed && in.Vector > 0 && (len(init.Lists) != in.Vector || init.Count != in.Vector):
		return fmt.Sprintf("a `.v%d` vector needs %[1]d pairs in braces", in.Vector)
	case packed:
		return "" // ptxas does not look inside a pair
	case len(init.Lists) > 0 || init.Braced && len(dims) == 0 && !compound:
		return "a single value takes no braces"
	case opaque:
		return firstFault(init.Values, in.fieldFault)
	case in.Vector > 0 && init.Count != in.Vector:
		return fmt.Sprintf("a `.v%d` vector needs %[1]d values, not %d", in.Vector, init.Count)
	}
	return firstFault(init.Values, in.valueFault)
}

func firstFault[T any](list []T, fault func(*T) string) string {
	for i := range list {
		if message := fault(&list[i]); message != "" {
			return message
		}
	}
	return ""
}

func isConstant(o *model.Operand) bool { return o.Kind == model.Immediate || o.Name == "WARP_SZ" }

func (in *initializer) valueFault(o *model.Operand) string {
	if in.Type == "f16" {
		return "`.f16` takes no value: declare it `.b16` and give the bits"
	}
	masked := o.Kind == model.Apply && o.Name == ""
	if masked {
		mask := uint64(o.Value)
		if shift := bits.TrailingZeros64(mask); shift%8 != 0 || mask>>shift != 0xFF {
			return fmt.Sprintf("the mask %#x must pick one whole byte, as 0xFF00 does", mask)
		}
		o = &o.Parts[0]
	}
	_, isFloat := o.Float()
	switch {
	case isFloat && masked:
		return "a mask applies to an integer or an address"
	case isConstant(o):
		return constantFault(in.typ, isFloat)
	case in.Type != "u32" && in.Type != "u64" && (in.Type != "u8" || !masked) && o.Kind != model.Field:
		return fmt.Sprintf("an address needs `.u32` or `.u64` (or `.u8` under a mask), not `.%s`", in.Type)
	}
	return in.addressFault(o)
}

func constantFault(t isa.Type, isFloat bool) string {
	switch {
	case t.Class == isa.ClassBits || isFloat == (t.Class == isa.ClassFloat):
		return ""
	case isFloat:
		return fmt.Sprintf("`.%s` needs an integer, not a floating-point number", t.Name)
	}
	return fmt.Sprintf("`.%s` needs a floating-point number such as `1.0`, not an integer", t.Name)
}

func (in *initializer) addressFault(o *model.Operand) string {
	generic := o.Kind == model.Apply && o.Name == "generic"
	if generic {
		o = &o.Parts[0]
	}
	if o.Kind != model.Symbol && o.Kind != model.Register || o.Selector != "" || o.Not || o.Minus {
		return "a value is a constant, `name`, `name+offset` or `generic(name)`"
	}
	switch s := in.earlier(o); {
	case s == nil:
		return quote(o.Name) + " must be declared by an earlier statement"
	case s.Kind == scope.Function && (generic || o.HasOffset):
		return "a function's address takes no offset and no `generic()`"
	case s.Kind != scope.Function && (s.Variable == nil || s.Variable.Space != "global" && s.Variable.Space != "const"):
		return quote(o.Name) + " has no fixed address: only functions and `.global` or `.const` variables do"
	}
	return ""
}

var (
	imageFields   = "width height depth channel_data_type channel_order array_size "
	samplerFields = "filter_mode addr_mode_0 addr_mode_1 addr_mode_2 "
	opaqueFields  = map[string][]string{
		"texref":     strings.Fields(imageFields + samplerFields + "normalized_coords num_mipmap_levels num_samples"),
		"surfref":    strings.Fields(imageFields + "memory_layout"),
		"samplerref": strings.Fields(samplerFields + "force_unnormalized_coords"),
	}
	fieldValues = strings.Fields("nearest linear wrap mirror clamp_ogl clamp_to_edge clamp_to_border")
)

func (in *initializer) fieldFault(o *model.Operand) string {
	switch fields := opaqueFields[in.Type]; {
	case o.Kind != model.Field:
		return fmt.Sprintf("a `.%s` takes named fields, as in `{%s = 1}`", in.Type, fields[0])
	case !slices.Contains(fields, o.Name):
		return fmt.Sprintf("a `.%s` has no field %s%s", in.Type, quote(o.Name), didYouMean(o.Name, fields))
	case !isConstant(&o.Parts[0]) && !slices.Contains(fieldValues, o.Parts[0].Name):
		return fmt.Sprintf("%s is no value of a field%s", quote(o.Parts[0].Name), didYouMean(o.Parts[0].Name, fieldValues))
	}
	return ""
}
