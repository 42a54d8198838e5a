package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/search"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// shownResults is how many results of a search are listed.
const shownResults = 200

func (e *Explorer) askSearch() {
	p := e.ask("/", "an opcode, kernel, variable, parameter or label")
	p.choices = e.newList("Search")
	p.choices.empty = "Type a few letters: ldglobalv4 finds ld.global.nc.v4.b32. Several words may come in any order."
	searched := ""
	run := func(kind task, then func()) {
		text, w := p.input.Value(), e.workspace
		options := search.Options{Limit: shownResults}
		if sheet := e.listing.sheet; sheet.Module != nil {
			options.Near, options.NearModule = sheet.Function(), sheet.Module
		}
		e.background(kind, func(ctx context.Context) (func(), error) {
			names, total := w.Names.Search(ctx, text, options)
			return func() {
				if text != searched {
					p.choices.window = window{}
				}
				searched = text
				e.listNames(p.choices, text, names, total)
				then()
			}, nil
		})
	}
	p.changed = func(string) { run(searchTask, func() {}) }
	p.refresh = func() {
		if !e.tasks.busy(searchTask) && !e.tasks.busy(answerTask) || !e.snapshot.Loading {
			run(searchTask, func() {})
		}
	}
	var accept func()
	accept = func() {
		last := !e.snapshot.Loading
		run(answerTask, func() {
			if len(p.choices.entries) > 0 {
				p.choices.enter()
			} else if !last {
				// What was asked for may still come.
				seen := e.snapshot.Instructions
				e.await(func(last bool) bool {
					if !last && e.snapshot.Instructions == seen {
						return false
					}
					accept()
					return true
				})
			}
		})
	}
	p.accepted = func(text string) {
		switch {
		case strings.TrimSpace(text) == "":
			e.prompt = nil
		case text == searched && len(p.choices.entries) > 0:
			p.choices.enter()
		default:
			e.tasks.cancel(searchTask)
			accept()
		}
	}
}

func (e *Explorer) listNames(choices *list, text string, names []search.Name, total int) {
	choices.entries, choices.corner = nil, nil
	if strings.TrimSpace(text) == "" {
		return
	}
	choices.corner, choices.empty = faint(style.Plural(total, "result")), "No opcode, function, variable, parameter or label has those letters. For a register, use a query: esc, then f and %r12."
	if e.snapshot.Loading {
		choices.corner = choices.corner.Add(paint.Faint, " so far")
	}
	for _, name := range names {
		choices.add(entry{open: func() { e.goToName(name) }, draw: func(width int) paint.Line { return e.nameLine(name, text, width) }})
	}
}

func (e *Explorer) nameLine(name search.Name, text string, width int) paint.Line {
	kind, shown, s := name.Kind.String(), name.Text(), paint.Plain
	right := faint(style.Count(name.Count) + " ")
	switch name.Kind {
	case search.Opcode:
		s = paint.Opcode
	case search.Function:
		if short := name.Function.Names().Short; holdsWords(short, text) || !holdsWords(shown, text) {
			shown = short
		}
		if name.Function.Kind == model.Entry {
			kind = "kernel"
		}
	case search.Label:
		s = paint.Label
	}
	if e.raw || !holdsWords(shown, text) && holdsWords(name.Name, text) {
		shown = name.Name
	}
	line := marked(shown, text, s)
	if name.Function != nil && name.Kind > search.Function && !strings.Contains(name.Name, name.Function.Name) {
		line = line.Add(paint.Faint, "  in "+name.Function.Names().Plain)
	}
	const kindWidth = 11
	return paint.Between(faint(fmt.Sprintf(" %-*s", kindWidth-1, kind)).Join(elide(line, width-kindWidth-right.Width()-1)), right, width)
}

// marked shows which letters of a name the words of text match.
func marked(name, text string, s paint.Style) (line paint.Line) {
	for run, matched := range search.Marked(name, text) {
		if matched {
			line = line.Add(paint.Accent|paint.Match, run)
		} else {
			line = line.Add(s, run)
		}
	}
	return line
}

// elide shortens the runs between a long name's matches, so that all of them show.
func elide(line paint.Line, width int) paint.Line {
	const kept = 12
	for i := len(line) - 2; i >= 0 && line[:len(line)-1].Width() > width-kept; i-- {
		if text := line[i].Text; len(text) > 2*kept+1 && line[i].Style&paint.Match == 0 {
			line[i].Text = text[:kept] + "…" + text[len(text)-kept:]
		}
	}
	return line
}

func (e *Explorer) goToName(name search.Name) {
	e.prompt = nil
	e.tasks.cancel(searchTask)
	e.remember()
	e.results = nil
	w := e.workspace
	e.setFinding(&finding{
		label: style.Clip(style.Printable(readableName(name.Name, nil, false)), 30),
		in:    func(page *workspace.Page) []int { return name.Occurrences(page.Body) },
		may: func(sheet workspace.Sheet) bool {
			declared := name.Kind != search.Opcode && w.Table(sheet.Slot, sheet.Module).Lookup(name.Name) != nil
			return slices.ContainsFunc(sheet.Items(), func(item *model.Item) bool { return name.MayOccurIn(item, declared) })
		},
	})
	// The index runs a little ahead of the screen's snapshot.
	e.snapshot.Modules = w.Snapshot().Modules
	e.outline.rebuild()
	at := workspace.Place{Slot: max(e.snapshot.SlotOf(name.Module), 0), Line: name.Line}
	if name.Kind == search.Function {
		at.Offset = name.Function.Extent.Offset
	}
	if name.Kind == search.Opcode && inCode(e) {
		at = e.listing.place()
	}
	e.focus = e.listing
	e.stepFinding(at, 1, true)
}
