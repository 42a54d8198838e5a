// Package spills shows where a function spills: by source line and depth of loops, apart
// from the accesses to its own local variables.
package spills

import (
	"context"
	"fmt"
	"strings"

	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/source"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

type spills struct{ host pane.Lister }

// New returns the feature.
func New(host pane.Lister) pane.Feature {
	s := spills{host}
	list := pane.Showing.On("", "List the spills", func() { s.list(host.Here()) })
	return pane.Feature{
		Actions:    []pane.Action{list.About("registers stack local STL LDL")},
		Remarks:    s.remarks,
		Marks:      s.marks,
		MarksAfter: pane.Figures,
		OpenFigure: func(c *figure.Column, at workspace.Place) bool {
			isOurs := c == ptxas.SpillStoresColumn || c == ptxas.SpillLoadsColumn || c == ptxas.StackColumn
			if isOurs {
				s.list(at)
			}
			return isOurs
		},
	}
}

func (s spills) marks(page *workspace.Page) pane.Marking {
	k, known := workspace.OverlayOf[*ptxas.Figures](s.host.Workspace(), page.Function())
	if !known || len(k.Spills) == 0 {
		return pane.Marking{}
	}
	return pane.Marking{Find: func(context.Context) (marks []pane.Mark) {
		for _, note := range k.NotesOn(page.Body) {
			if note.Traits&figure.Spill != 0 {
				marks = append(marks, pane.Mark{Statement: note.Statement, Note: paint.Text(paint.Warning, note.Text)})
			}
		}
		return marks
	}}
}

func (s spills) remarks(page *workspace.Page) []pane.Remark {
	k, known := workspace.OverlayOf[*ptxas.Figures](s.host.Workspace(), page.Function())
	if !known || k.TotalSpillStoreBytes+k.TotalSpillLoadBytes == 0 && len(k.AllSpills()) == 0 {
		return nil
	}
	remark := pane.Remark{Label: "spills", Open: func() { s.list(page.Place(0)) }}
	if k.HasFrame() {
		remark.Label = fmt.Sprintf("spills: %s out, %s in", style.Bytes(k.TotalSpillStoreBytes), style.Bytes(k.TotalSpillLoadBytes))
	}
	if groups := ptxas.GroupSites(k.AllSpills()); len(groups) > 0 {
		most := groups[0]
		where := depthOf(most.Depth)
		if most.Source != nil {
			where = "at " + most.Source.Brief() + ", " + where
		}
		remark.Detail = fmt.Sprintf("%s The largest group is %s: %s. R shows what fills the registers.", inLoops(groups), where, countsOf(most.Site))
	}
	remark.Detail = strings.TrimSpace(remark.Detail + " " + k.Cap(page.Function()))
	return []pane.Remark{remark}
}

// inLoops says how many of the spills' instructions are in loops, where they cost most.
func inLoops(groups []ptxas.SiteGroup) string {
	inside, all := 0, 0
	for _, g := range groups {
		all += g.Stores + g.Loads
		if g.Depth > 0 {
			inside += g.Stores + g.Loads
		}
	}
	if inside == 0 {
		return "None is in a loop."
	}
	return fmt.Sprintf("Loops hold %s of their %s.", style.Count(inside), style.Plural(all, "instruction"))
}

func depthOf(depth int) string {
	switch depth {
	case 0:
		return "outside loops"
	case 1:
		return "in a loop"
	}
	return fmt.Sprint("in a depth-", depth, " loop")
}

func countsOf(site ptxas.Site) string {
	var counts []string
	if site.Stores > 0 {
		counts = append(counts, style.Plural(site.Stores, "store"))
	}
	if site.Loads > 0 {
		counts = append(counts, style.Plural(site.Loads, "load"))
	}
	return strings.Join(counts, ", ")
}

func (s spills) list(at workspace.Place) {
	if !s.host.CanShow(at) {
		return
	}
	w := s.host.Workspace()
	f := w.SheetAt(at).Function()
	switch k, known := workspace.OverlayOf[*ptxas.Figures](w, f); {
	case f == nil:
		s.host.Fail(pane.ErrNoFunction)
	case !known:
		s.host.Say("Only ptxas knows the spills. A runs it.")
	case k.Result.NoSASS != nil:
		s.host.Fail(fmt.Errorf("the spills cannot be placed: %w", k.Result.NoSASS))
	default:
		r := &report{host: s.host, title: "Spills of " + s.host.Names().Function(f), figures: k}
		snapshot, sources := w.Snapshot, w.Sources
		pane.AnswerBelow(s.host, at, func(_ context.Context, page *workspace.Page) (widget.Builder, error) {
			return r.build, r.read(snapshot, sources, page)
		})
	}
}

// report is the list of one function's spills.
type report struct {
	host    pane.Lister
	title   string
	figures *ptxas.Figures

	page    *workspace.Page
	pages   map[int]*workspace.Page // by line: a kernel's spills may be in its callees
	sources *workspace.Sources
}

// read runs in the background.
func (r *report) read(snapshot workspace.Snapshot, sources *workspace.Sources, page *workspace.Page) error {
	r.page, r.sources, r.pages = page, sources, map[int]*workspace.Page{}
	seen := map[*workspace.Page]bool{}
	for _, site := range append(r.figures.AllSpills(), r.figures.Local...) {
		its, err := snapshot.Analyse(snapshot.SheetAt(workspace.Place{Slot: page.Slot, Line: site.Line}))
		if err != nil {
			return err
		}
		r.pages[site.Line] = its
		if !seen[its] {
			seen[its] = true
			sources.Read(its.Module, its.Locations)
		}
	}
	return nil
}

func (r *report) build(l *widget.List, _ int) {
	spills, local := ptxas.GroupSites(r.figures.AllSpills()), ptxas.GroupSites(r.figures.Local)
	l.Title, l.Empty = r.title, "It does not spill."
	l.Corner = paint.Dim("most first")
	if !r.page.Function().HasLineInfo {
		l.Footnote = paint.Dim("no source lines: " + source.Hint(r.page.Module))
	}
	r.addGroups(l, spills, paint.Warning)
	if len(local) > 0 {
		l.AddHeading("No spills", "accesses to its own local variables")
		r.addGroups(l, local, paint.Accent)
	}
}

// addGroups gives each a row, whose enter lists its lines of PTX.
func (r *report) addGroups(l *widget.List, groups []ptxas.SiteGroup, s paint.Style) {
	counts, depths := 0, 0
	for _, group := range groups {
		counts, depths = max(counts, len(countsOf(group.Site))), max(depths, len(depthOf(group.Depth)))
	}
	for _, group := range groups {
		page := r.pages[group.Line]
		line := paint.Text(s, " "+style.Pad(countsOf(group.Site), counts)).Add(paint.Plain, "  "+style.Pad(depthOf(group.Depth), depths)+"  ")
		if group.Source != nil {
			line = line.Join(code.QuoteGroup(r.sources, page.Module, group.Source))
		} else {
			line = line.Add(paint.Faint, "on "+style.Plural(len(group.Sites), "line")+" of the PTX")
		}
		at := workspace.Place{Slot: page.Slot, Line: group.Line}
		l.Add(widget.Entry{Line: line, Place: &at, Open: func() { r.listSites(group) }})
	}
}

func (r *report) listSites(group ptxas.SiteGroup) {
	l := pane.NewList(r.host, countsOf(group.Site)+" "+depthOf(group.Depth))
	if group.Source != nil {
		l.Corner = paint.Dim(group.Source.Brief())
	}
	for _, site := range group.Sites {
		page := r.pages[site.Line]
		entry := pane.StatementEntry(r.host, page, page.StatementAt(workspace.Place{Slot: page.Slot, Line: site.Line}), 0)
		entry.Right = paint.Dim(" " + countsOf(site) + " ")
		l.Add(entry)
	}
	r.host.ShowResults(l)
}
