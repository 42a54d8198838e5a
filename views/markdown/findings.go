package markdown

import (
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/warp"
)

// Findings adds a table of what warps do in a function and in those that it calls. Findings that are alike share a row.
func (d *Document) Findings(code *analysis.Function, findings []*warp.Finding, name func(*model.Function) string) {
	var rows [][]Inline
	for _, same := range warp.Alike(code, findings) {
		f := same[0]
		verdict, remarks := Text(f.Verdict()), f.Remarks()
		switch {
		case f.Assumes != "":
			verdict = Join(Text("perhaps"), verdict)
		case f.IsWasteful():
			verdict = Bold(verdict)
		}
		if len(same) > 1 {
			remarks = append(remarks, "Likewise "+warp.Lines(same[1:])+".")
		}
		statement := Join(Text("in"), Code(name(f.Function)))
		if f.Function == code.Outline {
			statement = Code(code.Body.Flat(code.Body.Statements[f.Statement].Span))
		}
		rows = append(rows, []Inline{
			Textf("%d", f.Line), Code(f.Source(code)), statement, verdict, Text(f.Figures()), message(strings.Join(remarks, " ")),
		})
	}
	d.Table([]Column{Right("Line"), Left("Source"), Left("Instruction"), Left("Verdict"), Left("Cost"), Left("Remarks")}, rows)
}
