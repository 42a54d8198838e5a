package screen

import (
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

const helpTitle = "Keys"

func (e *Explorer) toggleHelp() {
	if shown, ok := e.main.(*list); ok && shown.title == helpTitle {
		e.goBack()
		return
	}
	help := e.newList(helpTitle)
	help.reading, help.footnote = true, faint("j scrolls"+dot+"ctrl+p runs any of these by name"+dot+"esc closes")
	help.build = func(width int) { help.addLines(helpColumns(width)...) }
	e.showReport(help)
}

// helpColumns sets the groups of actions side by side, as far as they fit.
func helpColumns(width int) []paint.Line {
	keysWidth, columnWidth := 15, 50
	if width < 2*columnWidth {
		keysWidth, columnWidth = 7, 39
	}
	var groups [][]paint.Line
	for i, a := range actions {
		if i == 0 || a.group != actions[i-1].group {
			groups = append(groups, []paint.Line{paint.Text(paint.Bold, " "+a.group)})
		}
		keys := strings.TrimSuffix(a.binding.Help().Key, ", ctrl+h")
		if style.Width(keys) >= keysWidth {
			keys, _, _ = strings.Cut(keys, ",")
		}
		row := paint.Text(paint.Accent, " "+style.Pad(keys+" ", keysWidth)).Add(paint.Plain, a.binding.Help().Desc)
		groups[len(groups)-1] = append(groups[len(groups)-1], row)
	}
	// Moving is what people can guess, so it comes last. Each group goes in the shortest column.
	columns := make([][]paint.Line, min(max(width/columnWidth, 1), 3))
	for _, rows := range append(groups[1:], groups[0]) {
		shortest := slices.MinFunc(columns, func(a, b []paint.Line) int { return len(a) - len(b) })
		i := slices.IndexFunc(columns, func(column []paint.Line) bool { return len(column) == len(shortest) })
		columns[i] = append(append(shortest, rows...), nil)
	}
	var lines []paint.Line
	for x, column := range columns {
		for y, row := range column {
			if y == len(lines) {
				lines = append(lines, nil)
			}
			lines[y] = lines[y].Fit(x * columnWidth).Join(row)
		}
	}
	return lines[:len(lines)-1]
}

// askAction opens the command palette.
func (e *Explorer) askAction() {
	var names []string
	var offered []action
	for _, a := range slices.Concat(actions[len(movingActions()):], movingActions()) {
		if a.applies(e) {
			names, offered = append(names, a.binding.Help().Desc+"  "+a.topics), append(offered, a)
		}
	}
	p := e.ask("Run", "the name of an action")
	p.changed = func(text string) {
		p.choices = e.newList("Actions")
		for _, i := range rankNames(names, text) {
			a := offered[i]
			p.choices.add(entry{
				line:  paint.Text(paint.Plain, " ").Join(marked(a.binding.Help().Desc, text, paint.Plain)),
				right: paint.Text(paint.Accent, a.binding.Help().Key+" "),
				open:  func() { e.prompt = nil; a.run(e) },
			})
		}
		p.choices.empty = "No action has such a name."
	}
	p.accepted = func(string) { p.choices.enter() }
	p.changed("")
}

// rankNames returns the indexes of the names that match text: those that hold
// each of its words, and then those that have its letters.
func rankNames(names []string, text string) (order []int) {
	taken := map[int]bool{}
	for i, name := range names {
		taken[i] = holdsWords(name, text)
		if taken[i] {
			order = append(order, i)
		}
	}
	for _, match := range fuzzy.Find(text, names) {
		if !taken[match.Index] {
			order = append(order, match.Index)
		}
	}
	return order
}

func holdsWords(name, text string) bool {
	name = strings.ToLower(name)
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if !strings.Contains(name, word) {
			return false
		}
	}
	return true
}
