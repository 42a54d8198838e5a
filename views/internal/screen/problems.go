package screen

import (
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/check"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// problems is what the checker found in each slot, or nil before it has run.
type problems [][]model.Diagnostic

// checkedUnasked is how many instructions are checked without the user asking,
// which takes a fraction of a second.
const checkedUnasked = 1 << 20

func (e *Explorer) checkIfSmall() {
	if e.snapshot.Instructions <= checkedUnasked && e.problems == nil {
		e.check(checkTask, func() {})
	}
}

func (e *Explorer) check(kind task, then func()) {
	w, snapshot := e.workspace, e.snapshot
	e.background(kind, func(ctx context.Context) (func(), error) {
		found := make(problems, len(snapshot.Modules))
		for slot, m := range snapshot.Modules {
			if found[slot] = m.Diagnostics; m.Partial {
				continue
			}
			var err error
			shown := slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !w.Shows(f) })
			if found[slot], err = check.New(w.Analysed(slot, m)).All(ctx, shown); err != nil {
				return nil, err
			}
		}
		return func() {
			e.problems = found
			if then(); snapshot.Loading {
				e.problems = nil
			}
		}, nil
	})
}

// diagnosticsOf returns the best that is known of a module.
func (e *Explorer) diagnosticsOf(slot int) []model.Diagnostic {
	known := e.snapshot.Modules[slot].Diagnostics
	if slot < len(e.problems) {
		known = e.problems[slot]
	}
	if assembled := e.assembler.diagnostics[slot]; len(assembled) > 0 {
		known = slices.Concat(known, assembled)
		// On a line that both fault, our message comes first: it says more.
		slices.SortStableFunc(known, func(a, b model.Diagnostic) int { return a.Line - b.Line })
	}
	return known
}

func (e *Explorer) problemCounts() (errors, warnings int) {
	for slot := range e.snapshot.Modules {
		for _, d := range e.diagnosticsOf(slot) {
			if d.Severity == model.Error {
				errors++
			} else {
				warnings++
			}
		}
	}
	return errors + len(e.snapshot.Failures), warnings
}

func (e *Explorer) listProblems() {
	if e.problems != nil {
		e.showProblems()
		return
	}
	e.say("Checking… (esc stops)")
	e.check(answerTask, e.showProblems)
}

func (e *Explorer) showProblems() {
	results := e.newList("Problems")
	results.wraps = true
	results.empty = "Nothing here that ptxas would reject. A runs the real one."
	results.build = func(width int) {
		errors, warnings := e.problemCounts()
		results.corner = faint(style.Plural(errors, "error") + ", " + style.Plural(warnings, "warning"))
		for _, failure := range e.snapshot.Failures {
			results.addProse(paint.Error, "✗ "+failure.Error(), 1, width)
		}
		for slot := range e.snapshot.Modules {
			for _, d := range e.diagnosticsOf(slot) {
				results.add(e.problemEntry(slot, d))
			}
		}
	}
	results.current()
	e.notice = nil
	e.showResults(results)
}

func (e *Explorer) problemEntry(slot int, d model.Diagnostic) entry {
	return entry{place: &workspace.Place{Slot: slot, Line: d.Line}, draw: func(int) paint.Line {
		line := paint.Text(severityStyle(d), " "+severitySign(d)+" ")
		if tag := e.moduleTag(slot); tag != nil {
			line = line.Join(tag).Add(paint.Faint, ":")
		}
		return line.Add(paint.Faint, fmt.Sprint(d.Line, " ")).Add(paint.Plain, d.Message)
	}}
}
