package check

import (
	"slices"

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
