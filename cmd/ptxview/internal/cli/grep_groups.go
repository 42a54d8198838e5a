package cli

import (
	"slices"
	"strconv"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/model/source"
	"ptxview/search/query"
	"ptxview/views/style"
)

// The values of grep's --by.
const (
	byFunction = "function"
	bySource   = "source"
)

// grouping counts grep's matches by function or by source line.
type grouping struct {
	by      string
	sources *sourceReader
	groups  []*matchGroup
	byLine  map[[2]source.Line]*matchGroup
}

// matchGroup is a function, or a source line as it was inlined at one place.
type matchGroup struct {
	*export.Place
	Function string         `json:"function,omitempty"`
	Source   *export.Source `json:"source,omitempty"`
	Count    int            `json:"count"`

	where, what string // for text
}

func (g *grep) group(m *model.Module, result query.Result) {
	switch f := result.Function; g.by {
	case byFunction:
		place := export.PlaceOf(m, f.Line)
		g.groups = append(g.groups, &matchGroup{Place: &place, Function: f.Name, Count: result.Count, where: placeOf(m, f.Line), what: g.name(f)})
	case bySource:
		for _, match := range result.Matches {
			g.sourceGroup(m, match.Source).Count++
		}
	}
}

func (g *grep) sourceGroup(m *model.Module, at *source.Location) *matchGroup {
	var key [2]source.Line
	var caller *source.Location
	if at != nil {
		key[0] = at.Line
		if at.InlinedAt != nil {
			key[1] = at.Outermost().Line
			caller = &source.Location{Line: key[1]}
		}
	}
	if group := g.byLine[key]; group != nil {
		return group
	}
	group := &matchGroup{where: "(no line information)", what: source.Hint(m)}
	if at != nil {
		short := &source.Location{Line: at.Line, InlinedAt: caller}
		group.Source = export.SourceOf(short)
		group.where, group.what = short.Brief(), g.sourceText(m, short)
	}
	if g.byLine == nil {
		g.byLine = map[[2]source.Line]*matchGroup{}
	}
	g.groups, g.byLine[key] = append(g.groups, group), group
	return group
}

// sourceText returns a line of source, or else the one that it was inlined at: a
// compiler's own headers are often not on this machine.
func (g *grep) sourceText(m *model.Module, at *source.Location) string {
	const longest = 200
	if *g.json {
		return ""
	}
	return style.Clip(style.Printable(g.sources.text(m, at.Line, at.Outermost().Line)), longest)
}

func (g *grouping) largestFirst() []*matchGroup {
	slices.SortStableFunc(g.groups, func(a, b *matchGroup) int { return b.Count - a.Count })
	return g.groups
}

func (g *grouping) addGroups(document *export.Document) {
	if g.by != "" {
		document.List("groups")
	}
	for _, group := range g.largestFirst() {
		document.Add(group)
	}
}

func (g *grep) printGroups() {
	const widestPlace = 60
	counts, places := 0, 0
	for _, group := range g.largestFirst() {
		counts, places = max(counts, len(strconv.Itoa(group.Count))), min(max(places, style.Width(group.where)), widestPlace)
	}
	for _, group := range g.groups {
		where := g.Paint(group.where, style.Green)
		if group.what != "" {
			where = style.Pad(where, places) + "  "
		}
		g.printf("%*d  %s%s\n", counts, group.Count, where, g.Paint(group.what))
	}
}
