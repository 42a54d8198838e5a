package workspace

import (
	"context"
	"os"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/source"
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
	return s.FirstWhere(ctx, slot, func(from source.Line) bool { return isInput[from.File] && from.Number >= line })
}

// FirstWhere finds the first instruction of the lowest source line that is wanted, in a module. It returns that line, or 0.
func (s Snapshot) FirstWhere(ctx context.Context, slot int, wanted func(source.Line) bool) (at Place, found int, err error) {
	m := s.Modules[slot]
	search := func(f *analysis.Function) {
		for from := range f.Source().Counts() {
			if wanted(from) && (found == 0 || from.Number < found) {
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
