package explain

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/model/scope"
)

// keyword adds a word of a declaration, with what the instruction set says of it.
func (e *Explanation) keyword(word, role string) {
	if word != "" {
		e.Modifiers = append(e.Modifiers, isa.Modifier{Text: "." + word, Role: role, Meaning: isa.Describe("." + word)})
	}
}

// A statement may declare thousands of names.
const maxListed = 16

func explainDeclaration(names *scope.Names, s *model.Statement) *Explanation {
	variables := s.Variables()
	if len(variables) == 0 {
		return &Explanation{Title: "declaration", Summary: "Declares nothing that could be read"}
	}
	v := &variables[0]
	e := &Explanation{Title: v.Name, Summary: "Declares a variable in the ." + v.Space + " space"}
	switch {
	case s.Kind == model.Parameter:
		e.Summary = "A parameter of the function"
	case v.Space == "reg":
		e.Summary = "Declares virtual registers. The assembler decides how many real ones they take"
	}
	e.keyword(v.Linkage, "linkage")
	e.keyword(v.Space, isa.RoleSpace)
	for _, attribute := range v.Attributes {
		e.keyword(attribute, "attribute")
	}
	if v.Space != "reg" && v.ElementSize() > 0 {
		meaning := fmt.Sprintf("its address is a multiple of %d", v.Alignment())
		e.Modifiers = append(e.Modifiers, isa.Modifier{Text: fmt.Sprint(".align ", v.Alignment()), Role: "alignment", Meaning: meaning, Implied: !v.HasAlign})
	}
	if v.Vector > 0 {
		e.Modifiers = append(e.Modifiers, isa.Modifier{Text: fmt.Sprint(".v", v.Vector), Role: "vector", Meaning: fmt.Sprint(v.Vector, " elements")})
	}
	e.keyword(v.Type, "type")
	if v.Pointer != nil {
		e.Modifiers = append(e.Modifiers, isa.Modifier{Text: ".ptr", Role: "pointer", Meaning: pointerMeaning(v.Pointer)})
	}
	for i := range variables[:min(len(variables), maxListed)] {
		if section := variableSection(&variables[i]); len(section.Facts) > 0 {
			e.Details = append(e.Details, section)
		}
	}
	if s.Kind == model.Parameter {
		e.Details = append(e.Details, parameterPlace(names.Table.Module, v)...)
	}
	return e
}

func pointerMeaning(p *model.Pointer) string {
	meaning := "a generic address"
	if p.Space != "" {
		meaning = "points into " + p.Space + " memory"
	}
	if p.Align > 0 {
		meaning += fmt.Sprintf(", at a multiple of %d", p.Align)
	}
	return meaning
}

func variableSection(v *model.Variable) Section {
	s := Section{Title: v.Name}
	if readable := model.Demangle(v.Name); readable != v.Name {
		s.add("in source", "%s", readable)
	}
	if v.HasRange && v.Range > 0 {
		s.add("names", "%s0 to %s%d", v.Name, v.Name, v.Range-1)
	}
	size, sized := v.Size()
	switch {
	case v.Space == "reg":
	case sized:
		s.add("size", "%d bytes", size)
	case v.Space == "shared" && slices.Contains(v.Dims, model.Unsized):
		s.add("size", "dynamic: given at launch")
	case slices.Contains(v.Dims, model.Unsized):
		s.add("size", "not given here")
	}
	switch {
	case v.Init != nil && v.Init.Text != "":
		s.add("text", "%q", v.Init.Text)
	case v.Init != nil && v.Init.Braced:
		s.add("initial", "%d values in braces; any others are zero", v.Init.Count)
	case v.Init == nil && sized && v.Linkage != "extern" && (v.Space == "global" || v.Space == "const"):
		s.add("initial", "zero")
	}
	if strings.HasPrefix(v.Name, "__local_depot") {
		s.add("purpose", "the compiler's stack frame: arrays with a computed index, and values whose address is taken")
	}
	return s
}

// parameterPlace says what the source calls a parameter's type, and where a
// launch must put its value.
func parameterPlace(m *model.Module, v *model.Variable) []Section {
	item := m.ItemAt(v.Line)
	if item == nil || item.Function == nil {
		return nil
	}
	f := item.Function
	i := slices.IndexFunc(f.Params, func(p model.Variable) bool { return p.Name == v.Name })
	if i < 0 {
		return nil
	}
	s := Section{Title: fmt.Sprintf("Parameter %d of %d", i+1, len(f.Params))}
	if types := layout.SourceTypes(f); types != nil {
		s.add("in source", "%s", types[i])
	}
	if params := layout.Params(m, f); f.Kind == model.Entry && !params.Unknown && !params.Slots[i].Opaque {
		s.add("offset", "%d of the launch's %d bytes", params.Slots[i].Offset, params.Bytes)
	}
	if len(s.Facts) == 0 {
		return nil
	}
	return []Section{s}
}

func explainHead(names *scope.Names, s *model.Statement) *Explanation {
	e := &Explanation{Title: s.Name, Summary: "Begins a function"}
	symbol := names.Table.Lookup(s.Name)
	if symbol == nil || symbol.Function() == nil {
		return e
	}
	f := symbol.Function()
	e.Title, e.Summary = f.Names().Plain, "A device function: other code on the GPU calls it"
	if f.Kind == model.Entry {
		e.Summary = "A kernel: a launch runs it once in every thread of a grid"
	}
	e.keyword(f.Linkage, "linkage")
	e.keyword(f.Kind.String(), "kind")
	section := Section{Title: "Function"}
	if f.Names().Full != f.Name {
		section.add("in source", "%s", f.Names().Full)
	}
	describeSignature(&section, &f.Signature)
	if f.Defined {
		section.add("body", "%d instructions, from line %d", f.InstructionCount, f.Line)
	} else {
		section.add("body", "not in this module")
	}
	e.Details = []Section{section}
	return e
}

func describeSignature(s *Section, signature *model.Signature) {
	types := func(variables []model.Variable) string {
		var words []string
		for _, v := range variables {
			if size, ok := v.Size(); ok && len(v.Dims) > 0 {
				words = append(words, fmt.Sprint(size, " bytes"))
			} else {
				words = append(words, v.Type)
			}
		}
		if len(words) == 0 {
			return "nothing"
		}
		return strings.Join(words, ", ")
	}
	s.add("takes", "%s", types(signature.Params))
	if len(signature.Returns) > 0 {
		s.add("returns", "%s", types(signature.Returns))
	}
}
