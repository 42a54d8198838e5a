package screen

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// visit is a state of the screen to come back to.
type visit struct {
	view
	at     workspace.Place
	part   int
	top    int
	result int // the cursor of the results
}

type history struct {
	back, forward []visit
	skip          bool // the next screen replaces this one
}

const longestHistory = 200

func (e *Explorer) visit() visit {
	v := visit{view: e.view, at: e.listing.place(), part: e.listing.part, top: e.listing.top}
	if e.results != nil {
		v.result = e.results.cursor
	}
	return v
}

// remember records the screen as it is, before a jump.
func (e *Explorer) remember() {
	if e.listing.settled = true; e.history.skip {
		e.history.skip = false
		return
	}
	e.history.back = append(e.history.back[max(len(e.history.back)-longestHistory, 0):], e.visit())
	e.history.forward = nil
}

func (e *Explorer) goBack() {
	e.travel(&e.history.back, &e.history.forward, "There is nothing to go back to.")
}

func (e *Explorer) goForward() {
	e.travel(&e.history.forward, &e.history.back, "There is nothing to go forward to.")
}

func (e *Explorer) travel(from, to *[]visit, otherwise string) {
	if len(*from) == 0 {
		e.say(otherwise)
		return
	}
	v := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, e.visit())
	if e.view = v.view; e.results != nil {
		e.results.cursor = v.result
	}
	e.show(v.at, answerTask, func() {
		e.listing.part, e.listing.top = v.part, v.top
		e.listing.recenter = false
	})
}

// escape undoes the innermost thing that is open.
func (e *Explorer) escape() {
	switch {
	case e.focus == e.inspector:
		e.inspect()
	case e.zoomed:
		e.zoomed = false
	case inTable(e) && e.table.filter != "":
		e.table.setFilter("")
	case !inCode(e) && canGoBack(e):
		e.goBack()
	case !inCode(e):
		e.main, e.focus = e.listing, e.listing
	case e.listing.anchor >= 0:
		e.listing.anchor = -1
	case e.results != nil || e.finding != nil:
		if e.focus == e.results {
			e.focus = e.listing
		}
		e.results = nil
		e.setFinding(nil)
	case e.side != e.inspector:
		e.toggleSide(e.side)
	}
}

// goTo jumps to a place in the listing.
func (e *Explorer) goTo(at workspace.Place) {
	if !e.isOpen(at) {
		return
	}
	e.remember()
	e.main, e.focus = e.listing, e.listing
	e.show(at, answerTask, nil)
}

// preview shows a place that a cursor passes over, and holds no key up.
func (e *Explorer) preview(at workspace.Place) {
	e.listing.settled = true
	e.show(at, previewTask, nil)
}

// show puts the listing's cursor on a place, and then runs arrived, if it is not nil.
func (e *Explorer) show(at workspace.Place, kind task, arrived func()) {
	if !e.isOpen(at) {
		return
	}
	e.listing.open(workspace.SheetAt(e.snapshot.Modules[at.Slot], at), at, kind, arrived)
}

// showReport gives the whole screen to a pane.
func (e *Explorer) showReport(p pane) {
	e.remember()
	e.main, e.focus = p, p
}

// showResults opens a list under the listing, which follows its cursor.
func (e *Explorer) showResults(results *list) {
	e.remember()
	e.main, e.results, e.focus = e.listing, results, results
	e.setFinding(nil)
	results.skipText(1)
	results.follow()
}

func (e *Explorer) toggleSide(p pane) {
	if !inCode(e) {
		if e.goTo(e.here()); !inCode(e) {
			return
		}
	} else if e.side == p {
		p = e.inspector
	}
	if e.focus == e.side || e.focus == e.outline && p != e.inspector {
		e.focus = e.listing
	}
	if e.side = p; e.width < sideFrom && e.results != nil {
		e.results, e.focus = nil, e.listing
	}
	e.pageChanged()
}

// inspect gives the inspector the focus, and with it more room.
func (e *Explorer) inspect() {
	if !inCode(e) && !inComparison(e) {
		if e.goTo(e.here()); !inCode(e) {
			return
		}
	}
	if e.focus == e.inspector {
		e.focus, e.zoomed = e.main, false
	} else {
		e.side, e.focus, e.zoomed = e.inspector, e.inspector, e.width < sideFrom || inComparison(e)
	}
}

func (e *Explorer) toggleRaw() {
	e.raw = !e.raw
	e.outline.rebuild()
	e.listing.layOut()
	if e.raw {
		e.say("Names and operands are as in the file. r demangles them again.")
	}
}

// nowhere is the place of what the open build does not have.
var nowhere = workspace.Place{Slot: -1}

// isOpen reports whether a place can be shown, and otherwise says why not.
func (e *Explorer) isOpen(at workspace.Place) bool {
	if at.Slot < 0 {
		e.say("This needs a function of the new build under the cursor.")
	}
	return 0 <= at.Slot && at.Slot < len(e.snapshot.Modules)
}

// here returns the place that the focused pane stands for.
func (e *Explorer) here() workspace.Place {
	switch p := e.main.(type) {
	case *table:
		if row := p.current(); row != nil {
			return p.placeOf(row)
		}
	case *comparison:
		return p.place()
	case *list:
		if at := p.current().place; at != nil {
			return *at
		}
		if p.subject != nil {
			return *p.subject
		}
	}
	return e.listing.place()
}

// withPage answers a key from the analysed page of a place.
func (e *Explorer) withPage(at workspace.Place, answer func(context.Context, *workspace.Page, *workspace.Analysis) (func(), error)) {
	if !e.isOpen(at) {
		return
	}
	w, sheet := e.workspace, workspace.SheetAt(e.snapshot.Modules[at.Slot], at)
	e.background(answerTask, func(ctx context.Context) (func(), error) {
		page, err := w.Page(sheet)
		if err != nil {
			return nil, err
		}
		analysis := page.Analyse()
		if analysis.Err != nil {
			return nil, analysis.Err
		}
		return answer(ctx, page, analysis)
	})
}

var errNoFunction = errors.New("this needs a function: move to one, or press ] for the next")

// stepFunction goes to the next or the previous definition.
func (e *Explorer) stepFunction(step int) {
	if c, ok := e.main.(*comparison); ok {
		c.stepFunction(step)
		return
	}
	report, _ := e.main.(*list)
	if !inCode(e) && (report == nil || report.showFor == nil) || e.listing.sheet.Module == nil {
		e.focus.move(step)
		return
	}
	from := e.listing.sheet
	if report != nil {
		from = workspace.SheetAt(e.snapshot.Modules[report.subject.Slot], *report.subject)
	}
	for sheet, ok := e.snapshot.Beside(from, step); ok; sheet, ok = e.snapshot.Beside(sheet, step) {
		if f := sheet.Function(); f != nil && e.workspace.Shows(f) {
			e.preview(workspace.PlaceOf(sheet.Slot, f.Extent))
			if e.outline.reveal(); report != nil {
				e.history.skip = true
				report.showFor(workspace.PlaceOf(sheet.Slot, f.Extent))
			}
			return
		}
	}
	e.say("There is no other function that way.")
}

func (e *Explorer) askLine() {
	p := e.ask("Line", "a line of the PTX")
	p.accepted = func(text string) {
		line, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(text), ",", ""))
		if err != nil || line < 1 {
			p.note = errorLine(errors.New("a line is a number from 1"))
			return
		}
		e.prompt = nil
		if m := e.listing.sheet.Module; m != nil && m.Embedded {
			e.goTo(workspace.Place{Slot: e.listing.sheet.Slot, Line: line})
		} else if m != nil {
			e.goToLine(m.Input, line)
		}
	}
}

// goToLine goes to a line of an input, as soon as it has loaded.
func (e *Explorer) goToLine(input string, line int) {
	e.await(func(last bool) bool {
		slot := -1
		var end int
		for i, m := range e.snapshot.Modules {
			if m.Input != input {
				continue
			}
			if slot, end = i, lastLine(m); line <= end {
				break
			}
		}
		if slot < 0 || line > end && !last {
			return false
		}
		if e.goTo(workspace.Place{Slot: slot, Line: line}); line > end {
			e.say(fmt.Sprintf("There is no line %s: the last is %s.", style.Count(line), style.Count(end)))
		}
		return true
	})
}

func lastLine(m *model.Module) int { return m.Items[len(m.Items)-1].EndLine }
