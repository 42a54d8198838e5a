package workspace

import (
	"context"
	"os"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
)

// FirstFrom finds the first instruction that came from a line of a compiled input, or
// else from the nearest line below it that has any. It returns that line, or 0.
func (s Snapshot) FirstFrom(ctx context.Context, input string, line int) (at Place, found int, err error) {
	slot := slices.IndexFunc(s.Modules, func(m *model.Module) bool { return m.Input == input })
	if slot < 0 {
		return Nowhere, 0, nil
	}
	m := s.Modules[slot]
	named, _ := os.Stat(input)
	isInput := map[string]bool{}
	for _, file := range m.Files {
		info, _ := os.Stat(file.Path)
		isInput[file.Path] = os.SameFile(info, named)
	}
	search := func(f *analysis.Function) {
		for from := range f.Source().Counts() {
			if isInput[from.File] && from.Number >= line && (found == 0 || from.Number < found) {
				at, found = PlaceIn(slot, f.Body, f.Source().Instructions(from)[0]), from.Number
			}
		}
	}
	for _, f := range s.Definitions(m) {
		if err == nil && ctx.Err() == nil {
			err = s.Analysed(slot, m).Visit(f, search)
		}
	}
	return at, found, err
}
