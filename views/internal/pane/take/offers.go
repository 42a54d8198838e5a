package take

import (
	"context"
	"fmt"
	"io"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/slice"
	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// selections returns all that could be taken, from what is under the cursor outwards.
// The last resort is the sheet that the user is at.
func (t taker) selections() (all []*pane.Selection) {
	found, focused, main := t.found(), t.host.FocusedPane(), t.host.MainPane()
	var candidates []*pane.Selection
	if t.host.Mode().Focus == pane.Results {
		candidates = append(candidates, found)
	}
	if focused != main {
		candidates = append(candidates, t.selectedIn(focused)...)
	}
	candidates = append(candidates, t.selectedIn(main)...)
	candidates = append(candidates, found, t.sheet())
	for _, s := range candidates {
		isSame := func(other *pane.Selection) bool {
			return other.What == s.What || len(s.Functions) > 0 && slices.Equal(s.Functions, other.Functions)
		}
		if s != nil && !slices.ContainsFunc(all, isSame) {
			all = append(all, s)
		}
	}
	return all
}

// found returns the matches that are marked, or the list under the listing, or nil.
func (t taker) found() *pane.Selection {
	mode, matches := t.host.Mode(), t.host.Matches()
	switch {
	case !mode.InCode():
		return nil
	case matches != nil && matches.Select != nil:
		s := matches.Select()
		s.Leads = s.Leads && (mode.Focus == pane.Main || mode.Focus == pane.Results)
		return s
	case mode.Results == nil:
		return nil
	}
	for _, feature := range t.host.Features() {
		if feature.SelectResults == nil {
			continue
		}
		if s := feature.SelectResults(mode.Results); s != nil {
			return s
		}
	}
	return pane.SelectListed(t.host.Workspace().Snapshot, mode.Results)
}

func (t taker) selectedIn(p pane.Pane) []*pane.Selection {
	switch p := p.(type) {
	case pane.Selector:
		if s := p.Selection(); s != nil {
			return append([]*pane.Selection{s}, s.Others...)
		}
	case pane.Relater:
		return []*pane.Selection{t.related(p)}
	}
	return nil
}

// related returns the instructions that a side pane shades, such as those of a source line, or nil.
func (t taker) related(side pane.Relater) *pane.Selection {
	page := t.host.Cursor().Page
	if page == nil || page.Function() == nil {
		return nil
	}
	var statements []int
	isRelated := side.Related()
	for i := range page.Body.Statements {
		if isRelated(i) {
			statements = append(statements, i)
		}
	}
	if len(statements) == 0 {
		return nil
	}
	pick := func(int, *analysis.Function) []int { return statements }
	s := pane.SelectStatements(t.host.Workspace().Snapshot, []workspace.Place{page.Place(0)}, pick)
	s.What, s.Name = style.Plural(len(statements), "shaded instruction"), code.Bare(page.Function())+"-shaded"
	return s
}

func (t taker) sheet() *pane.Selection {
	w, at := t.host.Workspace(), t.host.Here()
	if !w.Has(at) {
		return nil
	}
	sheet := w.SheetAt(at)
	return pane.SelectItems(sheet.Module, sheet.Items())
}

// The extensions of the two formats.
const (
	asJSON = ".json"
	asPTX  = ".ptx"
)

// offer is one thing that e can write.
type offer struct {
	*pane.Selection
	extension string
	write     pane.Writer
	help      string
}

// offersOf returns each selection as JSON, the one that leads first, and then a slice.
func offersOf(selections []*pane.Selection) (offers []offer) {
	for _, s := range selections {
		offers = append(offers, offer{s, asJSON, s.JSON, "JSON"})
	}
	if i := slices.IndexFunc(offers, func(o offer) bool { return o.Leads }); i > 0 {
		offers = slices.Insert(slices.Delete(slices.Clone(offers), i, i+1), 0, offers[i])
	}
	i := slices.IndexFunc(selections, func(s *pane.Selection) bool { return len(s.Functions) > 0 })
	if i < 0 || selections[i].Module.Partial {
		return offers
	}
	whole := selections[i]
	cut := func(what string, stripDebug bool) offer {
		s := &pane.Selection{What: what + whole.What, Name: whole.Name, Taken: selections[0].Taken}
		return offer{s, asPTX, sliceOf(whole.Module, whole.Functions, stripDebug), "PTX that assembles alone"}
	}
	offers = append(offers, cut("a slice of ", false))
	if len(whole.Module.Files) > 0 {
		offers = append(offers, cut("a stripped slice of ", true))
		offers[len(offers)-1].help = "PTX without debug information"
	}
	return offers
}

func sliceOf(m *model.Module, functions []*model.Function, stripDebug bool) pane.Writer {
	return func(ctx context.Context, w io.Writer) error {
		s, err := slice.Cut(ctx, analysis.New(m), functions)
		if err != nil {
			return err
		}
		if gap := s.Damage(); gap != nil {
			return fmt.Errorf("nothing is written, since the slice may not be whole: %w", gap)
		}
		return s.Write(ctx, w, stripDebug)
	}
}
