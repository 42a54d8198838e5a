package screen

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// notes is what follows a statement on its row.
func (l *listing) notes(r row) (line paint.Line) {
	body, analysis, index := l.page.Body, l.analysis(), int(r.statement)
	s := &body.Statements[index]
	if problems := l.problemsOf(r); len(problems) > 0 {
		return paint.Text(severityStyle(problems[0]), "  "+problems[0].Message)
	}
	if graph := analysis.Graph; graph != nil && s.Kind == model.LabelDef {
		if loop := graph.LoopOf(index); loop >= 0 && graph.Loops[loop].Head == index {
			line = line.Add(paint.Plain, "  ").Join(loopNote(graph, loop))
		}
	}
	if analysis.Names != nil && s.Kind == model.Instruction && s.Op.Effects&isa.Call != 0 {
		line = line.Add(paint.Source, "  "+l.callText(flow.CallAt(analysis.Names, index)))
	}
	if f := l.sheet.Function(); f != nil && s.Kind == model.Parameter {
		i := slices.IndexFunc(f.Params, func(v model.Variable) bool { return v.Name == s.Name })
		if types := layout.SourceTypes(f); i >= 0 && types != nil {
			line = line.Add(paint.Source, "  "+types[i])
		}
	}
	if trails(body, index+1) {
		line = line.Add(paint.Comment, "  "+body.Statements[index+1].Span.In(body.Text))
	}
	return line
}

func (e *Explorer) callText(call flow.Call) string {
	if !e.raw {
		call.Name = readableName(call.Name, nil, false)
	}
	return call.String()
}

// loopNote says "loop of 45: 32 fma, 8 ld, 2 add".
func loopNote(graph *flow.Graph, loop int) paint.Line {
	name := "loop"
	if depth := graph.Loops[loop].Depth; depth > 1 {
		name = fmt.Sprint("depth-", depth, " loop")
	}
	return paint.Text(paint.Accent, name+" of "+style.Count(graph.Loops[loop].Instructions)).Add(paint.Faint, ": "+mixText(graph.Mix(loop)))
}

func mixText(mix []flow.Share) string {
	const commonest = 4
	var shares []string
	for _, share := range mix[:min(len(mix), commonest)] {
		shares = append(shares, style.Count(share.Count)+" "+share.Opcode)
	}
	return strings.Join(shares, ", ")
}

// problemsOf returns the diagnostics on a row, the assembler's included.
func (l *listing) problemsOf(r row) (problems []model.Diagnostic) {
	if r.kind != statementRow {
		return nil
	}
	body := l.page.Body
	for _, list := range [][]model.Diagnostic{l.analysis().Diagnostics, l.assembler.diagnostics[l.sheet.Slot]} {
		if len(list) == 0 {
			continue
		}
		s := &body.Statements[r.statement]
		endLine := s.Line + strings.Count(body.Text[r.from:r.to], "\n")
		for _, d := range list[sort.Search(len(list), func(i int) bool { return list[i].Line >= s.Line }):] {
			if d.Line > endLine || len(problems) == mostProblemsOnARow {
				break
			}
			if l.belongsTo(d, int(r.statement)) {
				problems = append(problems, d)
			}
		}
	}
	return problems
}

const mostProblemsOnARow = 8

// belongsTo gives a diagnostic to the right one of the statements that share its line.
func (l *listing) belongsTo(d model.Diagnostic, index int) bool {
	body := l.page.Body
	startsByThen := func(i int) bool {
		line, column := body.Position(&body.Statements[i], body.Statements[i].Span.Start)
		return line < d.Line || line == d.Line && column <= d.Column
	}
	shares := func(i int) bool {
		return 0 <= i && i < len(body.Statements) && body.Statements[i].Line == d.Line && body.Statements[i].Kind != model.Comment
	}
	return d.Column == 0 || (!shares(index-1) || startsByThen(index)) && (!shares(index+1) || !startsByThen(index+1))
}

func severityStyle(d model.Diagnostic) paint.Style {
	if d.Severity == model.Warning {
		return paint.Warning
	}
	return paint.Error
}

func severitySign(d model.Diagnostic) string {
	if d.Severity == model.Warning {
		return "▲"
	}
	return "✗"
}
