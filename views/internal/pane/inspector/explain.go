package inspector

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/explain"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/model/source"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// read puts the model's explanation of a statement into styled facts.
func read(in pane.Statement, names code.Names, sources *workspace.Sources) *widget.Reading {
	const mostOperands = 64
	s, e := in.Syntax(), explain.Statement(in.Code.Names(), in.Index)
	r := &widget.Reading{Title: e.Title, Summary: e.Summary}
	if !names.Raw && s.Kind != model.Instruction {
		r.Title = code.Readable(r.Title, in.Code.Outline, true)
	}
	for _, mark := range in.Marks {
		if mark.Alert != nil {
			r.Alerts = append(r.Alerts, mark.Alert)
		}
	}
	for _, m := range e.Modifiers {
		repeatsTitle := m.Role == isa.RoleName && strings.HasSuffix(m.Meaning, " "+e.Title)
		if !repeatsTitle || in.Part != nil && in.Part.Text == m.Text {
			r.Modifiers = append(r.Modifiers, modifierFact(in, m))
		}
	}
	if e.Guard != nil {
		r.Operands = append(r.Operands, operandFact(in, names, *e.Guard, s.Guard))
	}
	for i, o := range e.Operands[:min(len(e.Operands), len(s.Operands), mostOperands)] {
		r.Operands = append(r.Operands, operandFact(in, names, o, &s.Operands[i]))
	}
	for _, detail := range e.Details {
		r.Sections = append(r.Sections, sectionOf(detail))
	}
	if e.Needs != nil {
		r.Context = append(r.Context, needsFact(e.Needs, s.Name))
	}
	if s.Kind == model.Instruction {
		r.Context = append(r.Context, sourceFacts(in, sources)...)
		if s.Op.Effects&isa.Call != 0 {
			r.Summary = names.Call(flow.CallAt(in.Code.Names(), in.Index)) + ": " + r.Summary
		}
	}
	return r
}

func modifierFact(in pane.Statement, m isa.Modifier) widget.Fact {
	f := widget.Fact{
		Label: paint.Text(paint.Modifier, m.Text),
		Text:  paint.Dim(m.Role+": ").Add(paint.Plain, m.Meaning),
		Gist:  paint.Text(paint.Plain, m.Meaning),
	}
	if m.Implied {
		f = widget.Fact{
			Label: paint.Dim(m.Text),
			Text:  paint.Dim("implied " + m.Role + ": " + m.Meaning),
			Gist:  paint.Dim("implied: " + m.Meaning),
		}
	}
	if in.Part != nil && in.Part.Text == m.Text {
		// Of several equal modifiers, as in .f32.f32, the offset tells which is meant.
		mnemonic, before := in.Syntax().Name, in.Code.Body.Text[:in.Part.Span.Start]
		f.Pointed = strings.Count(mnemonic, m.Text) < 2 || strings.HasSuffix(before, mnemonic[:m.Offset])
	}
	return f
}

var accessWords = [...]string{isa.Read: "read", isa.Write: "written", isa.ReadWrite: "read and written"}

func operandFact(in pane.Statement, names code.Names, o explain.Operand, written *model.Operand) widget.Fact {
	label := explain.Brief(in.Code.Body, written)
	written.Walk(func(part *model.Operand) {
		if part.Kind == model.Symbol && !names.Raw {
			label = strings.Replace(label, part.Name, code.Readable(part.Name, in.Code.Outline, false), 1)
		}
	})
	f := widget.Fact{Label: paint.Text(paint.Symbol, label), Text: paint.Text(paint.Plain, o.Role)}
	f.Pointed = in.Part != nil && o.Span.Start <= in.Part.Span.Start && in.Part.Span.End <= o.Span.End
	if word := accessWords[o.Access&isa.ReadWrite]; word != "" && o.Kind != "immediate" {
		f.Text = f.Text.Add(paint.Faint, ", "+word)
	}
	if o.Meaning != "" {
		f.Text = f.Text.Add(paint.Faint, ": ").Add(paint.Plain, o.Meaning)
		f.Gist = paint.Text(paint.Plain, o.Meaning)
	}
	if origin := setOn(in, o); origin != "" {
		f.Text = f.Text.Add(paint.Faint, origin)
		f.Gist = paint.Text(paint.Plain, o.Role).Add(paint.Faint, origin)
	}
	return f
}

// setOn says where the one register that an operand reads got its value.
func setOn(in pane.Statement, o explain.Operand) string {
	const mostStatements, mostLines = 20_000, 3 // the search may cross the whole function
	statements, refs := in.Code.Body.Statements, in.Code.Names().In(in.Index)
	if in.Graph == nil || len(statements) > mostStatements || o.Kind == "vector" || o.Access == isa.Write && o.Kind != "address" {
		return ""
	}
	i := slices.IndexFunc(refs, func(ref scope.Ref) bool {
		return o.Span.Start <= ref.Span.Start && ref.Span.End <= o.Span.End && in.Code.Names().Symbols[ref.Symbol].IsRegister()
	})
	if i < 0 {
		return ""
	}
	var lines []string
	for _, origin := range in.Graph.Origins(flow.Value{Statement: in.Index, Register: refs[i].Symbol}) {
		if origin.Statement >= 0 && origin.Kind != flow.Unwritten {
			lines = append(lines, fmt.Sprint(statements[origin.Statement].Line))
		}
	}
	switch {
	case len(lines) == 0:
		return ""
	case len(lines) > mostLines:
		return fmt.Sprint("; set in ", len(lines), " places")
	}
	return "; from line " + strings.Join(lines, " or ")
}

func sectionOf(detail explain.Section) widget.Section {
	section := widget.Section{Title: detail.Title}
	for _, text := range detail.Picture {
		section.Picture = append(section.Picture, paint.Text(paint.Type, text))
	}
	for _, f := range detail.Facts {
		section.Facts = append(section.Facts, widget.Fact{Label: paint.Dim(f.Label), Text: paint.Text(paint.Plain, f.Text)})
	}
	return section
}

func needsFact(needs *explain.Needs, mnemonic string) widget.Fact {
	text := paint.Text(paint.Plain, fmt.Sprintf("PTX %s, %s", needs.Version, needs.Targets))
	var causes []string
	for _, cause := range needs.Causes {
		decides := cause.Version == needs.Version || cause.Targets == needs.Targets
		if decides && cause.Cause != mnemonic && !slices.Contains(causes, cause.Cause) {
			causes = append(causes, cause.Cause)
		}
	}
	if len(causes) > 0 {
		text = text.Add(paint.Faint, ", for "+strings.Join(causes, " and "))
	}
	return widget.Fact{Label: paint.Dim("needs"), Text: text}
}

// sourceFacts gives the user's own line first, since a low pane shows no more. Then come the
// calls that it was inlined at, and those that it makes down to the instruction.
func sourceFacts(in pane.Statement, sources *workspace.Sources) (facts []widget.Fact) {
	add := func(label string, at *source.Location) {
		text := paint.Text(paint.Source, at.String())
		if name := code.InlinedName(sources, in.Code.Module.Module, at); name != "" {
			text = text.Add(paint.Faint, " in ").Add(paint.Symbol, name)
		}
		if at.Number > 0 {
			facts = append(facts, widget.Fact{Label: paint.Dim(label), Text: text})
		}
	}
	innermost := in.Code.Source().At(in.Index)
	chain := slices.Collect(innermost.Chain())
	own := slices.Index(chain, innermost.Own())
	if own < 0 {
		return nil
	}
	add("source", chain[own])
	for _, at := range chain[own+1:] {
		add("inlined at", at)
	}
	for _, at := range slices.Backward(chain[:own]) {
		add("through", at)
	}
	return facts
}
