package screen

import (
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
	help.build = func(width int) { help.addLines(helpColumns(width, e.height-4)...) }
	e.showReport(help)
}

// helpColumns sets the groups of actions side by side, as far as they fit.
func helpColumns(width, height int) []paint.Line {
	const keysWidth, columnWidth = 15, 66
	var groups [][]paint.Line
	for i, a := range actions {
		if i == 0 || a.group != actions[i-1].group {
			groups = append(groups, []paint.Line{paint.Text(paint.Bold, " "+a.group)})
		}
		keys := strings.TrimSuffix(a.binding.Help().Key, ", ctrl+h")
		row := paint.Text(paint.Accent, "  "+style.Pad(keys, keysWidth)).Add(paint.Plain, a.binding.Help().Desc)
		groups[len(groups)-1] = append(groups[len(groups)-1], row)
	}
	// Moving is what people can guess, so it comes last.
	groups = append(groups[1:], groups[0])
	columns := max(width/columnWidth, 1)
	perColumn := max(min(height, len(actions)*2/3), (len(actions)+2*len(groups))/columns+1)
	var lines []paint.Line
	column, y := 0, 0
	for _, rows := range groups {
		if y > 0 && y+len(rows) > perColumn && column+1 < columns {
			column, y = column+1, 0
		}
		for _, row := range append(rows, nil) {
			if y == len(lines) {
				lines = append(lines, nil)
			}
			lines[y], y = lines[y].Fit(column*columnWidth).Join(row), y+1
		}
	}
	return lines
}

// askAction opens the command palette.
func (e *Explorer) askAction() {
	var names []string
	var offered []action
	for _, a := range append(actions[len(movingActions()):len(actions):len(actions)], movingActions()...) {
		if a.applies(e) {
			names, offered = append(names, a.binding.Help().Desc), append(offered, a)
		}
	}
	p := e.ask("Run", "the name of an action")
	p.changed = func(text string) {
		p.choices = e.newList("Actions")
		for _, i := range rankNames(names, text) {
			a := offered[i]
			p.choices.add(entry{
				line:  paint.Text(paint.Plain, " ").Join(marked(names[i], text, paint.Plain)),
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
