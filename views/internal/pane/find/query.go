package find

import (
	"context"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/search/query"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

func (f finder) askQuery() {
	p, before := f.host.Ask("Find", "a query, such as: ld global bits<128"), f.host.Matches()
	p.Small = true
	p.Choices = &widget.List{Title: "Terms", Corner: paint.Dim("tab completes · a|b either · !a not")}
	p.Cancelled = func() { f.host.SetMatches(before) }
	p.Completed = p.Choices.Enter
	p.Changed = func(text string) {
		f.offerTerms(p, text)
		f.countLive(p, text)
	}
	p.Refresh = func() {
		if !p.Work.Busy() || !f.host.Workspace().Loading {
			f.countLive(p, p.Text())
		}
	}
	p.Accepted = func(text string) {
		q, err := query.Parse(text)
		if err != nil {
			p.Note = paint.Text(paint.Error, err.Error())
			return
		}
		p.Close()
		f.host.Await(func(last bool) bool {
			if _, total := f.host.Workspace().Progress.Bytes(); !last && total > 0 {
				return false // a file will soon be whole, where a pipe may never be
			}
			if q.Needs(figure.Assembled) {
				f.assembler.AwaitAll(func() { f.runQuery(q) })
			} else {
				f.runQuery(q)
			}
			return true
		})
	}
	p.Changed("")
}

func (f finder) offerTerms(p *widget.Prompt, text string) {
	var modules []*model.Module
	if m := f.host.Cursor().Sheet.Module; m != nil {
		modules = append(modules, m)
	}
	start, completions := query.Complete(text, modules...)
	p.Choices.Entries, p.Choices.Empty = nil, "No term starts like that."
	p.Choices.Rewind()
	for _, c := range completions {
		draw := func(int) paint.Line {
			return paint.Text(paint.Opcode, " "+style.Pad(style.Printable(c.Term), 18)).Add(paint.Faint, " "+c.Help)
		}
		p.Choices.Add(widget.Entry{Draw: draw, Open: func() {
			completed := text[:start] + c.Term
			if !strings.ContainsAny(c.Term[len(c.Term)-1:], ":<>=") {
				completed += " "
			}
			p.SetText(completed)
			p.Changed(completed)
		}})
	}
}

// countLive marks and counts what the text typed so far matches.
func (f finder) countLive(p *widget.Prompt, text string) {
	refuse := func(err error) { p.Note, p.Choices.Entries, p.Choices.Empty = nil, nil, err.Error() }
	p.Work.Cancel()
	q, err := query.Parse(text)
	if err != nil {
		f.host.SetMatches(nil)
		p.Note = nil
		// An unfinished term is no mistake while something completes it.
		if strings.TrimSpace(text) != "" && (len(p.Choices.Entries) == 0 || strings.HasSuffix(text, " ")) {
			refuse(err)
		}
		return
	}
	f.host.SetMatches(f.matchesOf(q))
	p.Note = paint.Dim("counting…")
	w := f.host.Workspace()
	snapshot, notes := w.Snapshot, f.notes()
	w.Tasks.Start(&p.Work, func(ctx context.Context) (func(), error) {
		found, err := newCounter(q, notes).count(ctx, snapshot)
		return func() {
			p.Note = paint.Text(paint.Accent, found.total())
			if err != nil {
				refuse(err)
			}
		}, nil
	})
}

func (f finder) matchesOf(q *query.Query) *pane.Matches {
	w := f.host.Workspace()
	ctx, notes := w.Tasks.Context, f.notes()
	return &pane.Matches{
		Label: q.String(),
		Slow:  q.Needs(figure.WorkedOut),
		May: func(_ workspace.Snapshot, sheet workspace.Sheet) bool {
			if sheet.Function() == nil || !notes.canTell(q, sheet.Function()) {
				return false
			}
			_, most := q.Bounds(sheet.Function())
			return most > 0
		},
		In: func(page *workspace.Page) []int {
			if page.Function() == nil || !notes.canTell(q, page.Function()) {
				return nil
			}
			informed, _ := notes.inform(ctx, q, page.Code.Module, []*model.Function{page.Function()})
			return informed.Statements(page.Code)
		},
	}
}

// runQuery goes to the first match. It lists the functions when several have some, or yet may.
func (f finder) runQuery(q *query.Query) {
	w, from := f.host.Workspace(), f.host.Here()
	if !w.Has(from) {
		from = f.host.Cursor().Place
	}
	var found count
	counter, list := newCounter(q, f.notes()), pane.NewList(f.host, q.String())
	job := func(ctx context.Context, snapshot workspace.Snapshot) (func(), bool, error) {
		latest, err := counter.count(ctx, snapshot)
		return func() {
			found = latest
			list.SetBuilder(f.lister(q, latest))
		}, !snapshot.Loading, err
	}
	matches := f.matchesOf(q)
	matches.Select = func() *pane.Selection {
		s := f.selectAll(matches)
		s.Leads = true
		if !found.unfinished {
			s.What = style.Plural(found.matches(), "match") + " of " + q.String()
		}
		return s
	}
	list.Grow = w.AnswerAndGrow(job, func() {
		switch {
		case found.unfinished || len(found.tallies) > 1:
			f.host.ShowMatches(matches, list)
		case len(found.tallies) == 1:
			f.host.ShowMatches(matches, nil)
		default:
			f.host.SetMatches(nil)
			f.host.Say(found.none(q))
		}
		if len(found.tallies) > 0 {
			f.seek(from, 1, true)
		}
	})
}

func (f finder) lister(q *query.Query, found count) widget.Builder {
	return func(l *widget.List, _ int) {
		l.Corner, l.Footnote = paint.Dim(found.total()), paint.Dim("n steps through all · tab comes here")
		l.Empty = found.none(q)
		tallies := found.tallies
		names := f.host.Names().Distinguish(len(tallies), func(i int) *model.Function { return tallies[i].Function })
		for _, t := range tallies {
			at := workspace.PlaceOf(t.slot, t.Function.Extent)
			open := func() {
				pane.ListStatements(f.host, at, q.String()+" in "+f.host.Names().Function(t.Function), f.matchesOf(q).In)
			}
			l.Add(widget.Entry{Place: &at, Open: open, Draw: func(width int) paint.Line {
				digits := len(style.Count(tallies[0].Count)) + 1
				line := paint.Text(paint.Accent, style.Pad(style.Count(t.Count), -digits))
				line = line.Add(paint.Plain, " "+names.Of(t.Function, width-digits-12))
				return paint.Between(line, code.ModuleTag(f.host.Workspace().Modules, t.slot), width)
			}})
		}
	}
}
