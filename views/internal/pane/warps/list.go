package warps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/model/warp"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/markdown"
	"ptxview/views/style"
)

// list shows what the function wastes under the listing, the costliest first, and then what is unjudged.
func (f feature) list() {
	w := f.host.Workspace()
	store, shown := w.Store, f.state().subject
	options := optionsFor(w, shown)
	options.NoPipeline = true
	pane.AnswerBelow(f.host, f.host.Here(), func(ctx context.Context, page *workspace.Page) (widget.Builder, error) {
		if page.Function() == nil || !page.Function().Defined {
			return nil, pane.ErrNoFunction
		}
		s, err := job{store, page.Sheet, options}.follow(ctx)
		return func(l *widget.List, width int) { f.fill(l, page, s) }, err
	})
}

func (f feature) fill(l *widget.List, page *workspace.Page, s *study) {
	l.Title, l.Empty = "Waste in "+f.host.Names().Function(s.function), "No access is uncoalesced or conflicts, and no branch diverges."
	if s.report == nil {
		l.Empty = "No kernel of this module was found to call it."
		return
	}
	l.Corner = paint.Dim(fmt.Sprintf("block %s, %s", s.report.Block, s.report.BlockFrom))
	if s.report.Budget != "" {
		l.Footnote = paint.Dim(s.report.Budget)
	}
	findings := slices.Clone(s.worst)
	for i := range s.report.Findings {
		finding := &s.report.Findings[i]
		if finding.IsUnjudged() && !finding.IsWasteful() && (finding.Function == s.function || s.function == s.report.Kernel) {
			findings = append(findings, finding)
		}
	}
	l.ShareEntries = func(d *markdown.Document) {
		d.Findings(page.Code, findings, f.host.Names().Function)
		d.Paragraph(markdown.Text("This is worked out from the PTX, for one block. " + s.report.Budget))
	}
	for _, same := range warp.Alike(page.Code, findings) {
		finding := same[0]
		at := workspace.Place{Slot: page.Slot, Line: finding.Line}
		if finding.Function == s.function {
			at = page.Place(finding.Statement)
		}
		l.Add(widget.Entry{Place: &at, Draw: func(int) paint.Line {
			line := paint.Text(levelStyles[finding.Level()], style.Pad(finding.Mark(), -6))
			line = line.Add(paint.Plain, "  "+finding.Verdict()).Add(paint.Faint, "  "+whereOf(page, same))
			return line.Add(paint.Faint, " · "+detail(finding))
		}})
	}
}

// whereOf places some findings that are alike: "line 62", or "k.cu:7, line 62 and 31 more".
func whereOf(page *workspace.Page, same []*warp.Finding) string {
	where := fmt.Sprint("line ", same[0].Line)
	if len(same) > 1 {
		where += " and " + style.Count(len(same)-1) + " more"
	}
	if source := same[0].Source(page.Code); source != "" {
		where = source + ", " + where
	}
	return where
}

// remarksOn returns those on a finding without their flags, since a key sets the launch here.
func remarksOn(f *warp.Finding) []string {
	plain := *f
	plain.Settle = ""
	remarks := plain.Remarks()
	for i := range remarks {
		remarks[i] = strings.ReplaceAll(remarks[i], "`", "")
	}
	return remarks
}

func detail(f *warp.Finding) string {
	text := strings.Join(remarksOn(f), " ")
	if figures := f.Figures(); figures != "" {
		return strings.TrimSpace(figures + ". " + text)
	}
	return text
}

// remarks lead the profile's "Worth a look" with the costliest findings.
func (f feature) remarks(page *workspace.Page) (remarks []pane.Remark) {
	const most = 3
	s := f.state().study.of(page.Function())
	if !s.hasWaste() {
		return nil
	}
	groups := joinRepeats(warp.Alike(page.Code, s.worst))
	for _, same := range groups[:min(len(groups), most)] {
		// Nearly every kernel has a branch that splits a warp, and on purpose.
		if same[0].IsBranch {
			break
		}
		label := headline(same[0])
		if len(same) > 1 {
			label += ", and " + style.Count(len(same)-1) + " more like it"
		}
		var statements []int
		for _, finding := range same {
			statement := finding.Via
			if finding.Function == s.function {
				statement = finding.Statement
			}
			statements = append(statements, statement)
		}
		slices.Sort(statements)
		statements = slices.Compact(statements)
		remarks = append(remarks, pane.Remark{Label: label, Detail: detail(same[0]), Open: func() {
			pane.ListStatements(f.host, page.Place(0), same[0].Verdict(), func(*workspace.Page) []int { return statements })
		}})
	}
	return remarks
}

// joinRepeats makes one group of neighbours that differ only in their source lines, as the stores of a vector's parts do.
func joinRepeats(groups [][]*warp.Finding) (joined [][]*warp.Finding) {
	for _, group := range groups {
		last := len(joined) - 1
		if last >= 0 && group[0].Runs == joined[last][0].Runs && detail(group[0]) == detail(joined[last][0]) {
			joined[last] = append(joined[last], group...)
		} else {
			joined = append(joined, group)
		}
	}
	return joined
}
