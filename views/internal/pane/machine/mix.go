package machine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/sass"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Mix returns what the profile says a function became, and the inspector a statement.
func Mix(host pane.Lister) pane.Feature {
	return pane.Feature{
		Profile: func(page *workspace.Page) pane.Section {
			k, known := figuresOf(host, page.Function())
			if !known || k.SASS == nil {
				return pane.Section{}
			}
			return pane.Section{Rank: mixRank, Build: mix{host, page, k.SASS}.build}
		},
		Inspect: func(s pane.Statement, r *widget.Reading) {
			k, known := figuresOf(host, s.Code.Outline)
			if known && k.SASS != nil && s.Syntax().Kind == model.Instruction {
				r.Context = append(r.Context, became(sass.MixOf(k.SASS.On(s.Syntax().Line))))
			}
		},
	}
}

func became(mix sass.Mix) widget.Fact {
	text := paint.Dim("no machine code of its own")
	if len(mix) > 0 {
		text = paint.Text(paint.Plain, style.Plural(mix.Count(), "machine instruction")+": "+code.Mix(mix.Shares()))
	}
	return widget.Fact{Label: paint.Dim("became"), Text: text}
}

type mix struct {
	host  pane.Lister
	page  *workspace.Page
	tally *sass.Tally
}

// bar is a count of the machine instructions that pass a test.
type bar struct {
	label string
	count int
	holds func(sass.Item) bool
}

func (m mix) build(l *widget.List, width int) {
	all := m.tally.Mix()
	l.AddHeading("Machine code", style.Plural(m.tally.Count(), "instruction")+", assembled")
	m.addBars(l, opcodeBars(all), paint.Opcode, width)
	if bars := accessBars(all); len(bars) > 0 {
		l.AddHeading("Its memory accesses", "by bits a thread")
		m.addBars(l, bars, paint.Memory, width)
	}
	m.addLoops(l, m.tally.Loops)
	m.addSources(l, m.tally.BySource(m.page.Code))
}

func opcodeBars(all sass.Mix) (bars []bar) {
	stems := sass.Mix{}
	for opcode, count := range all {
		stems[sass.Stem(opcode)] += count
	}
	shares := stems.Shares()
	leading := slices.IndexFunc(shares, func(s flow.Share) bool { return s.Rank == flow.Ordinary })
	for _, share := range shares[:min(len(shares), max(10, leading+6))] {
		delete(stems, share.Opcode)
		bars = append(bars, bar{share.Opcode, share.Count, func(i sass.Item) bool { return sass.Stem(i.Opcode) == share.Opcode }})
	}
	if len(stems) > 0 {
		isRare := func(i sass.Item) bool { return stems[sass.Stem(i.Opcode)] > 0 }
		bars = append(bars, bar{style.Plural(len(stems), "other"), stems.Count(), isRare})
	}
	return bars
}

func accessBars(all sass.Mix) (bars []bar) {
	counts := map[sass.Access]int{}
	for opcode, count := range all {
		if access, ok := sass.AccessOf(opcode); ok {
			counts[access] += count
		}
	}
	inOrder := func(a, b sass.Access) int { return cmp.Or(cmp.Compare(kindOf(a), kindOf(b)), a.Bits-b.Bits) }
	for _, access := range slices.SortedFunc(maps.Keys(counts), inOrder) {
		bars = append(bars, bar{fmt.Sprint(kindOf(access), " ", access.Bits), counts[access], func(i sass.Item) bool {
			its, _ := sass.AccessOf(i.Opcode)
			return its == access
		}})
	}
	return bars
}

func kindOf(access sass.Access) string {
	if access.Store {
		return access.Space + " stores"
	}
	return access.Space + " loads"
}

func (m mix) addBars(l *widget.List, bars []bar, s paint.Style, width int) {
	const labels = len("generic stores 128")
	most := 0
	for _, b := range bars {
		most = max(most, b.count)
	}
	for _, b := range bars {
		l.Add(widget.Entry{Line: widget.Bar(b.label, labels, b.count, most, s, width), Open: func() {
			find := func(page *workspace.Page) []int { return m.tally.Statements(page.Body, b.holds) }
			pane.ListStatements(m.host, m.page.Place(0), "Became "+b.label, find)
		}})
	}
}

func summaryOf(mix sass.Mix) paint.Line {
	return paint.Text(paint.Accent, style.Pad(style.Count(mix.Count()), -6)).Add(paint.Faint, ": "+code.Mix(mix.Shares()))
}

func (m mix) addLoops(l *widget.List, loops []sass.Loop) {
	const most, deepest = 20, 10
	if len(loops) > 0 {
		l.AddHeading("Its loops", "as ptxas unrolled them, by the line that closes each")
	}
	for _, loop := range loops[:min(len(loops), most)] {
		label, at := "in ptxas's own routine", (*workspace.Place)(nil)
		if loop.Line > 0 {
			label, at = fmt.Sprint("line ", loop.Line), &workspace.Place{Slot: m.page.Slot, Line: loop.Line}
		}
		l.Add(widget.Entry{Line: paint.Dim(label).Indent(2 * min(loop.Depth, deepest)).Join(summaryOf(loop.Mix)), Place: at})
	}
	if len(loops) > most {
		l.AddLines(paint.Dim("  and " + style.Count(len(loops)-most) + " more"))
	}
}

func labelOf(share sass.SourceShare) string {
	if share.Line.Number == 0 {
		return share.Location().Brief() + " (no line)"
	}
	return share.Location().Brief()
}

func (m mix) addSources(l *widget.List, shares []sass.SourceShare) {
	const most, widest = 8, 40
	if len(shares) == 0 {
		return
	}
	l.AddHeading("Its source lines", "the largest of "+style.Count(len(shares)))
	shares = shares[:min(len(shares), most)]
	labels := 0
	for _, share := range shares {
		labels = min(max(labels, style.Width(labelOf(share))), widest)
	}
	for _, share := range shares {
		label := labelOf(share)
		l.Add(widget.Entry{Line: paint.Text(paint.Plain, label).Fit(labels).Indent(2).Join(summaryOf(share.Mix)), Open: func() {
			pane.ListStatements(m.host, m.page.Place(0), "From "+label, func(*workspace.Page) []int { return share.Statements })
		}})
	}
}
