package source

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"ptxview/model"
)

// Map holds the location of each statement of one function. Statements are
// named by their index in the body. Its locations outlive the body.
type Map struct {
	body *model.Body
	runs []run
}

// run is the statements from one .loc to the next.
type run struct {
	start, end   int32
	instructions int32
	location     *Location
}

// Locate reads the .loc directives of a body. The module must be whole, since
// most compilers write the .file directives at its end.
func Locate(m *model.Module, body *model.Body) *Map {
	if m.Profile.Binary != nil {
		return locateProfiled(m.Profile, body)
	}
	reader := newLocReader(m, body)
	var runs []run
	for i := range body.Statements {
		s := &body.Statements[i]
		if s.Kind == model.Directive && s.Name == ".loc" {
			runs = append(runs, run{start: int32(i), location: reader.read(s)})
		}
		if len(runs) > 0 {
			last := &runs[len(runs)-1]
			last.end = int32(i + 1)
			if s.Kind == model.Instruction {
				last.instructions++
			}
			if s.Kind == model.Comment && last.location != nil && last.location.callee != nil {
				callee := last.location.callee
				callee.hasAssembly = callee.hasAssembly || strings.Contains(s.Span.In(body.Text), "begin inline asm")
			}
		}
	}
	return &Map{body, runs}
}

// At returns the location that the nearest .loc at or above a statement gives
// it, or nil.
func (m *Map) At(statement int) *Location {
	i := sort.Search(len(m.runs), func(i int) bool { return int(m.runs[i].start) > statement })
	if i == 0 {
		return nil
	}
	return m.runs[i-1].location
}

// Count is the number of instructions that one line became.
type Count struct {
	Own     int // with the line as their location
	Inlined int // from the functions that were inlined at the line
}

// Counts returns the count of each line that has instructions.
func (m *Map) Counts() map[Line]Count {
	counts := map[Line]Count{}
	// A line can be twice in one chain, as in f(g(x)) where f calls a lambda.
	lastRun := map[Line]int{}
	for i, r := range m.runs {
		for link := range r.location.Chain() {
			if r.instructions == 0 || lastRun[link.Line] == i+1 {
				continue
			}
			lastRun[link.Line] = i + 1
			count := counts[link.Line]
			if link == r.location {
				count.Own += int(r.instructions)
			} else {
				count.Inlined += int(r.instructions)
			}
			counts[link.Line] = count
		}
	}
	return counts
}

// Instructions returns those that came from a line, directly or by inlining.
func (m *Map) Instructions(line Line) []int {
	var found []int
	for _, r := range m.runs {
		for link := range r.location.Chain() {
			if link.Line != line {
				continue
			}
			for i := int(r.start); i < int(r.end); i++ {
				if m.body.Statements[i].Kind == model.Instruction {
					found = append(found, i)
				}
			}
			break
		}
	}
	return found
}

// Group is the statements that share a source line.
type Group struct {
	Line Line // the zero Line for statements with no location
	// Caller is the function's own line that Line was inlined at, or the zero Line.
	Caller     Line
	Statements []int
}

// Location returns the group's line as inlined at its caller, or nil for the zero Line.
func (g Group) Location() *Location {
	if g.Line == (Line{}) {
		return nil
	}
	at := &Location{Line: g.Line}
	if g.Caller != (Line{}) {
		at.InlinedAt = &Location{Line: g.Caller}
	}
	return at
}

// Group sorts statements by their [Location.Own] line, in the order of the function's
// source. A line that was inlined at several of those has a group for each.
func (m *Map) Group(statements []int) []Group {
	var groups []Group
	index := map[[2]Line]int{}
	for _, statement := range statements {
		var key [2]Line
		if at := m.At(statement).Own(); at != nil {
			key[0] = at.Line
			if at.InlinedAt != nil {
				key[1] = at.Outermost().Line
			}
		}
		i, ok := index[key]
		if !ok {
			i, index[key] = len(groups), len(groups)
			groups = append(groups, Group{Line: key[0], Caller: key[1]})
		}
		groups[i].Statements = append(groups[i].Statements, statement)
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		x, y := cmp.Or(a.Caller, a.Line), cmp.Or(b.Caller, b.Line)
		return cmp.Or(cmp.Compare(x.File, y.File), x.Number-y.Number)
	})
	return groups
}
