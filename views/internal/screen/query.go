package screen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/search/query"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// tally is how often a query matches in one function.
type tally struct {
	slot int
	query.Result
}

func (e *Explorer) askQuery() {
	p := e.ask("Find", "a query, such as: ld global bits<128")
	p.small, p.choices = true, e.newList("Terms")
	p.choices.corner = faint("tab completes" + dot + "a|b either" + dot + "!a not")
	before := e.finding
	p.cancelled = func() { e.setFinding(before) }
	p.completed = func() { p.choices.enter() }
	p.changed = func(text string) {
		e.offerTerms(p, text)
		e.countLive(p, text)
	}
	p.refresh = func() {
		if !e.tasks.busy(searchTask) || !e.snapshot.Loading {
			e.countLive(p, p.input.Value())
		}
	}
	p.accepted = func(text string) {
		q, err := query.Parse(text)
		if err != nil {
			p.note = errorLine(err)
			return
		}
		e.prompt = nil
		e.tasks.cancel(searchTask)
		e.await(func(last bool) bool {
			if _, total := e.progress(); !last && total > 0 {
				return false // a file will soon be whole, where a pipe may never be
			}
			e.runQuery(q)
			return true
		})
	}
	p.changed("")
}

func (e *Explorer) offerTerms(p *prompt, text string) {
	var modules []*model.Module
	if m := e.listing.sheet.Module; m != nil {
		modules = append(modules, m)
	}
	start, completions := query.Complete(text, modules...)
	p.choices.entries, p.choices.window = nil, window{}
	p.choices.empty = "No term starts like that."
	for _, c := range completions[:min(len(completions), shownResults)] {
		p.choices.add(entry{
			line: paint.Text(paint.Opcode, " "+style.Pad(style.Printable(c.Term), 18)).Add(paint.Faint, " "+c.Help),
			open: func() {
				completed := text[:start] + c.Term
				if !strings.ContainsAny(c.Term[len(c.Term)-1:], ":<>=") {
					completed += " "
				}
				p.setText(completed)
				p.changed(completed)
			},
		})
	}
}

// countLive marks and counts what the text typed so far matches.
func (e *Explorer) countLive(p *prompt, text string) {
	q, err := query.Parse(text)
	if e.tasks.cancel(searchTask); err != nil {
		e.setFinding(nil)
		// An unfinished term is no mistake while something completes it.
		if p.note = nil; strings.TrimSpace(text) != "" && (len(p.choices.entries) == 0 || strings.HasSuffix(text, " ")) {
			p.choices.entries, p.choices.empty = nil, err.Error()
		}
		return
	}
	e.setFinding(findingOf(q))
	p.note = faint("counting…")
	w, snapshot := e.workspace, e.snapshot
	e.background(searchTask, func(ctx context.Context) (func(), error) {
		tallies, err := count(ctx, w, snapshot, q)
		return func() {
			if p.note = paint.Text(paint.Accent, totalOf(tallies)); err != nil {
				p.note, p.choices.entries, p.choices.empty = nil, nil, err.Error()
			}
		}, nil
	})
}

func findingOf(q *query.Query) *finding {
	return &finding{
		label: q.String(),
		may: func(sheet workspace.Sheet) bool {
			if sheet.Function() == nil {
				return false
			}
			_, most := q.Bounds(sheet.Function())
			return most > 0
		},
		in: func(page *workspace.Page) []int {
			if page.Function() == nil {
				return nil
			}
			return q.Statements(page.Code)
		},
	}
}

func count(ctx context.Context, w *workspace.Workspace, snapshot workspace.Snapshot, q *query.Query) (tallies []tally, err error) {
	answerable := false
	var unanswerable error
	for slot, m := range snapshot.Modules {
		functions := w.Functions(m)
		if err := q.Answerable(m, functions); err != nil {
			unanswerable = err
			continue
		}
		answerable = answerable || len(functions) > 0
		for result, err := range q.Count(ctx, analysis.New(m), functions) {
			if err != nil {
				return nil, err
			}
			if result.Count > 0 {
				tallies = append(tallies, tally{slot, result})
			}
		}
	}
	if !answerable {
		return nil, unanswerable
	}
	return tallies, nil
}

func totalOf(tallies []tally) string {
	total := 0
	for _, t := range tallies {
		total += t.Count
	}
	if total == 0 {
		return "no match"
	}
	return style.Plural(total, "match") + " in " + style.Plural(len(tallies), "function")
}

// runQuery goes to the first match, and lists the functions when several have some.
func (e *Explorer) runQuery(q *query.Query) {
	w, snapshot, from := e.workspace, e.snapshot, e.here()
	if from.Slot < 0 {
		from = e.listing.place()
	}
	e.background(answerTask, func(ctx context.Context) (func(), error) {
		tallies, err := count(ctx, w, snapshot, q)
		return func() {
			if len(tallies) == 0 {
				e.setFinding(nil)
				e.say("No instruction matches " + q.String() + ".")
				return
			}
			e.remember()
			if e.results, e.focus = nil, e.listing; len(tallies) > 1 {
				e.results = e.tallyList(q, tallies)
			}
			e.setFinding(findingOf(q))
			e.stepFinding(from, 1, true)
		}, err
	})
}

func (e *Explorer) tallyList(q *query.Query, tallies []tally) *list {
	results := e.newList(q.String())
	results.corner, results.footnote = faint(totalOf(tallies)), faint("n steps through all"+dot+"tab comes here")
	slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(b.Count, a.Count) })
	digits := len(style.Count(tallies[0].Count)) + 1
	names := e.distinguish(len(tallies), func(i int) *model.Function { return tallies[i].Function })
	for _, t := range tallies {
		at := workspace.PlaceOf(t.slot, t.Function.Extent)
		results.add(entry{
			place: &at,
			open:  func() { e.listFound(at, q.String()+" in "+e.functionName(t.Function), findingOf(q).in) },
			draw: func(width int) paint.Line {
				name := paint.Text(paint.Accent, style.Pad(style.Count(t.Count), -digits)).Add(paint.Plain, " "+names.of(t.Function, width-digits-12))
				return paint.Between(name, e.moduleTag(t.slot), width)
			},
		})
	}
	return results
}
