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
	finder
	prompt   *widget.Prompt
	searched string // the text that the choices are for
	all      bool   // they go past the first results

	names     []search.Name
	total     int
	text      *textResult // nil while none is known
	textKnown bool
}

func (f finder) askSearch() {
	prepare(f.host.Workspace())
	p := f.host.Ask("/", "an opcode, kernel, variable, label or any text")
	s := &searcher{finder: f, prompt: p}
	p.Choices = &widget.List{Title: "Search"}
	p.Choices.Empty = "Type a few letters: ldglobalv4 finds ld.global.nc.v4.b32. " +
		"Several words may come in any order, and !word leaves names out."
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
		case text == s.searched && len(p.Choices.Entries) > 0 && (s.textKnown || s.textRow() > 0 || p.Choices.Row > 0):
			p.Choices.Enter()
		default:
			s.accept()
		}
	}
}

func (s *searcher) run(slot *task.Slot, then func()) {
	w, sheet := s.host.Workspace(), s.host.Cursor().Sheet
	text, all, snapshot := s.prompt.Text(), s.all, w.Snapshot
	options := search.Options{Limit: firstResults, Families: true, Near: sheet.Function(), NearModule: sheet.Module}
	w.Tasks.Start(slot, func(ctx context.Context) (func(), error) {
		names, total := snapshot.Index.Search(ctx, text, options)
		if all && total > len(names) {
			names = append(names, rest(ctx, &snapshot.Index, text, options, names)...)
			total = len(names)
		}
		return func() {
			s.takeNames(text, names, total)
			s.list(snapshot.Caveat())
			// The names show at once. Finding the text may take a moment longer.
			s.runText(slot, snapshot, false, func() {
				then()
				switch {
				case s.prompt.IsClosed():
				case snapshot.Loading && !w.Loading: // the last of the input came meanwhile
					s.run(&s.prompt.Work, func() {})
				case s.text != nil && !s.text.counted && !w.Loading:
					s.runText(&s.prompt.Work, snapshot, true, func() {})
				}
			})
		}, nil
	})
}

func (s *searcher) takeNames(text string, names []search.Name, total int) {
	if text != s.searched {
		s.prompt.Choices.Rewind()
		s.text, s.textKnown = nil, false
	}
	s.searched, s.names, s.total = text, names, total
}

// runText looks for the search's words as plain text.
func (s *searcher) runText(slot *task.Slot, snapshot workspace.Snapshot, count bool, then func()) {
	w, phrase := s.host.Workspace(), search.NewPhrase(s.searched)
	if phrase == nil || s.text != nil && !count {
		then()
		return
	}
	t := workspace.Local[texts](w)
	w.Tasks.Start(slot, func(ctx context.Context) (func(), error) {
		found, err := findText(ctx, t, snapshot, phrase, count)
		return func() {
			if row := &s.prompt.Choices.Row; s.text == nil && found != nil && *row > 0 && *row >= s.textRow() {
				*row++ // The cursor stays on its name.
			}
			s.text, s.textKnown = found, true
			s.list(snapshot.Caveat())
			then()
		}, err
	})
}

// textRow is where the text goes: after the first names that hold the words, and before any guess.
func (s *searcher) textRow() (row int) {
	const lowest = 5
	for row < min(len(s.names), lowest) && !s.names[row].Guessed {
		row++
	}
	return row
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

func (s *searcher) list(caveat string) {
	choices, text := s.prompt.Choices, s.searched
	choices.Entries, choices.Corner, choices.Unlisted = nil, nil, s.total-len(s.names)
	if strings.TrimSpace(text) == "" {
		return
	}
	for _, name := range s.names {
		choices.Add(widget.Entry{
			Open: func() { s.goTo(name) },
			Draw: func(width int) paint.Line { return nameLine(name, text, s.host.Names().Raw, width) },
		})
	}
	found := style.Plural(s.total, "result")
	if s.text != nil {
		found += " by name, and plain text"
		choices.Entries = slices.Insert(choices.Entries, s.textRow(), widget.Entry{Open: s.goToText, Draw: s.text.line})
	}
	choices.Corner = paint.Dim(found + caveat)
	choices.Empty = "No name has those letters" + caveat + "."
	if s.textKnown {
		choices.Empty = "No name has those letters, and no line that text" + caveat + "."
	}
}

const kindWidth = 11

func nameLine(name search.Name, text string, raw bool, width int) paint.Line {
	if name.Instances > 1 {
		kind := name.Kind.String()
		if name.IsFamily() {
			kind = "family"
		}
		line := paint.Dim(style.Pad(" "+kind, kindWidth)).Join(code.Marked(name.Text(), text, paint.Plain))
		return paint.Between(line, paint.Text(paint.Accent, "×"+style.Count(name.Instances)+" "), width)
	}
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

func (s *searcher) goToText() {
	s.prompt.Close()
	from := s.host.Cursor().Place
	s.host.ShowMatches(s.selectable(s.text.matches(workspace.Local[texts](s.host.Workspace()))), nil)
	s.seek(from, 1, true)
}

func (s *searcher) goTo(name search.Name) {
	s.prompt.Close()
	w := s.host.Workspace()
	if w.Loading { // the index runs a little ahead of the screen
		w.Snapshot = w.Latest()
		s.host.Announce(pane.Modules)
	}
	if name.Instances > 1 {
		s.openFamily(name.Function, name.Narrowing(s.searched))
		return
	}
	at := workspace.Place{Slot: max(w.SlotOf(name.Module), 0), Line: name.Line}
	if name.Kind == search.Function {
		at.Offset = name.Function.Extent.Offset
	}
	if name.Kind == search.Opcode && s.host.Mode().InCode() {
		at = s.host.Cursor().Place
	}
	s.host.ShowMatches(s.selectable(occurrencesOf(name)), nil)
	s.seek(at, 1, true)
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
