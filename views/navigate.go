package views

import (
	"context"
	"fmt"

	"ptxview/views/internal/pane"
	"ptxview/views/internal/pane/listing"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// visit is a state of the screen to come back to.
type visit struct {
	mode     pane.Mode
	bookmark listing.Bookmark
	result   int // the cursor of the results
}

// history belongs to one load, as its places do.
type history struct{ back, forward []visit }

const longestHistory = 200

func (e *explorer) history() *history { return workspace.Local[history](e.load) }

func (e *explorer) visit() visit {
	v := visit{mode: e.mode, bookmark: e.listing.Bookmark()}
	if e.mode.Results != nil {
		v.result = e.mode.Results.Row
	}
	return v
}

// remember records the screen as it is, before a jump.
func (e *explorer) remember() {
	e.listing.Settle()
	h := e.history()
	h.back, h.forward = append(h.back[max(len(h.back)-longestHistory, 0):], e.visit()), nil
}

func (e *explorer) canGoBack() bool { return len(e.history().back) > 0 }

func (e *explorer) Back() {
	e.travel(&e.history().back, &e.history().forward, "There is nothing to go back to.")
}

func (e *explorer) forward() {
	e.travel(&e.history().forward, &e.history().back, "There is nothing to go forward to.")
}

func (e *explorer) travel(from, to *[]visit, otherwise string) {
	if len(*from) == 0 {
		e.Say(otherwise)
		return
	}
	v := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, e.visit())
	v.mode.Zoomed = e.mode.Zoomed
	e.mode = v.mode
	if e.mode.Results != nil {
		e.mode.Results.Row = v.result
	}
	e.refreshLists()
	e.listing.Restore(v.bookmark)
}

func (e *explorer) Cursor() pane.Cursor { return e.listing.Cursor() }

func (e *explorer) Here() workspace.Place {
	if report, ok := e.mode.Report.(pane.Placer); ok {
		if at, ok := report.Place(); ok {
			return at
		}
	}
	return e.Cursor().Place
}

func (e *explorer) CanShow(at workspace.Place) bool {
	if at.Slot < 0 {
		e.Say("This needs a function of the new build under the cursor.")
	}
	return e.load.Has(at)
}

func (e *explorer) GoTo(at workspace.Place) {
	if e.CanShow(at) {
		e.remember()
		e.showCode()
		e.listing.Show(at)
	}
}

func (e *explorer) Preview(at workspace.Place) { e.listing.Preview(at) }

func (e *explorer) Arrive(at workspace.Place) {
	if e.mode.Focus != pane.Results {
		e.showCode()
	}
	e.listing.Show(at)
}

func (e *explorer) askLine() {
	pane.AskLine(e, "a line of the PTX", func(line int) {
		switch sheet := e.Cursor().Sheet; {
		case sheet.Module == nil:
		case sheet.Module.Embedded:
			e.GoTo(workspace.Place{Slot: sheet.Slot, Line: line})
		default:
			e.goToLine(sheet.Module.Input, line)
		}
	})
}

// goToLine goes to a line of an input, as soon as it has loaded.
func (e *explorer) goToLine(input string, line int) {
	e.Await(func(last bool) bool {
		slot, end := -1, 0
		for i, m := range e.load.Modules {
			if m.Input == input && end < line {
				slot, end = i, workspace.LastLine(m)
			}
		}
		if slot < 0 || line > end && !last {
			return false
		}
		e.GoTo(workspace.Place{Slot: slot, Line: line})
		if line > end {
			e.Say(fmt.Sprintf("There is no line %s: the last is %s.", style.Count(line), style.Count(end)))
		}
		return true
	})
}

// goToSourceLine goes to the PTX of a line of an input that is compiled.
func (e *explorer) goToSourceLine(input string, line int) {
	e.Await(func(last bool) bool {
		snapshot := e.load.Snapshot
		if !last || len(snapshot.Modules) == 0 {
			return last
		}
		e.load.Tasks.Answer(func(ctx context.Context) (func(), error) {
			at, found, err := snapshot.FirstFrom(ctx, input, line)
			return func() {
				if found > 0 {
					e.GoTo(at)
				}
				if found != line {
					e.Say(fmt.Sprintf("No instruction came from line %d of %s.", line, input))
				}
			}, err
		})
		return true
	})
}
