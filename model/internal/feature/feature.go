// Package feature finds what a module's directives and declarations need of its
// .version and .target. What instructions need is in package isa.
package feature

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/model/scope"
)

// Use is one use of something that not every module may hold.
type Use struct {
	What string // a directive, type or option as written, or else some words
	isa.Needs
	Line   int
	Column int   // or 0 where Offset gives the place
	Offset int32 // in the body's text
}

const (
	opaqueType      = "a texture, sampler or surface type"
	parameterList   = "a kernel's parameter list"
	paramInFunction = "a `.param` parameter of a device function"
	unsizedParam    = "a parameter of no fixed size"
	largeParams     = "a parameter list above 4352 bytes"
	addressValue    = "an address as an initial value"
	functionValue   = "a function as an initial value"
	kernelValue     = "a kernel as an initial value"
	byteMask        = "a byte mask in an initialiser"
	constantMask    = "a byte mask on a constant"
	sectionLabel    = "a label in a section"
	sectionOffset   = "an offset from a label in a section"
	sectionDistance = "a difference of labels in a section"
	sectionNegative = "a negative number in a section"
	fileStamp       = "a time and size in `.file`"
)

// floors holds the lowest version and the lowest sm_ number of each feature, as
// ptxas enforces them.
var floors = map[string]struct {
	version isa.Version
	sm      int
}{
	".address_size": {203, 10}, "texmode_independent": {105, 10}, "debug": {300, 10},
	".pragma": {200, 10}, ".section": {200, 10}, fileStamp: {302, 10}, ".alias": {603, 30},
	sectionLabel: {700, 10}, sectionOffset: {302, 10}, sectionDistance: {705, 10}, sectionNegative: {705, 10},
	"inlined_at": {700, 10}, "used_bytes_mask": {803, 50}, "enable_smem_spilling": {807, 75}, "frequency": {900, 10},

	".weak": {301, 10}, ".common": {500, 10}, ".managed": {400, 30}, ".unified": {800, 90},
	".f16x2": {402, 53}, ".b128": {803, 70}, opaqueType: {105, 10}, ".ptr": {202, 10},
	addressValue: {201, 10}, functionValue: {201, 20}, kernelValue: {301, 35},
	"generic()": {301, 10}, byteMask: {701, 10}, constantMask: {702, 10},

	parameterList: {104, 10}, paramInFunction: {200, 20}, unsizedParam: {600, 30}, largeParams: {801, 70},
	".maxnreg": {103, 10}, ".maxntid": {103, 10}, ".maxnctapersm": {103, 10},
	".minnctapersm": {200, 10}, ".reqntid": {201, 10}, ".noreturn": {604, 30},
	".abi_preserve": {900, 80}, ".abi_preserve_control": {900, 80},
	".reqnctapercluster": {708, 90}, ".explicitcluster": {708, 90}, ".maxclusterrank": {708, 90},
	".blocksareclusters": {900, 90},
	".language":          {903, 10}, "mma_throughput": {903, 10}, ".minperctamemory": {904, 80},
	".loc_intermediate": {904, 10}, ".nv_intermediate_source_section": {904, 10},
	".callprototype": {201, 20}, ".calltargets": {201, 20}, ".branchtargets": {600, 30},
}

type finder struct {
	table *scope.Table
	here  Use
	uses  []Use
	once  map[string]bool
}

func (f *finder) note(what string) {
	if floor, ok := floors[what]; ok {
		use := f.here
		use.What = strings.Clone(what)
		use.Needs = isa.Needs{Version: floor.version, Targets: isa.TargetsFrom(isa.Target{Number: floor.sm})}
		f.uses = append(f.uses, use)
	}
}

// noteOnce is for debug information, where one feature is used on every line.
func (f *finder) noteOnce(what string) {
	if !f.once[what] {
		f.once[what] = true
		f.note(what)
	}
}

// TopLevel returns the uses outside functions, in file order.
func TopLevel(table *scope.Table) []Use {
	f := finder{table: table, once: map[string]bool{}}
	for _, item := range table.Module.Items {
		f.here = Use{Line: item.Line, Column: item.Column}
		switch {
		case item.Kind == model.SectionItem:
			f.section(item)
		case item.Name == ".target":
			for _, option := range item.Args {
				f.note(option)
			}
		case item.Name == ".file" && len(item.Args) > 2 && !strings.HasPrefix(item.Args[len(item.Args)-1], `"`):
			f.note(fileStamp)
		default:
			f.note(item.Name)
		}
		for _, v := range item.Variables {
			f.variable(v, true)
		}
	}
	return f.uses
}

func (f *finder) section(item *model.Item) {
	f.note(".section")
	body, err := f.table.Module.Body(item.Extent)
	if err != nil {
		return // an outline alone says no more
	}
	for i := range body.Statements {
		s := &body.Statements[i]
		f.here = Use{Line: s.Line, Column: 1}
		if s.Kind == model.LabelDef {
			f.noteOnce(sectionLabel)
		}
		for j := range s.Operands {
			switch o := &s.Operands[j]; {
			case o.HasOffset:
				f.noteOnce(sectionOffset)
			case o.Kind == model.Pair:
				f.noteOnce(sectionDistance)
			case o.Kind == model.Immediate && o.Number == model.Signed && o.Value < 0:
				f.noteOnce(sectionNegative)
			}
		}
	}
}

// InFunction returns the uses in a function's header and body.
func InFunction(function *model.Function, names *scope.Names) []Use {
	f := finder{table: names.Table, once: map[string]bool{}}
	for i := range names.Body.Statements {
		s := &names.Body.Statements[i]
		if s.Kind == model.Instruction || s.Broken {
			continue
		}
		f.here = Use{Line: s.Line, Offset: s.Span.Start}
		switch s.Kind {
		case model.Head:
			f.head(function, s.Span.In(names.Body.Text))
		case model.Directive:
			f.directive(s)
		case model.Declaration:
			for i := range s.Variables() {
				f.variable(&s.Variables()[i], s.Variables()[i].Name != "")
			}
		}
	}
	return f.uses
}

func (f *finder) head(function *model.Function, text string) {
	f.note("." + function.Linkage)
	if strings.Contains(text, ".unified") {
		f.note(".unified")
	}
	if function.Kind == model.Entry && len(function.Params) > 0 {
		f.note(parameterList)
		if layout.Params(f.table.Module, function).Bytes > layout.SmallParamBytes {
			f.note(largeParams)
		}
	}
	f.parameters(&function.Signature, function.Kind, function.Defined)
}

func (f *finder) parameters(signature *model.Signature, kind model.FunctionKind, stored bool) {
	for _, list := range [][]model.Variable{signature.Returns, signature.Params} {
		for i := range list {
			v := &list[i]
			f.variable(v, stored)
			if kind == model.Func && v.Space == "param" {
				f.note(paramInFunction)
			}
			if kind == model.Func && slices.ContainsFunc(v.Dims, func(dim int64) bool { return dim <= 0 }) {
				f.note(unsizedParam)
			}
		}
	}
}

func (f *finder) directive(s *model.Statement) {
	if s.Name == ".loc" {
		// The file, line and column come first.
		if len(s.Operands) > 3 {
			f.noteOnce("inlined_at")
		}
		return
	}
	f.note(s.Name)
	for i := range s.Operands {
		if s.Name == ".pragma" {
			word, _, _ := strings.Cut(s.Operands[i].Name, " ")
			f.note(word)
		}
	}
	if s.Declares != nil && s.Declares.Prototype != nil {
		for _, tuning := range s.Declares.Prototype.Tuning {
			f.note(tuning.Name)
		}
		f.parameters(s.Declares.Prototype, model.Func, false)
	}
}

// variable notes a declaration, which is not stored if it is in a prototype.
func (f *finder) variable(v *model.Variable, stored bool) {
	f.here = Use{Line: v.Line, Column: v.Column}
	f.note("." + v.Linkage)
	// But for .f16x2, ptxas looks only at the type of a stored scalar.
	if v.Vector == 0 && (stored && len(v.Dims) == 0 || v.Type == "f16x2") {
		f.note("." + v.Type)
		if strings.HasSuffix(v.Type, "ref") {
			f.note(opaqueType)
		}
	}
	for _, attribute := range v.Attributes {
		f.note("." + attribute)
	}
	if v.Pointer != nil {
		f.note(".ptr")
	}
	if v.Init != nil {
		// A table of a million addresses is one use.
		found := map[string]bool{}
		f.initializer(v.Init, found)
		for _, what := range []string{addressValue, functionValue, kernelValue, "generic()", byteMask, constantMask} {
			if found[what] {
				f.note(what)
			}
		}
	}
}

func (f *finder) initializer(init *model.Initializer, found map[string]bool) {
	for i := range init.Values {
		if init.Values[i].Kind == model.Field {
			continue
		}
		init.Values[i].Walk(func(o *model.Operand) { found[f.initialValue(o)] = true })
	}
	for i := range init.Lists {
		f.initializer(&init.Lists[i], found)
	}
}

func (f *finder) initialValue(o *model.Operand) string {
	switch callee := f.table.Callee(o.Name); {
	case o.Kind == model.Apply && o.Name != "":
		return "generic()"
	case o.Kind == model.Apply && o.Parts[0].Kind != model.Immediate:
		return byteMask
	case o.Kind == model.Apply:
		return constantMask
	case !o.IsName():
		return ""
	case callee == nil:
		return addressValue
	case callee.Kind == model.Entry:
		return kernelValue
	}
	return functionValue
}
