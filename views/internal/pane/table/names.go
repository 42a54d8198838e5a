package table

import (
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/family"
	"ptxview/model/figure"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// namer draws the left of the table, which says what each line is about.
type namer interface {
	// widest returns the width that would show all, and the share of the table that it may take for that.
	widest() (width, tenths int)
	heading(width int) string
	draw(l line, width int) paint.Line
}

// tagger tells where a row's module is from.
type tagger func(*figure.Row) paint.Line

// functionNames names functions and families.
type functionNames struct {
	names    code.Names
	tag      tagger
	others   code.Distinctions
	families map[string]string // what each is called, by its whole name
	longest  int
}

func newFunctionNames(lines []line, names code.Names, tag tagger) *functionNames {
	n := &functionNames{names: names, tag: tag, families: map[string]string{}}
	namesakes := map[string]int{}
	for _, l := range lines {
		if l.isFamily() {
			namesakes[code.Bare(l[0].Function)]++
		}
	}
	labels := make([]string, len(lines))
	for i, l := range lines {
		if f := l[0].Function; l.isFamily() && namesakes[code.Bare(f)] == 1 {
			n.families[family.Name(f)] = code.Bare(f)
		}
		labels[i] = n.label(l)
		if i < 200 { // A long list has long names too.
			n.longest = max(n.longest, len(labels[i])+n.suffix(l).Width()+3)
		}
	}
	n.others = names.Among(labels)
	return n
}

func (n *functionNames) label(l line) string {
	name := family.Name(l[0].Function)
	switch {
	case !l.isFamily():
		return n.names.Function(l[0].Function)
	case n.families[name] != "":
		return n.families[name]
	}
	return name
}

func (n *functionNames) suffix(l line) paint.Line {
	if l.isFamily() {
		return paint.Text(paint.Accent, "×"+style.Count(len(l)))
	}
	return n.tag(l[0])
}

func (n *functionNames) widest() (width, tenths int) { return n.longest, 3 }
func (n *functionNames) heading(int) string          { return "function" }

// draw gives the room to the name. Its module shows only beside all of it, or where that alone tells two lines apart.
func (n *functionNames) draw(l line, width int) paint.Line {
	label, suffix := n.label(l), n.suffix(l)
	switch fits := len(label)+suffix.Width()+2 <= width; {
	case fits || l.isFamily() || len(suffix) == 0:
	case n.others.Repeats(label) && l[0].Module.Cache != nil:
		hash, _, _ := strings.Cut(suffix.String(), " ")
		suffix = paint.Dim(hash)
	case n.others.Repeats(label):
		suffix = suffix.Clip(width / 2)
	default:
		suffix = nil
	}
	s := paint.Plain
	if l[0].Function.Kind != model.Entry {
		s = paint.Faint
	}
	name := n.others.Fit(label, width-1-suffix.Width()-min(len(suffix), 1))
	return paint.Between(paint.Text(s, " "+name), suffix, width)
}

// argumentNames names the instances of one family by the template arguments that differ.
type argumentNames struct {
	columns []argumentColumn
	indexOf map[*model.Function]int
}

type argumentColumn struct {
	family.Column
	others code.Distinctions
	width  int
}

// newArgumentNames returns nil if there is nothing to tell the rows apart by.
func newArgumentNames(rows []*figure.Row, tag tagger) *argumentNames {
	n := &argumentNames{indexOf: map[*model.Function]int{}}
	functions, repeats := make([]*model.Function, len(rows)), map[string]bool{}
	modules := family.Column{Heading: "module"}
	for i, r := range rows {
		functions[i], n.indexOf[r.Function], repeats[r.Function.Names().Short] = r.Function, i, true
		where := tag(r).String()
		if r.Module.Cache == nil && r.Module.Index > 0 {
			where = "#" + strconv.Itoa(r.Module.Index) + " " + where
		}
		modules.Values = append(modules.Values, where)
	}
	columns := family.Differences(functions)
	if len(repeats) < len(rows) {
		columns = append(columns, modules)
	}
	for _, c := range columns {
		if c.Heading[0] <= '9' {
			c.Heading = "<" + c.Heading + ">"
		}
		others := code.Names{}.Among(slices.Clone(c.Values))
		n.columns = append(n.columns, argumentColumn{c, others, max(others.Longest(), min(len(c.Heading), 9))})
	}
	if len(columns) == 0 {
		return nil
	}
	return n
}

const argumentGap = 2

func (n *argumentNames) widest() (width, tenths int) {
	for _, c := range n.columns {
		width += c.width + argumentGap
	}
	return width + 1, 7
}

// widths takes what is lacking from the widest columns.
func (n *argumentNames) widths(width int) []int {
	const narrowest = 3
	widths := make([]int, len(n.columns))
	for i, c := range n.columns {
		widths[i] = min(c.width, width)
	}
	for sum(widths)+argumentGap*len(widths)-1 > width && slices.Max(widths) > narrowest {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

func (n *argumentNames) heading(width int) (text string) {
	for i, w := range n.widths(width) {
		text += style.Pad(style.Clip(n.columns[i].Heading, w+argumentGap-1), w+argumentGap)
	}
	return strings.TrimRight(text, " ")
}

func (n *argumentNames) draw(l line, width int) paint.Line {
	text := " "
	for i, w := range n.widths(width) {
		c := &n.columns[i]
		text += style.Pad(c.others.Fit(c.Values[n.indexOf[l[0].Function]], w), w+argumentGap)
	}
	return paint.Text(paint.Type, strings.TrimRight(text, " "))
}
