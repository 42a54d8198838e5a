package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/explain"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/model/source"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
)

// inspector explains the statement under the listing's cursor.
type inspector struct {
	*Explorer
	top, shown int
	about      workspace.Place
	floor      explain.Floor
	floorOf    *model.Module
}

// inspected is a statement with what is known around it.
type inspected struct {
	names     *scope.Names
	index     int
	function  *model.Function
	locations *source.Map
	graph     *flow.Graph // may be nil, like the rest
	pointed   *token
	problems  []model.Diagnostic
}

func (n *inspector) inspected() inspected {
	if c, ok := n.main.(*comparison); ok {
		v, index := c.statement()
		return inspected{names: v.names, index: index, function: v.Function, locations: v.locations}
	}
	l, analysis := n.listing, n.listing.analysis()
	if analysis.Names == nil {
		return inspected{}
	}
	index := l.statement()
	return inspected{analysis.Names, index, l.sheet.Function(), l.page.Locations, analysis.Graph, l.pointed(), l.problemsOf(wholeStatement(l.page.Body, index))}
}

func (n *inspector) read(in inspected) *reading {
	names, index, body, pointed := in.names, in.index, in.names.Body, in.pointed
	s, e := &body.Statements[index], explain.Statement(names, index)
	r := &reading{title: e.Title, summary: e.Summary, details: slices.Clone(e.Details)}
	if !n.raw && s.Kind != model.Instruction {
		r.title = readableName(r.title, in.function, true)
	}
	for _, d := range in.problems {
		r.problems = append(r.problems, paint.Text(severityStyle(d), severitySign(d)+" "+d.Message))
	}
	for _, m := range e.Modifiers {
		if m.Role == isa.RoleName && strings.HasSuffix(m.Meaning, " "+e.Title) && (pointed == nil || pointed.text != m.Text) {
			continue // it says no more than the title
		}
		f := fact{paint.Text(paint.Modifier, m.Text), faint(m.Role+": ").Add(paint.Plain, m.Meaning), paint.Text(paint.Plain, m.Meaning), false}
		if m.Implied {
			f.label, f.text, f.gist = faint(m.Text), faint("implied "+m.Role+": "+m.Meaning), faint("implied: "+m.Meaning)
		}
		// Of several equal modifiers, as in .f32.f32, the offset tells which is meant.
		f.pointed = pointed != nil && pointed.text == m.Text && (strings.Count(s.Name, m.Text) < 2 || strings.HasSuffix(body.Text[:pointed.span.Start], s.Name[:m.Offset]))
		r.modifiers = append(r.modifiers, f)
	}
	const mostOperands = 64
	if e.Guard != nil {
		r.operands = append(r.operands, n.operand(in, *e.Guard, s.Guard))
	}
	for i, o := range e.Operands[:min(len(e.Operands), len(s.Operands), mostOperands)] {
		r.operands = append(r.operands, n.operand(in, o, &s.Operands[i]))
	}
	if s.Kind == model.Instruction && s.Op.Effects&isa.Call != 0 {
		r.summary = n.callText(flow.CallAt(names, index)) + ": " + r.summary
	}
	if e.Needs != nil {
		r.context = append(r.context, needsFact(e.Needs, s.Name))
	}
	for at := range in.locations.At(index).Chain() {
		if s.Kind == model.Instruction && at.Number > 0 {
			label := "source"
			if at != in.locations.At(index) {
				label = "inlined at"
			}
			r.context = append(r.context, fact{label: faint(label), text: paint.Text(paint.Source, at.String())})
		}
	}
	if s.Kind == model.Directive && (s.Name == ".version" || s.Name == ".target") {
		r.context = append(r.context, n.floorFacts()...)
	}
	return r
}

func (n *inspector) operand(in inspected, o explain.Operand, written *model.Operand) fact {
	label, pointed := explain.Brief(in.names.Body, written), in.pointed
	if !n.raw {
		written.Walk(func(part *model.Operand) {
			if part.Kind == model.Symbol {
				label = strings.Replace(label, part.Name, readableName(part.Name, in.function, false), 1)
			}
		})
	}
	text := paint.Text(paint.Plain, o.Role)
	if word := [...]string{isa.Read: "read", isa.Write: "written", isa.ReadWrite: "read and written"}[o.Access&isa.ReadWrite]; word != "" && o.Kind != "immediate" {
		text = text.Add(paint.Faint, ", "+word)
	}
	if o.Meaning != "" {
		text = text.Add(paint.Faint, ": ").Add(paint.Plain, o.Meaning)
	}
	setOn, gist := in.setOn(o), paint.Line(nil)
	if setOn != "" {
		text, gist = text.Add(paint.Faint, setOn), paint.Text(paint.Plain, o.Role).Add(paint.Faint, setOn)
	} else if o.Meaning != "" {
		gist = paint.Text(paint.Plain, o.Meaning)
	}
	return fact{paint.Text(paint.Symbol, label), text, gist, pointed != nil && o.Span.Start <= pointed.span.Start && pointed.span.End <= o.Span.End}
}

// setOn says where the one register that an operand reads got its value.
func (in inspected) setOn(o explain.Operand) string {
	const mostStatements, mostLines = 20_000, 3 // the search may cross the whole function
	statements := in.names.Body.Statements
	if in.graph == nil || len(statements) > mostStatements || o.Kind == "vector" || o.Access == isa.Write && o.Kind != "address" {
		return ""
	}
	var lines []string
	for _, ref := range in.names.In(in.index) {
		if ref.Span.Start < o.Span.Start || ref.Span.End > o.Span.End || !in.names.Symbols[ref.Symbol].IsRegister() {
			continue
		}
		for _, origin := range in.graph.Origins(flow.Value{Statement: in.index, Register: ref.Symbol}) {
			if origin.Statement >= 0 && origin.Kind != flow.Unwritten {
				lines = append(lines, fmt.Sprint(statements[origin.Statement].Line))
			}
		}
		break
	}
	if len(lines) > mostLines {
		return fmt.Sprint("; set in ", len(lines), " places")
	}
	if len(lines) == 0 {
		return ""
	}
	return "; from line " + strings.Join(lines, " or ")
}

func needsFact(needs *explain.Needs, mnemonic string) fact {
	text := paint.Text(paint.Plain, fmt.Sprintf("PTX %s, %s", needs.Version, needs.Targets))
	var causes []string
	for _, cause := range needs.Causes {
		if (cause.Version == needs.Version || cause.Targets == needs.Targets) && cause.Cause != mnemonic && !slices.Contains(causes, cause.Cause) {
			causes = append(causes, cause.Cause)
		}
	}
	if len(causes) > 0 {
		text = text.Add(paint.Faint, ", for "+strings.Join(causes, " and "))
	}
	return fact{label: faint("needs"), text: text}
}

// findFloor works out the least that the module could declare, when its header is in view.
func (n *inspector) findFloor() {
	page := n.listing.page
	if page.Comments > 0 || page.Function() != nil || page.Module.Partial || n.floorOf == page.Module {
		return
	}
	n.background(floorTask, func(ctx context.Context) (func(), error) {
		floor, err := explain.Module(ctx, page.Code.Module)
		return func() { n.floor, n.floorOf = floor, page.Module }, err
	})
}

func (n *inspector) floorFacts() []fact {
	floor := n.floor
	if n.floorOf != n.listing.sheet.Module {
		return nil
	}
	least := func(label, value string, cause *explain.Cause) fact {
		text := paint.Text(paint.Plain, value)
		if cause != nil {
			text = text.Add(paint.Faint, fmt.Sprintf(", for %s on line %d", cause.What, cause.Line))
		}
		return fact{label: faint(label), text: text}
	}
	target := floor.Target.String()
	if floor.Targets == 0 {
		target = "none takes everything"
	}
	return []fact{least("lowest version", floor.Version.String(), floor.VersionCause), least("lowest target", target, floor.TargetCause)}
}

func (n *inspector) panel(width, height int) paint.Panel {
	if at := n.listing.place(); at != n.about {
		n.about, n.top = at, 0
	}
	in := n.inspected()
	if in.names == nil {
		return paint.Panel{Title: title("Inspector")}
	}
	r := n.read(in)
	panel := paint.Panel{Title: title(r.title)}
	lines := r.column(width - 2)
	if n.shown = height; len(lines) > height && !n.hasFocus(n) {
		panel.Footnote = faint("i shows all")
		if len(r.details) > 0 && len(r.operands) > 0 {
			panel.Footnote = paint.Text(paint.Accent, "i").Add(paint.Faint, " shows more: ").Add(paint.Plain, r.details[0].Title)
		}
		if width >= 60 {
			if lines = r.strip(width-2, height); len(r.modifiers) >= height {
				panel.Footnote = paint.Text(paint.Accent, "i").Add(paint.Faint, " shows every modifier and operand")
			}
			lines = lines[:min(len(lines), height)]
		}
	}
	n.top = max(min(n.top, len(lines)-height), 0)
	for _, line := range lines[n.top:min(n.top+height, len(lines))] {
		panel.Rows = append(panel.Rows, paint.Row{Line: paint.Text(paint.Plain, " ").Join(line)})
	}
	panel.First, panel.Total = n.top, len(lines)
	return panel
}

func (n *inspector) move(rows int)       { n.top = max(n.top+rows, 0) }
func (n *inspector) sideways(step int)   { n.main.sideways(step) }
func (n *inspector) click(int, int) bool { return false }
func (n *inspector) enter()              { n.inspect() }
func (n *inspector) pageRows() int       { return n.shown }
