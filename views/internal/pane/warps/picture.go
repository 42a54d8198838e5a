package warps

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"ptxview/model/isa"
	"ptxview/model/warp"
	"ptxview/views/internal/paint"
)

const mostRows = 4

// picture draws the lanes of an access's costliest request on the banks or the sectors.
func picture(f *warp.Finding) []paint.Line {
	if f.Request == nil {
		return nil
	}
	style := paint.Memory
	if f.IsWasteful() {
		style = levelStyles[f.Level()] &^ paint.Bold
	}
	if f.Space == isa.Shared {
		return banks(f.Request, style)
	}
	return sectors(f.Request, style)
}

// pile is the lanes in one bank or one sector.
type pile struct {
	index uint64
	lanes uint32
	// words is the different ones in a bank, and used has a bit for each word of a sector that is touched.
	words []uint64
	used  uint8
}

// piles sorts some lanes by where they go, in the order of each pile's first lane.
func piles(r *warp.Request, lanes uint32, indexOf func(address uint64) uint64) (all []pile) {
	for ; lanes != 0; lanes &= lanes - 1 {
		address := r.Addresses[bits.TrailingZeros32(lanes)]
		i := slices.IndexFunc(all, func(p pile) bool { return p.index == indexOf(address) })
		if i < 0 {
			i, all = len(all), append(all, pile{index: indexOf(address)})
		}
		word := address / warp.BankBytes
		all[i].lanes |= lanes & -lanes
		all[i].used |= (1<<max(r.Bytes/warp.BankBytes, 1) - 1) << (word % 8)
		if !slices.Contains(all[i].words, word) {
			all[i].words = append(all[i].words, word)
		}
	}
	return all
}

// banks draws the group of lanes that takes longest: a bar for each bank, as long as its words are many.
func banks(r *warp.Request, style paint.Style) (lines []paint.Line) {
	const longestBar = 12
	bankOf := func(address uint64) uint64 { return address / warp.BankBytes % warp.Banks }
	var worst []pile
	for first := 0; first < warp.Lanes; first += r.Group {
		group := piles(r, r.Active&(^uint32(0)>>(warp.Lanes-r.Group)<<first), bankOf)
		slices.SortStableFunc(group, func(a, b pile) int { return cmp.Or(len(b.words)-len(a.words), cmp.Compare(a.index, b.index)) })
		if len(group) > 0 && (worst == nil || len(group[0].words) > len(worst[0].words)) {
			worst = group
		}
	}
	width := uint64(max(r.Bytes/warp.BankBytes, 1))
	if len(worst) == 0 || len(worst[0].words) == 1 {
		cells := slices.Repeat([]string{"·"}, warp.Banks)
		for _, p := range worst {
			copy(cells[p.index:], slices.Repeat([]string{"▆"}, int(width)))
		}
		return []paint.Line{paint.Dim("banks ").Add(style, strings.Join(cells, ""))}
	}

	deepest := len(worst[0].words)
	for _, p := range worst[:min(len(worst), mostRows)] {
		name := fmt.Sprintf("bank %2d ", p.index)
		if width > 1 {
			name = fmt.Sprintf("banks %2d-%-2d ", p.index, p.index+width-1)
		}
		bar := paint.Bar(int64(len(p.words)), int64(deepest), min(deepest, longestBar))
		bar += paint.Spaces(min(deepest, longestBar) - len([]rune(bar)))
		lines = append(lines, paint.Dim(name).Add(style, bar).Add(paint.Plain, " "+laneList(p.lanes)))
	}
	var rest []string
	if len(worst) > mostRows {
		rest = append(rest, fmt.Sprint((len(worst)-mostRows)*int(width), " more banks in use"))
	}
	if idle := warp.Banks - len(worst)*int(width); idle > 0 {
		rest = append(rest, fmt.Sprint(idle, " banks idle"))
	}
	if len(rest) > 0 {
		lines = append(lines, paint.Dim(strings.Join(rest, ", ")))
	}
	return lines
}

// sectors draws the words that are used in each of the first few sectors.
func sectors(r *warp.Request, style paint.Style) (lines []paint.Line) {
	all := piles(r, r.Active, func(address uint64) uint64 { return address / warp.SectorBytes })
	for i, p := range all[:min(len(all), mostRows)] {
		line := paint.Dim(fmt.Sprint("sector ", i+1, " "))
		for word := range warp.SectorBytes / warp.BankBytes {
			if p.used>>word&1 != 0 {
				line = line.Add(style, "▆")
			} else {
				line = line.Add(paint.Faint, "·")
			}
		}
		lines = append(lines, line.Add(paint.Plain, " "+laneList(p.lanes)))
	}
	if len(all) > mostRows {
		lines = append(lines, paint.Dim(fmt.Sprint("and ", len(all)-mostRows, " more")))
	}
	return lines
}

// laneList names some lanes: "lane 3", "lanes 0-7, 16-23". It is "" for none.
func laneList(lanes uint32) string {
	const mostRuns = 4
	var runs []string
	for rest := uint64(lanes); rest != 0; {
		first := bits.TrailingZeros64(rest)
		length := bits.TrailingZeros64(^(rest >> first))
		rest &^= (1<<length - 1) << first
		switch {
		case len(runs) == mostRuns:
			runs, rest = append(runs, "…"), 0
		case length == 1:
			runs = append(runs, fmt.Sprint(first))
		default:
			runs = append(runs, fmt.Sprint(first, "-", first+length-1))
		}
	}
	switch bits.OnesCount32(lanes) {
	case 0:
		return ""
	case 1:
		return "lane " + runs[0]
	}
	return "lanes " + strings.Join(runs, ", ")
}
