package registers

import (
	"fmt"
	"strings"

	"ptxview/model/pressure"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// live is the list of what the registers hold at one statement.
type live struct {
	host      pane.Lister
	page      *workspace.Page
	sources   *workspace.Sources
	pressure  *pressure.Pressure
	statement int
	groups    []pressure.Group
}

func (v live) build(l *widget.List, _ int) {
	p := v.pressure
	l.Title = countOf(p, v.statement)
	switch {
	case p.Estimated:
		l.Footnote = paint.Dim("the real count needs ptxas and nvdisasm, and may be far from this")
	case p.Elsewhere > int(p.Live[p.Peak]):
		l.Footnote = paint.Dim(fmt.Sprint("the code of other functions around it reaches ", p.Elsewhere))
	default:
		l.Footnote = paint.Dim("assembled, by the source line that made them")
	}
	l.Add(pane.StatementEntry(v.host, v.page, v.statement, 0))
	for _, group := range v.groups {
		heading := paint.Text(paint.Accent, style.Pad(style.Count(group.Registers), -4)+" from ")
		switch first := group.Values[0].Maker; {
		case first == pressure.None:
			l.AddLines(heading.Add(paint.Faint, "outside the body: ").Add(paint.Register, namesOf(group.Values)))
		case group.Source == nil:
			l.AddLines(heading.Add(paint.Faint, "these lines"))
			v.addMakers(l, group.Values)
		default:
			heading = heading.Join(code.QuoteGroup(v.sources, v.page.Module, group.Source))
			l.Add(widget.Entry{Line: heading, Place: new(v.page.Place(first)), Open: func() { v.listMakers(group) }})
		}
	}
}

func (v live) listMakers(group pressure.Group) {
	l := pane.NewList(v.host, style.Plural(group.Registers, "register")+" from "+group.Source.Brief())
	v.addMakers(l, group.Values)
	v.host.ShowResults(l)
}

// addMakers gives a row to each statement that made some of the values.
func (v live) addMakers(l *widget.List, values []pressure.Value) {
	for len(values) > 0 {
		count := 1
		for count < len(values) && values[count].Maker == values[0].Maker {
			count++
		}
		entry := pane.StatementEntry(v.host, v.page, values[0].Maker, 2)
		entry.Right = paint.Text(paint.Register, " "+namesOf(values[:count])+" ")
		l.Add(entry)
		values = values[count:]
	}
}

func namesOf(values []pressure.Value) string {
	const most = 3
	if len(values) > most {
		return fmt.Sprint(values[0].Name, " and ", len(values)-1, " more")
	}
	var names []string
	for _, value := range values {
		names = append(names, value.Name)
	}
	return strings.Join(names, ", ")
}
