package find

import (
	"context"
	"slices"

	"ptxview/search"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// texts is what finds plain text in one load.
type texts struct {
	search.Texts
	preparing task.Slot
	started   bool
}

// eagerInstructions is the most for which the text is prepared before anyone searches.
// That takes a sixteenth of its size in memory: about 30 MB here.
const eagerInstructions = 10_000_000

// prepare reads the whole input once in the background, so that no key has to.
func prepare(w *workspace.Workspace) {
	t, modules := workspace.Local[texts](w), w.Modules
	if t.started || w.Loading {
		return
	}
	t.started = true
	w.Tasks.Start(&t.preparing, func(ctx context.Context) (func(), error) {
		for _, m := range modules {
			t.Prepare(ctx, m)
		}
		return func() {}, nil
	})
}

// textResult is where a phrase occurs.
type textResult struct {
	phrase  *search.Phrase
	first   search.Line
	lines   int
	counted bool // lines is all of them
}

// findText stops at the first line, unless it is to count. It returns nil for none.
func findText(ctx context.Context, t *texts, s workspace.Snapshot, phrase *search.Phrase, count bool) (*textResult, error) {
	var result *textResult
	for _, m := range s.Modules {
		for line, err := range t.Lines(ctx, m, phrase) {
			switch {
			case err != nil:
				return nil, err
			case s.Selection.PicksFunctions() && !s.Shows(m.ItemAt(line.Number).Function):
				continue
			case result == nil:
				result = &textResult{phrase: phrase, first: line, counted: count}
			}
			result.lines++
			if !count {
				return result, nil
			}
		}
	}
	return result, nil
}

func (r *textResult) line(width int) paint.Line {
	count := paint.Dim("… ")
	if r.counted {
		count = paint.Dim(style.Plural(r.lines, "line") + " ")
	}
	line := paint.Dim(style.Pad(" text", kindWidth)).Join(code.Marked(r.first.Text, r.phrase.String(), paint.Plain))
	return paint.Between(line, count, width)
}

func (r *textResult) matches(t *texts) *pane.Matches {
	phrase := r.phrase
	return &pane.Matches{
		Label: code.Brief(phrase.String(), 30),
		May: func(_ workspace.Snapshot, sheet workspace.Sheet) bool {
			return t.Holds(sheet.Module, sheet.Module.Items[sheet.Comments].Through(sheet.Extent()), phrase)
		},
		In: func(page *workspace.Page) (statements []int) {
			// The comments above a function go with its first line.
			for _, comment := range page.Above {
				for range phrase.In(comment) {
					statements = []int{0}
				}
			}
			for at := range phrase.In(page.Body.Text) {
				place := workspace.Place{Line: 1, Offset: page.Body.Extent.Offset + int64(at)}
				statements = append(statements, page.StatementAt(place))
			}
			return slices.Compact(statements)
		},
	}
}
