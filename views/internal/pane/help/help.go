// Package help lists the actions: as a page of keys, and as a palette that runs any by its name.
package help

import (
	"slices"
	"strings"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/style"
)

// Host is what the package needs of the explorer.
type Host interface {
	pane.Footer
	pane.Stage
	pane.Registry
	Back()
}

// New returns the keys.
func New(host Host) pane.Feature {
	return pane.Feature{Actions: []pane.Action{
		pane.Program.On("ctrl+p", "Run any action by name", func() { askAction(host) }).Hinted(10, "commands", nil),
		pane.Program.On("?", "Help", func() { toggle(host) }),
	}}
}

type page struct{ widget.List }

func toggle(host Host) {
	if pane.Is[*page](host.Mode()) {
		host.Back()
		return
	}
	p := &page{widget.List{Title: "Keys", Reading: true}}
	p.Footnote = paint.Dim("↓ scrolls through all the keys · esc closes · q quits")
	p.SetBuilder(func(l *widget.List, width int) {
		l.AddLines(slices.Concat(opening(width), columns(keysOf(host), width))...)
	})
	host.ShowReport(p)
}

// actions has those for moving last, since people can guess them.
func actions(host Host) []pane.Action {
	all := pane.Actions(host.Features())
	moving := slices.IndexFunc(all, func(a pane.Action) bool { return a.Group != pane.Moving })
	return slices.Concat(all[moving:], all[:moving])
}

// keysOf returns the actions that have keys. Those that take another's key in one pane come last, in a group of their own.
func keysOf(host Host) []pane.Action {
	all := slices.DeleteFunc(actions(host), func(a pane.Action) bool { return a.Keys == "" })
	var usual, exceptions []pane.Action
	for i, a := range all {
		if slices.ContainsFunc(all[i+1:], func(later pane.Action) bool { return later.Keys == a.Keys }) {
			a.Group = pane.Elsewhere
			exceptions = append(exceptions, a)
		} else {
			usual = append(usual, a)
		}
	}
	return append(usual, exceptions...)
}

// columns sets the groups of actions side by side, as far as they fit.
func columns(actions []pane.Action, width int) (lines []paint.Line) {
	keysWidth, columnWidth := 15, 50
	if width < 2*columnWidth {
		keysWidth, columnWidth = 7, 39
	}
	columns := make([][]paint.Line, min(max(width/columnWidth, 1), 3))
	for _, group := range groups(actions, keysWidth) {
		shortest := 0
		for i, column := range columns {
			if len(column) < len(columns[shortest]) {
				shortest = i
			}
		}
		columns[shortest] = append(append(columns[shortest], group...), nil)
	}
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

// groups returns a heading and a row for each key of each group.
func groups(actions []pane.Action, keysWidth int) (groups [][]paint.Line) {
	for i, a := range actions {
		if i == 0 || a.Group != actions[i-1].Group {
			groups = append(groups, []paint.Line{paint.Title(" " + a.Group.String())})
		}
		keys := strings.TrimSuffix(a.Keys, ", ctrl+h")
		if style.Width(keys) >= keysWidth {
			keys = a.FirstKey()
		}
		row := paint.Text(paint.Accent, " "+style.Pad(keys+" ", keysWidth)).Add(paint.Plain, a.Name)
		groups[len(groups)-1] = append(groups[len(groups)-1], row)
	}
	return groups
}
