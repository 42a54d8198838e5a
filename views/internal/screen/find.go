package screen

import (
	"context"
	"slices"

	"ptxview/views/internal/workspace"
)

// finding is a search's or a query's result: it is marked in the listing, and n
// and N step through it. Its functions run in the background.
type finding struct {
	label string
	// may says from the outline whether a sheet can hold any.
	may func(workspace.Sheet) bool
	in  func(*workspace.Page) []int
}

func (e *Explorer) setFinding(f *finding) {
	e.finding, e.listing.marks = f, nil
	e.markMatches()
}

func (e *Explorer) markMatches() {
	f, page := e.finding, e.listing.page
	switch {
	case f == nil || page == nil:
		e.tasks.cancel(markTask)
	case len(page.Body.Text) <= instantBytes:
		e.tasks.cancel(markTask)
		e.listing.marks = f.in(page)
	default:
		e.background(markTask, func(context.Context) (func(), error) {
			marks := f.in(page)
			return func() { e.listing.marks = marks }, nil
		})
	}
}

// step goes to the next or the previous occurrence, result or change.
func (e *Explorer) step(direction int) {
	switch c, comparing := e.main.(*comparison); {
	case comparing:
		c.stepChange(direction)
	case !inCode(e):
		e.focus.move(direction)
	case e.finding != nil:
		e.stepFinding(e.listing.place(), direction, false)
	case e.results != nil:
		e.results.move(direction)
	default:
		e.say("Search with / or f first.")
	}
}

// stepFinding goes to the nearest occurrence past a place, or at it, and wraps around the input.
func (e *Explorer) stepFinding(from workspace.Place, direction int, orAt bool) {
	f, w, snapshot := e.finding, e.workspace, e.snapshot
	if len(snapshot.Modules) == 0 {
		return
	}
	e.background(answerTask, func(ctx context.Context) (func(), error) {
		start := workspace.SheetAt(snapshot.Modules[from.Slot], from)
		wrapped := false
		for sheet, first := start, true; ctx.Err() == nil; first = false {
			if w.Shows(sheet.Function()) && f.may(sheet) {
				page, err := w.Page(sheet)
				if err != nil {
					return nil, err
				}
				marks := f.in(page)
				if first {
					marks = beyond(marks, page.StatementAt(from), direction, orAt)
				}
				if len(marks) > 0 {
					at := page.Place(firstFrom(marks, direction))
					return func() { e.arriveAtOccurrence(at, wrapped && !orAt) }, nil
				}
			}
			if !first && sheet == start {
				break
			}
			var more bool
			if sheet, more = snapshot.Beside(sheet, direction); !more {
				sheet, wrapped = snapshot.End(-direction), true
			}
		}
		return func() { e.say("Nothing matches " + f.label + ".") }, nil
	})
}

// firstFrom returns the element that is met first when moving in a direction.
func firstFrom[T any](list []T, direction int) T {
	if direction < 0 {
		return list[len(list)-1]
	}
	return list[0]
}

// beyond returns the marks on one side of a statement.
func beyond(marks []int, statement, direction int, orAt bool) []int {
	i, at := slices.BinarySearch(marks, statement)
	if direction < 0 {
		return marks[:i]
	}
	if at && !orAt {
		i++
	}
	return marks[i:]
}

func (e *Explorer) arriveAtOccurrence(at workspace.Place, wrapped bool) {
	if e.listing.settled = true; e.focus != e.results || e.results == nil {
		e.focus = e.listing
	}
	if e.main = e.listing; wrapped {
		e.say("Went around the end of the input.")
	}
	e.show(at, answerTask, nil)
}
