package find

import (
	"context"
	"io"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

// selectAll selects every match in the functions that have come. They are looked for as they are written.
func (f finder) selectAll(matches *pane.Matches) *pane.Selection {
	snapshot := f.host.Workspace().Snapshot
	writer := func(format func(*pane.Selection) pane.Writer) pane.Writer {
		return func(ctx context.Context, w io.Writer) error {
			found, err := findAll(ctx, snapshot, matches)
			if err != nil {
				return err
			}
			return format(found)(ctx, w)
		}
	}
	return &pane.Selection{
		What: "all matches of " + matches.Label, Name: matches.Label, Unfinished: snapshot.Loading,
		JSON: writer(func(s *pane.Selection) pane.Writer { return s.JSON }),
		Text: writer(func(s *pane.Selection) pane.Writer { return s.Text }),
	}
}

func findAll(ctx context.Context, snapshot workspace.Snapshot, matches *pane.Matches) (*pane.Selection, error) {
	var places []workspace.Place
	statements := map[*model.Function][]int{}
	for slot, m := range snapshot.Modules {
		for _, function := range snapshot.Definitions(m) {
			at := workspace.PlaceOf(slot, function.Extent)
			sheet := snapshot.SheetAt(at)
			if ctx.Err() != nil || !matches.May(snapshot, sheet) {
				continue
			}
			page, err := snapshot.Page(sheet)
			if err != nil {
				return nil, err
			}
			statements[function] = matches.In(page)
			if len(statements[function]) > 0 {
				places = append(places, at)
			}
		}
	}
	pick := func(_ int, f *analysis.Function) []int { return statements[f.Outline] }
	return pane.SelectStatements(snapshot, places, pick), ctx.Err()
}

// selectable lets e and y take all of some matches.
func (f finder) selectable(matches *pane.Matches) *pane.Matches {
	matches.Select = func() *pane.Selection { return f.selectAll(matches) }
	return matches
}
