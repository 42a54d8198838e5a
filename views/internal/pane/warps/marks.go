package warps

import (
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/warp"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

var levelStyles = [...]paint.Style{
	figure.Unknown: paint.Faint, figure.Sound: paint.Faint, figure.Notable: paint.Control, figure.Doubtful: paint.Warning,
	figure.Wasteful: paint.Error | paint.Bold,
}

func (f feature) marks(page *workspace.Page) pane.Marking {
	s := f.state().study.of(page.Function())
	if s == nil || s.report == nil {
		return pane.Marking{}
	}
	return pane.Marking{Find: func(context.Context) []pane.Mark {
		marks := slices.Concat(s.noteMarks(), s.loopMarks(), s.callMarks(), s.headMarks(page.Body))
		slices.SortStableFunc(marks, func(a, b pane.Mark) int { return a.Statement - b.Statement })
		return marks
	}}
}

// noteMarks are quiet, unless something is wasted.
func (s *study) noteMarks() (marks []pane.Mark) {
	for _, note := range s.report.Notes(s.function) {
		mark := pane.Mark{Statement: note.Statement, Margin: paint.Text(levelStyles[note.Level], note.Mark)}
		if note.Level >= figure.Doubtful {
			mark.Note = paint.Text(levelStyles[note.Level]&^paint.Bold, note.Text)
		}
		marks = append(marks, mark)
	}
	return marks
}

func (s *study) loopMarks() (marks []pane.Mark) {
	for _, loop := range s.report.Loops {
		if loop.Function == s.function && loop.Known {
			marks = append(marks, pane.Mark{Statement: loop.Statement, Note: paint.Text(paint.Accent, "runs "+loop.Times())})
		}
	}
	return marks
}

// callMarks show at a kernel's calls the worst that they lead to.
func (s *study) callMarks() (marks []pane.Mark) {
	seen := map[int]bool{}
	for _, finding := range s.worst {
		if finding.Function != s.function && !finding.IsBranch && !seen[finding.Via] {
			seen[finding.Via] = true
			style := levelStyles[finding.Level()]
			marks = append(marks, pane.Mark{
				Statement: finding.Via, Margin: paint.Text(style, finding.Mark()), Alert: paint.Text(style, headline(finding)),
			})
		}
	}
	return marks
}

// headMarks name the costliest access where the function opens, since it is seldom on the first screen.
func (s *study) headMarks(body *model.Body) []pane.Mark {
	head := slices.IndexFunc(body.Statements, func(s model.Statement) bool { return s.Kind == model.Head })
	if head < 0 || !s.hasWaste() || s.worst[0].IsBranch {
		return nil
	}
	style := levelStyles[s.worst[0].Level()]
	alert := paint.Text(style, headline(s.worst[0])).Add(paint.Faint, "; W lists what is wasted")
	return []pane.Mark{{Statement: head, Note: paint.Text(style&^paint.Bold, headline(s.worst[0])), Alert: alert}}
}

func headline(f *warp.Finding) string {
	if f.Assumes != "" {
		return fmt.Sprintf("perhaps %s on line %d", f.Verdict(), f.Line)
	}
	return fmt.Sprintf("%s on line %d", f.Verdict(), f.Line)
}
