package find

import (
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/search"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// firstResults is how many are ranked at each key. The rest are fetched when the cursor nears them.
const firstResults = 200

// searcher is one search, from the opening of its prompt.
type searcher struct {
	host     Host
	prompt   *widget.Prompt
	searched string // the text that the choices are for
	all      bool   // they go past the first results
}

func (f finder) askSearch() {
	p := f.host.Ask("/", "an opcode, kernel, variable, parameter or label")
	s := &searcher{host: f.host, prompt: p}
	p.Choices = &widget.List{Title: "Search"}
	p.Choices.Empty = "Type a few letters: ldglobalv4 finds ld.global.nc.v4.b32. Several words may come in any order."
	p.Choices.More = func() {
		s.all = true
		s.answer(func() {})
	}
	p.Changed = func(string) {
		s.all = false
		s.run(&p.Work, func() {})
	}
	p.Refresh = func() {
		if !p.Work.Busy() && !f.host.Workspace().Tasks.Answering.Busy() {
			s.run(&p.Work, func() {})
		}
	}
	p.Accepted = func(text string) {
		switch {
		case strings.TrimSpace(text) == "":
			p.Close()
		case text == s.searched && len(p.Choices.Entries) > 0:
			p.Choices.Enter()
		default:
			s.accept()
		}
	}
}

func (s *searcher) run(slot *task.Slot, then func()) {
	w, sheet := s.host.Workspace(), s.host.Cursor().Sheet
	text, all, snapshot := s.prompt.Text(), s.all, w.Snapshot
	options := search.Options{Limit: firstResults, Near: sheet.Function(), NearModule: sheet.Module}
	w.Tasks.Start(slot, func(ctx context.Context) (func(), error) {
		names, total := snapshot.Index.Search(ctx, text, options)
		if all && total > len(names) {
			names = append(names, rest(ctx, &snapshot.Index, text, options, names)...)
			total = len(names)
		}
		return func() {
			s.list(text, names, total, snapshot.Caveat())
			then()
			if snapshot.Loading && !w.Loading { // the last of the input came meanwhile
				s.run(&s.prompt.Work, func() {})
			}
		}, nil
	})
}

// rest returns all the results but the first, so that those can keep their order.
func rest(ctx context.Context, index *search.Index, text string, options search.Options, first []search.Name) []search.Name {
	listed := map[string]bool{}
	for _, name := range first {
		listed[name.Kind.String()+" "+name.Name] = true
	}
	options.Limit = 0
	all, _ := index.Search(ctx, text, options)
	return slices.DeleteFunc(all, func(name search.Name) bool { return listed[name.Kind.String()+" "+name.Name] })
}

// answer is run for a key whose successors must wait.
func (s *searcher) answer(then func()) {
	s.prompt.Work.Cancel()
	s.run(&s.host.Workspace().Tasks.Answering, then)
}

// accept opens the best result. If there is none, it may still come.
func (s *searcher) accept() {
	w := s.host.Workspace()
	seen, more := w.Instructions, w.Loading
	s.answer(func() {
		if len(s.prompt.Choices.Entries) > 0 {
			s.prompt.Choices.Enter()
		} else if more {
			s.host.Await(func(last bool) bool {
				grown := last || s.host.Workspace().Instructions != seen
				if grown {
					s.accept()
				}
				return grown
			})
		}
	})
}

func (s *searcher) list(text string, names []search.Name, total int, caveat string) {
	choices := s.prompt.Choices
	if text != s.searched {
		choices.Rewind()
	}
	s.searched = text
	choices.Entries, choices.Corner, choices.Unlisted = nil, nil, total-len(names)
	if strings.TrimSpace(text) == "" {
		return
	}
	choices.Corner = paint.Dim(style.Plural(total, "result") + caveat)
	choices.Empty = "No opcode, function, variable, parameter or label has those letters" + caveat +
		". For a register, use a query: esc, then f and %r12."
	for _, name := range names {
		choices.Add(widget.Entry{
			Open: func() { s.goTo(name) },
			Draw: func(width int) paint.Line { return nameLine(name, text, s.host.Names().Raw, width) },
		})
	}
}

func nameLine(name search.Name, text string, raw bool, width int) paint.Line {
	const kindWidth = 11
	kind, shown, s := name.Kind.String(), name.Text(), paint.Plain
	switch name.Kind {
	case search.Opcode:
		s = paint.Opcode
	case search.Function:
		if short := name.Function.Names().Short; code.HoldsWords(short, text) || !code.HoldsWords(shown, text) {
			shown = short
		}
		if name.Function.Kind == model.Entry {
			kind = "kernel"
		}
	case search.Label:
		s = paint.Label
	}
	if raw || !code.HoldsWords(shown, text) && code.HoldsWords(name.Name, text) {
		shown = name.Name
	}
	line, count := code.Marked(shown, text, s), paint.Dim(style.Count(name.Count)+" ")
	if name.Function != nil && name.Kind > search.Function && !strings.Contains(name.Name, name.Function.Name) {
		line = line.Add(paint.Faint, "  in "+name.Function.Names().Plain)
	}
	line = paint.Dim(style.Pad(" "+kind, kindWidth)).Join(elide(line, width-kindWidth-count.Width()-1))
	return paint.Between(line, count, width)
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

func (s *searcher) goTo(name search.Name) {
	s.prompt.Close()
	w := s.host.Workspace()
	if w.Loading { // the index runs a little ahead of the screen
		w.Snapshot = w.Latest()
		s.host.Announce(pane.Modules)
	}
	at := workspace.Place{Slot: max(w.SlotOf(name.Module), 0), Line: name.Line}
	if name.Kind == search.Function {
		at.Offset = name.Function.Extent.Offset
	}
	if name.Kind == search.Opcode && s.host.Mode().InCode() {
		at = s.host.Cursor().Place
	}
	s.host.ShowMatches(occurrencesOf(name), nil)
	finder{host: s.host}.seek(at, 1, true)
}

func occurrencesOf(name search.Name) *pane.Matches {
	return &pane.Matches{
		Label: code.Brief(code.Readable(name.Name, nil, false), 30),
		In:    func(page *workspace.Page) []int { return name.Occurrences(page.Body) },
		May: func(snapshot workspace.Snapshot, sheet workspace.Sheet) bool {
			declared := name.Kind != search.Opcode && snapshot.Analysed(sheet.Slot, sheet.Module).Table().Lookup(name.Name) != nil
			return slices.ContainsFunc(sheet.Items(), func(item *model.Item) bool { return name.MayOccurIn(item, declared) })
		},
	}
}
