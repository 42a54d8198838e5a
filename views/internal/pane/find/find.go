// Package find is the two ways to look for something, by name or text and by query, and
// the stepping through what they find.
package find

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// Host is what the package needs of the explorer.
type Host interface {
	pane.Lister
	// Matches returns what is marked, or nil, and SetMatches changes it.
	Matches() *pane.Matches
	SetMatches(*pane.Matches)
	// ShowMatches marks them in the listing, over any list of them, as a step that back undoes.
	ShowMatches(*pane.Matches, *widget.List)
	// Arrive moves the listing to a place, as no such step.
	Arrive(workspace.Place)
}

// Assembler answers the terms on machine code.
type Assembler interface {
	// Assembled returns what gives tasks the figures of a function whose machine code is known, or nil.
	Assembled() func(*model.Function) *ptxas.Figures
	// AwaitAll runs ptxas for a key, and then calls then.
	AwaitAll(then func())
}

type finder struct {
	host       Host
	assembler  Assembler
	openFamily func(f *model.Function, words string)
}

// New returns the feature. openFamily lists the instances of a function's family that have some words.
func New(host Host, assembler Assembler, openFamily func(f *model.Function, words string)) pane.Feature {
	f := finder{host, assembler, openFamily}
	canStep := func(m pane.Mode) bool {
		return m.InCode() && (host.Matches() != nil || m.Results != nil) || pane.Is[pane.Stepper](m)
	}
	return pane.Feature{
		Actions: []pane.Action{
			pane.Finding.On("/", "Search opcodes, symbols and text", f.askSearch).Hinted(6, "search", nil),
			pane.Finding.On("f", "Find instructions by query", f.askQuery).About("grep").Hinted(7, "find", pane.Mode.InCode),
			pane.Finding.On("n", "Next match or change", func() { f.step(1) }).Hinted(0, "next", canStep),
			pane.Finding.On("N", "Previous match or change", func() { f.step(-1) }),
		},
		Follow: func(change pane.Change) {
			if w := host.Workspace(); change.Has(pane.Modules) && w.Instructions <= eagerInstructions {
				prepare(w)
			}
		},
		Marks:      f.marks,
		MarksAfter: pane.Found | pane.Figures,
	}
}

func (f finder) marks(page *workspace.Page) pane.Marking {
	matches := f.host.Matches()
	if matches == nil {
		return pane.Marking{}
	}
	return pane.Marking{Label: matches.Label, Slow: matches.Slow, Find: func(context.Context) (marks []pane.Mark) {
		dot := paint.Span{Text: "•", Style: paint.Accent}
		for _, statement := range matches.In(page) {
			marks = append(marks, pane.Mark{Statement: statement, Sign: dot, Shade: paint.Related})
		}
		return marks
	}}
}

// step goes to the next or the previous occurrence, result or change.
func (f finder) step(direction int) {
	switch mode := f.host.Mode(); {
	case pane.Is[pane.Stepper](mode):
		mode.Report.(pane.Stepper).Step(direction)
	case !mode.InCode():
		mode.Report.Move(direction)
	case f.host.Matches() != nil:
		f.seek(f.host.Cursor().Place, direction, false)
	case mode.Results != nil:
		mode.Results.Move(direction)
	default:
		f.host.Say("Search with / or f first.")
	}
}

// seek goes to the nearest match past a place, or at it, and wraps around the input.
func (f finder) seek(from workspace.Place, direction int, orAt bool) {
	w := f.host.Workspace()
	matches, snapshot := f.host.Matches(), w.Snapshot
	if !w.Has(from) {
		return
	}
	w.Tasks.Answer(func(ctx context.Context) (func(), error) {
		start, wrapped := snapshot.SheetAt(from), false
		for sheet, first := start, true; ctx.Err() == nil; first = false {
			if snapshot.Shows(sheet.Function()) && matches.May(snapshot, sheet) {
				page, err := snapshot.Page(sheet)
				if err != nil {
					return nil, err
				}
				found := matches.In(page)
				if first {
					found = beyond(found, page.StatementAt(from), direction, orAt)
				}
				if len(found) > 0 {
					return func() { f.arrive(page.Place(pane.FirstMet(found, direction)), wrapped && !orAt) }, nil
				}
			}
			if !first && sheet == start {
				break
			}
			next, more := snapshot.Beside(sheet, direction)
			if !more {
				next, wrapped = snapshot.End(-direction), true
			}
			sheet = next
		}
		return func() { f.host.Say("Nothing matches " + matches.Label + snapshot.Caveat() + ".") }, nil
	})
}

// beyond returns the statements on one side of another.
func beyond(statements []int, from, direction int, orAt bool) []int {
	i, at := slices.BinarySearch(statements, from)
	if direction < 0 {
		return statements[:i]
	}
	if at && !orAt {
		i++
	}
	return statements[i:]
}

func (f finder) arrive(at workspace.Place, wrapped bool) {
	f.host.Arrive(at)
	switch {
	case !wrapped:
	case f.host.Workspace().Loading:
		f.host.Say("Went around the end of what has come so far.")
	default:
		f.host.Say("Went around the end of the input.")
	}
}
