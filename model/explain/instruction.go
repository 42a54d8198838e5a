package explain

import (
	"cmp"
	"slices"

	"ptxview/model"
	"ptxview/model/internal/blame"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// instruction is one instruction with all that its detail sections draw on.
type instruction struct {
	*model.Statement
	body    *model.Body
	binding isa.Binding
}

func explainInstruction(names *scope.Names, index int) *Explanation {
	var decoder Decoder
	s := &names.Body.Statements[index]
	if isBare(names.Body, s) && !s.Broken {
		if e := partial(s.Op); e != nil {
			return e
		}
	}
	in := &instruction{s, names.Body, decoder.bind(names, index)}
	e := &Explanation{Title: s.Op.Name, Summary: s.Op.Summary, Modifiers: s.Op.Modifiers}
	if !s.Op.Known {
		e.Summary = "Not an instruction of PTX " + isa.NewestVersion.String()
	}
	e.Operands = decoder.describe(names, index, &in.binding)
	for i := range e.Operands {
		o := &e.Operands[i]
		o.Meaning = cmp.Or(in.vectorMeaning(i), operandMeaning(names, index, &s.Operands[i], in.expected(i)))
		if o.Kind == "address" && o.Meaning != "" {
			o.Access = 0
		}
	}
	if s.Guard != nil {
		e.Guard = &Operand{Span: s.Guard.Span, Kind: "register", Role: "guard", Access: isa.Read, Meaning: "runs only where this is true"}
		if s.Guard.Not {
			e.Guard.Meaning = "runs only where " + s.Guard.Name + " is false"
		}
	}
	if s.Broken {
		// Of the operands, the syntax error says more than what follows from it.
		in.binding = s.Op.Bare()
	}
	e.Problems = in.problems(names.Table.Module)
	if len(in.binding.Problems) == 0 && !s.Broken {
		e.Problems = append(e.Problems, in.conventionWarning(decoder.unconventional)...)
		e.Needs = needsOf(&in.binding)
		e.Lanes = in.lanes()
		e.Details = in.details()
		in.addNotes(e)
		if isBare(names.Body, s) {
			in.addTemplate(e)
		}
		e.Details = withContent(e.Details)
	}
	return e
}

func withContent(sections []Section) []Section {
	return slices.DeleteFunc(sections, func(s Section) bool { return len(s.Facts)+len(s.Picture) == 0 })
}

// needsOf returns nil for a statement that no version takes.
func needsOf(b *isa.Binding) *Needs {
	if b.MinVersion() == 0 {
		return nil
	}
	causes := slices.DeleteFunc(b.Requirements(), func(r isa.Requirement) bool {
		return r.Version <= isa.Versions()[0] && r.Targets == isa.AllTargets
	})
	return &Needs{b.MinVersion(), b.Targets(), causes}
}

// details works out what no note could say by filling in operands.
func (in *instruction) details() []Section {
	switch in.Op.Semantics.Op {
	case isa.OpVideo:
		return []Section{in.video().section()}
	case isa.OpMma, isa.OpWmma, isa.OpWgmma:
		return in.matrixProduct()
	case isa.OpTmemMma:
		return []Section{in.tensorMemoryProduct()}
	case isa.OpWmmaLoad, isa.OpWmmaStore, isa.OpLoadMatrix, isa.OpStoreMatrix:
		return []Section{in.fragmentTransfer()}
	case isa.OpTmemLoad, isa.OpTmemStore:
		return []Section{in.tensorMemoryTransfer()}
	case isa.OpCvt, isa.OpCvtPack:
		return []Section{in.conversion()}
	case isa.OpLop3:
		return []Section{in.logicTable()}
	case isa.OpPrmt:
		return []Section{in.permutation()}
	case isa.OpShuffle:
		return []Section{in.shuffle()}
	}
	return nil
}

// addTemplate shows what to write after a bare mnemonic.
func (in *instruction) addTemplate(e *Explanation) {
	forms := in.Op.Wants()
	if len(forms) > 0 {
		e.Details = append(operandsWanted(forms), e.Details...)
		e.Asm = inlineAsm(in.Op, forms[0])
	}
}

func (in *instruction) problems(m *model.Module) []model.Diagnostic {
	version, _ := isa.ParseVersion(m.Version)
	target, _ := isa.ParseTarget(m.Target())
	var list []model.Diagnostic
	for _, p := range slices.Concat(in.binding.Problems, in.binding.Check(version, target)) {
		d := model.Diagnostic{Message: p.Message}
		if p.Unknown && version > isa.NewestVersion {
			d.Severity = model.Warning
		}
		d.Line, d.Column = in.body.Position(in.Statement, blame.Offset(in.body, in.Statement, p))
		list = append(list, d)
	}
	return list
}

// expected returns what the instruction's form says of operand i.
func (in *instruction) expected(i int) isa.Operand {
	if i < 0 || i >= len(in.binding.Operands) {
		return isa.Operand{}
	}
	return in.binding.Operands[i]
}

// operand returns operand i, or an empty one where a bare mnemonic has none.
func (in *instruction) operand(i int) *model.Operand {
	if i < 0 || i >= len(in.Operands) {
		return &model.Operand{Kind: model.Sink}
	}
	return &in.Operands[i]
}

// text returns operand i in brief: for a bare mnemonic a name made from its
// role, and the fallback if there is no such operand.
func (in *instruction) text(i int, fallback string) string {
	switch {
	case i < 0 || i >= len(in.binding.Operands):
		return fallback
	case i >= len(in.Operands):
		return standIns(in.binding.Operands)[i]
	}
	return Brief(in.body, &in.Operands[i])
}

// constant returns the value of operand i if it is an integer.
func (in *instruction) constant(i int) (value int64, ok bool) {
	o := in.operand(i)
	return o.Value, o.Kind == model.Immediate && o.Number <= model.Unsigned
}

// choice returns the first of the modifiers that is written or implied, or the zero Modifier.
func (in *instruction) choice(texts ...string) isa.Modifier {
	for _, m := range in.Op.Modifiers {
		if slices.Contains(texts, m.Text) {
			return m
		}
	}
	return isa.Modifier{}
}

// withRole returns the first modifier, written or implied, that has a role, or the zero Modifier.
func (in *instruction) withRole(role string) isa.Modifier {
	for _, m := range in.Op.Modifiers {
		if m.Role == role {
			return m
		}
	}
	return isa.Modifier{}
}

// typeOf returns the type that the mnemonic gives to "A", "source" and so on.
func (in *instruction) typeOf(role string) isa.Type {
	for _, t := range in.Op.Types {
		if t.Of == role {
			return t.Type
		}
	}
	return isa.Type{}
}
