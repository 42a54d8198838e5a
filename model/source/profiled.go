package source

import (
	"fmt"

	"ptxview/model"
	"ptxview/model/profile"
)

// Locator turns the positions in a profiler's report into locations. The zero Locator is ready.
type Locator struct{ libraries map[string]bool }

// Of returns the location for a position, or nil for nil.
func (l *Locator) Of(at *profile.Position) *Location {
	if l.libraries == nil {
		l.libraries = map[string]bool{}
	}
	var chain []*Location
	for ; at != nil && len(chain) <= maxInlining; at = at.Caller {
		inLibrary, known := l.libraries[at.File]
		if !known {
			inLibrary = isLibrary(at.File)
			l.libraries[at.File] = inLibrary
		}
		chain = append(chain, &Location{Line: Line{at.File, at.Line}, Column: at.Column, inLibrary: inLibrary})
	}
	if chain == nil {
		return nil
	}
	for i := len(chain) - 1; i > 0; i-- {
		chain[i-1].inlineAt(chain[i])
	}
	return chain[0]
}

// locateProfiled is [Locate] for a module from a report, which has no .loc left.
func locateProfiled(ptx profile.PTX, body *model.Body) *Map {
	var runs []run
	var locator Locator
	var latest *profile.Position
	for i := range body.Statements {
		s := &body.Statements[i]
		if at := ptx.Position(s.Line); s.Kind == model.Instruction && at != latest {
			latest = at
			runs = append(runs, run{start: int32(i), location: locator.Of(at)})
		}
		if len(runs) > 0 {
			last := &runs[len(runs)-1]
			last.end = int32(i + 1)
			if s.Kind == model.Instruction {
				last.instructions++
			}
		}
	}
	return &Map{body, runs}
}

// imported reads a file that a report holds. It returns nil for one that it does not.
func imported(report *profile.Report, path string) (*File, error) {
	if report == nil || report.Source(path) == nil {
		return nil, nil
	}
	kept := report.Source(path)
	if kept.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s in the report is past the limit of %d MiB", path, maxFileBytes>>20)
	}
	text, err := profile.ReadAll(kept)
	if err != nil {
		return nil, err
	}
	return &File{Path: path, Lines: linesOf(text)}, nil
}
