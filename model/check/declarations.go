package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

var declarationRule = Rule{
	Name:     "declarations",
	Doc:      "the state space, type, vector, array, range, alignment, linkage and name of each variable and parameter",
	topLevel: checkTopDeclarations,
	function: checkBodyDeclarations,
}

// site is where a declaration stands.
type site uint8

const (
	atTop site = iota
	inBody
	kernelParam
	funcParam // the last one
	funcParamBeforeLast
	funcReturn
)

// declaration is one declared name, with what its rules depend on.
type declaration struct {
	*model.Variable
	*pass
	site site
	typ  isa.Type
	// stored is false in a prototype or with no name. ptxas then sets no storage
	// aside, and skips the rules of storage.
	stored bool
}

func (d *declaration) isParameter() bool { return d.site >= kernelParam }
func (d *declaration) isOpaque() bool    { return d.typ.Class == isa.ClassOpaque }
func (d *declaration) isScalar() bool    { return d.Vector == 0 && len(d.Dims) == 0 }

func checkTopDeclarations(p *pass) {
	site := atTop
	if p.module.Version == "" && slices.ContainsFunc(p.module.Functions, func(f *model.Function) bool { return f.Kind == model.Fragment }) {
		// Declarations pasted with a fragment may come from either place.
		site = inBody
	}
	for item := range p.items(model.VariableItem) {
		for _, v := range item.Variables {
			if v.Space == "global" || v.Space == "const" || v.Linkage != "" {
				p.checkVariable(v, atTop, true)
			} else {
				p.checkVariable(v, site, true)
			}
		}
	}
	// A declaration with no name is an item of no other kind.
	for item := range p.items(model.InvalidItem) {
		p.inside(item, func(p *pass) { p.checkDeclarations(atTop) })
	}
}

func checkBodyDeclarations(p *pass) {
	if p.headerIsWhole(p.function) {
		p.checkSignature(&p.function.Signature, p.function.Kind, p.function.Defined)
		p.checkParameterNames(&p.function.Signature, p.function.Kind)
	}
	p.checkDeclarations(inBody)
}

func (p *pass) checkDeclarations(site site) {
	for i := range p.body.Statements {
		s := &p.body.Statements[i]
		switch {
		case s.Declares == nil || s.Broken:
		case s.Declares.Prototype != nil:
			p.checkSignature(s.Declares.Prototype, model.Func, false)
		case s.Kind == model.Declaration:
			for i := range s.Declares.Variables {
				v := &s.Declares.Variables[i]
				p.checkVariable(v, site, v.Name != "")
			}
		}
	}
}

func (p *pass) checkSignature(signature *model.Signature, kind model.FunctionKind, stored bool) {
	for i := range signature.Returns {
		v := &signature.Returns[i]
		if len(signature.Returns) > 1 && v.Space == "param" {
			p.errorf(atVariable(v), "a function with several return values needs `.reg` for them all")
			break
		}
		p.checkVariable(v, funcReturn, stored)
	}
	for i := range signature.Params {
		site := funcParam
		if kind == model.Entry {
			site = kernelParam
		} else if i < len(signature.Params)-1 {
			site = funcParamBeforeLast
		}
		p.checkVariable(&signature.Params[i], site, stored)
	}
}

func (p *pass) checkParameterNames(signature *model.Signature, kind model.FunctionKind) {
	for _, v := range slices.Concat(signature.Returns, signature.Params) {
		if v.Name == "_" && kind == model.Func {
			p.errorf(atVariable(&v), "a function's parameter needs a name: `_` is for `.callprototype`")
		}
	}
}

// declarationFaults each return what is wrong with one aspect, or "". Only the
// first fault is reported, since the others often follow from it.
var declarationFaults = []func(*declaration) string{
	spaceFault, typeFault, vectorFault, shapeFault, storageFault, opaqueFault,
	linkageFault, alignmentFault, attributeFault, nameFault,
}

func (p *pass) checkVariable(v *model.Variable, site site, stored bool) {
	typ, known := isa.LookupType(v.Type)
	if !known {
		p.unknownf(atVariable(v), "unknown type %s%s", quote("."+v.Type), didYouMean("."+v.Type, declarableTypes()))
		return
	}
	d := declaration{v, p, site, typ, stored}
	for _, fault := range declarationFaults {
		if message := fault(&d); message != "" {
			p.report(atVariable(v), model.Error, message)
			return
		}
	}
}

func declarableType(name string) (isa.Type, bool) {
	t, _ := isa.LookupType(name)
	return t, t.Fundamental
}

func declarableTypes() []string {
	var names []string
	for _, name := range isa.TypeNames() {
		if _, ok := declarableType(name); ok {
			names = append(names, "."+name)
		}
	}
	return names
}

func extension(what string) string {
	return what + " is an extension of GPGPU-Sim, which ptxas does not take"
}

func spaceFault(d *declaration) string {
	space, _, qualified := strings.Cut(d.Space, "::")
	switch {
	case qualified:
		return fmt.Sprintf("%s is for instructions: declare with `.%s`", quote("."+d.Space), space)
	case space == "sstarr":
		return extension("`.sstarr`")
	case space == "sreg":
		return "special registers are predefined, and `.sreg` cannot be declared"
	case d.site == kernelParam && space != "param":
		return fmt.Sprintf("a kernel's parameter is in `.param`, not `.%s`", space)
	case d.isParameter() && space != "param" && space != "reg":
		return fmt.Sprintf("a function's parameter is in `.param` or `.reg`, not `.%s`", space)
	case space == "tex" && !d.before(105):
		return "`.tex` was removed in PTX 1.5: use `.global .texref`"
	case space == "tex" && (d.site != atTop || !d.isScalar() || d.Type != "u32" && d.Type != "u64"):
		return "a `.tex` variable is a single `.u32` or `.u64` outside functions"
	case d.site == atTop && d.stored && (space == "param" || (space == "reg" || space == "local") && !d.before(300)):
		return fmt.Sprintf("a `.%s` variable belongs inside a function", space)
	case d.site == inBody && space == "param" && d.before(200) && (!d.before(104) || d.function.Kind != model.Entry):
		return "`.param` in a body needs `.version 2.0` or later"
	}
	return ""
}

func typeFault(d *declaration) string {
	switch {
	case d.typ.Extension:
		return extension("`." + d.Type + "`")
	case !d.typ.Fundamental:
		bits := 8
		for bits < min(d.typ.Bits, 128) {
			bits *= 2
		}
		return fmt.Sprintf("`.%s` is a type of instructions only: declare the variable as `.b%d`", d.Type, bits)
	case d.Type == "pred" && !d.isScalar():
		return "a predicate cannot be a vector or an array"
	}
	return ""
}

func vectorFault(d *declaration) string {
	switch {
	case d.Vector == 0:
		return ""
	case d.Vector == 8:
		return extension("a `.v8` variable")
	case d.Vector != 2 && d.Vector != 4:
		return fmt.Sprintf("a vector is `.v2` or `.v4`, not `.v%d`", d.Vector)
	case d.isOpaque():
		return fmt.Sprintf("`.%s` cannot be a vector", d.Type)
	case d.Vector*d.typ.Bits > 128:
		return fmt.Sprintf("a vector holds at most 128 bits, and `.v%d .%s` has %d", d.Vector, d.Type, d.Vector*d.typ.Bits)
	}
	return ""
}

func shapeFault(d *declaration) string {
	switch {
	case d.HasRange && d.isParameter():
		return "a parameter cannot be a range such as `name<2>`"
	case d.HasRange && (len(d.Dims) > 0 || d.Init != nil):
		return "a range such as `name<2>` cannot be an array or have an initial value"
	case d.Range > math.MaxUint32:
		return "the size of a range must fit in 32 bits"
	case d.Init != nil && d.isParameter():
		return "a parameter cannot have an initial value"
	case len(d.Dims) == 0:
		return ""
	case len(d.Dims) > 1 && d.isParameter():
		return "a parameter's array has one dimension"
	case slices.Min(d.Dims[min(1, len(d.Dims)-1):]) <= 0 && len(d.Dims) > 1:
		return "only an array's first dimension may be left open"
	case d.Dims[0] > 0 || d.site == funcParam && d.Space == "param" || d.Linkage == "extern" || d.Init != nil:
		return ""
	case d.isParameter():
		return "only the last parameter of a device function, in `.param`, may be an array of no fixed size"
	case d.Space == "shared":
		return "the array " + quote(d.Name) + " needs a size; dynamic shared memory is `.extern .shared`, outside functions"
	}
	return "the array " + quote(d.Name) + " needs a size, unless it is `.extern` or has an initial value"
}

func storageFault(d *declaration) string {
	switch {
	case !d.stored:
		return ""
	case d.Type == "pred" && d.Space != "reg":
		return "a predicate must be in `.reg`"
	case d.Space == "reg" && len(d.Dims) > 0:
		return "a register cannot be an array: use a range such as `%r<4>`, or `.local`"
	case d.Space == "param" && len(d.Dims) == 0 && (d.Vector > 0 || d.Type == "f16x2"):
		return fmt.Sprintf("a vector in `.param` must be an array, such as `.align %d .b8 name[%[1]d]`", d.ElementSize())
	case d.Space == "param" && d.site != kernelParam && d.Align > 128:
		return "a device function's parameter is aligned to at most 128 bytes"
	}
	return ""
}

func opaqueFault(d *declaration) string {
	switch {
	case !d.isOpaque():
		return ""
	case d.site != inBody && (!d.stored || len(d.Dims) > 0):
		return "" // ptxas does not look at the type of an element
	case d.site != kernelParam && (d.site != atTop || d.Space != "global"):
		return fmt.Sprintf("a `.%s` is a kernel's parameter, or `.global` outside functions", d.Type)
	case d.Type == "samplerref" && !d.independent && d.version != 0:
		return "a `.samplerref` needs `texmode_independent` in `.target`"
	}
	return ""
}

func linkageFault(d *declaration) string {
	switch {
	case d.Linkage != "" && d.site != atTop:
		return fmt.Sprintf("`.%s` is for declarations outside functions", d.Linkage)
	case d.Linkage == "common" && d.stored && (d.Space != "global" || d.isOpaque() && d.isScalar()):
		return "`.common` is for data in `.global`"
	}
	return ""
}

func alignmentFault(d *declaration) string {
	illegal := func(align int64) bool { return align&(align-1) != 0 || align > math.MaxUint32 }
	if d.HasAlign && (d.Align == 0 || illegal(d.Align)) || d.Pointer != nil && illegal(d.Pointer.Align) {
		return "an alignment is a power of two, from 1 to 2147483648"
	}
	return ""
}

var pointerSpaces = []string{"", "global", "shared", "local", "const", "texref", "samplerref", "surfref"}

func attributeFault(d *declaration) string {
	for _, attribute := range d.Attributes {
		if attribute != "managed" && attribute != "unified" {
			return fmt.Sprintf("an attribute is `.managed` or `.unified`, not %s", quote("."+attribute))
		}
		if d.Space != "global" && d.stored {
			return fmt.Sprintf("`.%s` is for variables in `.global`", attribute)
		}
	}
	switch {
	case d.Pointer == nil:
		return ""
	case !d.isParameter() || d.site != kernelParam && d.Name != "_":
		return "only a kernel's parameter takes `.ptr` or `.align` after its type"
	case !slices.Contains(pointerSpaces, d.Pointer.Space):
		return fmt.Sprintf("`.ptr` points to `.global`, `.shared`, `.local` or `.const`, not %s", quote("."+d.Pointer.Space))
	}
	return ""
}

func nameFault(d *declaration) string {
	if d.Name == "_" && d.isParameter() {
		return ""
	}
	return reservedName(d.Name, d.site == atTop && !d.HasRange)
}

// reservedName says why name cannot be declared, or returns "".
func reservedName(name string, topLevel bool) string {
	switch name {
	case "_", "%", "$":
		return fmt.Sprintf("`%s` alone is no name: a letter or digit must follow it", name)
	case "WARP_SZ", "function_name", "inlined_at":
		return fmt.Sprintf("`%s` is a reserved word", name)
	}
	if !topLevel {
		return ""
	}
	if _, special := isa.LookupSpecial(name); special {
		return fmt.Sprintf("`%s` is a special register", name)
	}
	return ""
}
