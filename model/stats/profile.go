package stats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/source"
)

// Caveat belongs wherever the figures are shown.
const Caveat = "Counts are static. PTX registers are virtual: only ptxas knows the real ones."

// Profile describes one function. Its loops are those of its [flow.Graph].
type Profile struct {
	Mix      []Finding // by kind: tensor instructions, copies and accesses, and then the commonest
	Leading  int       // how many of Mix are of the first three sorts
	Lines    []Line    // those that do the most telling work first
	Accesses []Finding // by state space, direction and width
	Bounds   []Finding // launch bounds and other tuning directives
	Notes    []Finding // what deserves a look
}

// Finding is something about a function, with the statements that show it.
type Finding struct {
	Label      string
	Detail     string // a sentence or two for a bound or a note
	Statements []int  // indexes in the body
}

// NewProfile describes a function.
func NewProfile(function *analysis.Function) *Profile {
	f, names, g := function.Outline, function.Names(), function.Graph()
	p := &Profile{Accesses: accesses(names.Body), Bounds: bounds(f, names.Body), Notes: notes(names, g)}
	instructions := selected(names.Body, everything)
	mix, statements := flow.MixOf(names.Body, instructions)
	for i, share := range mix {
		p.Mix = append(p.Mix, Finding{Label: share.Opcode, Statements: statements[i]})
		if share.Rank > flow.Ordinary {
			p.Leading++
		}
	}
	if f.HasLineInfo {
		p.Lines = lines(function, instructions)
	}
	return p
}

// Line is the instructions of one source line.
type Line struct {
	source.Group
	Mix []flow.Share
}

func lines(function *analysis.Function, instructions []int) (list []Line) {
	for _, group := range function.Source().Group(instructions) {
		if group.Line.Number > 0 {
			mix, _ := flow.MixOf(function.Body, group.Statements)
			list = append(list, Line{group, mix})
		}
	}
	slices.SortStableFunc(list, func(a, b Line) int {
		return cmp.Or(cmp.Compare(b.Mix[0].Rank, a.Mix[0].Rank), len(b.Statements)-len(a.Statements))
	})
	return list
}

func accesses(body *model.Body) (list []Finding) {
	moving := selected(body, has(isa.Load|isa.Store|isa.Copy))
	for _, space := range []isa.Space{isa.Global, isa.Generic, isa.Shared, isa.Local, isa.Const} {
		for _, direction := range []string{"loads", "stores"} {
			byWidth := make([][]int, len(widths))
			for _, i := range moving {
				s := &body.Statements[i]
				spaces := s.Op.Reads &^ (s.Op.Writes & isa.Global)
				if direction == "stores" {
					spaces = s.Op.Writes
				}
				for w := 0; w < len(widths) && spaces&space != 0; w++ {
					if widths[w].holds(s.Bits()) {
						byWidth[w] = append(byWidth[w], i)
					}
				}
			}
			for w, statements := range byWidth {
				if len(statements) > 0 {
					list = append(list, Finding{Label: fmt.Sprintf("%s %s %s", space, direction, widths[w].heading), Statements: statements})
				}
			}
		}
	}
	return list
}

func bounds(f *model.Function, body *model.Body) (list []Finding) {
	for i := range body.Statements {
		s := &body.Statements[i]
		if s.Kind == model.Open {
			break
		}
		if s.Kind == model.Directive && f.Directive(s.Name) != nil {
			list = append(list, Finding{strings.TrimSuffix(body.Flat(s.Span), ";"), isa.Describe(s.Name), []int{i}})
		}
	}
	return list
}
