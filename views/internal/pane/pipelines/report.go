package pipelines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"ptxview/model"
	"ptxview/model/warp"
	"ptxview/model/warp/pipeline"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/markdown"
	"ptxview/views/style"
)

var errNoKernel = errors.New("this needs a kernel: c lists the callers of a device function")

// show opens the report on the function that the user is at.
func (f feature) show() {
	w := f.host.Workspace()
	known, launch := maps.Clone(w.Pipelines), w.WorkedOut.Launch
	pane.AnswerInReport(f.host, "Pipeline", func(ctx context.Context, page *workspace.Page) (widget.Builder, error) {
		r := &report{feature: f, page: page, own: known[page.Function()]}
		switch function := page.Function(); {
		case function == nil:
			return nil, pane.ErrNoFunction
		case r.own != nil:
		case !warp.IsKernel(function):
			return nil, errNoKernel
		default:
			r.own = warp.NewFollower(page.Code.Module, warp.Options{Launch: launch}).Kernel(ctx, page.Code)
		}
		return r.build, nil
	})
}

// report is the roles, their steps side by side, the barriers and the descriptors.
type report struct {
	feature
	page *workspace.Page
	// own is what was known as the report opened. A later launch replaces it.
	own *warp.Report
	// column is the role that the cursor is in, among those side by side.
	column int
}

func (r *report) build(l *widget.List, width int) {
	followed := cmp.Or(r.host.Workspace().Pipelines[r.page.Function()], r.own)
	p := followed.Pipeline
	l.Corner = paint.Dim(fmt.Sprintf("worked out for block %s", followed.Block))
	if p == nil {
		l.Empty = "This kernel has no pipeline: no mbarrier, bulk copy, wgmma, tcgen05, setmaxnreg or barrier with a count of threads."
		return
	}
	l.ShareEntries = func(d *markdown.Document) {
		d.Faults(followed.Diagnostics())
		d.Pipeline(p)
	}
	l.AddLines(paint.Title(" " + p.Headline()))
	for _, fault := range p.Faults {
		s := paint.Error
		if fault.Severity == model.Warning {
			s = paint.Warning
		}
		line := paint.Text(s, fmt.Sprintf("  line %d: %s", fault.Place.Line, strings.ReplaceAll(fault.Message, "`", "")))
		addEntry(l, widget.Entry{Place: new(placeOf(r.page, fault.Place))}, line, 4, width)
	}
	addRoles(l, r.page, p, width)
	addGrid(l, r.page, p, &r.column, width)
	r.addBarriers(l, p, width)
	if descriptors := p.Descriptors(); len(descriptors) > 0 {
		l.AddHeading("Descriptors", "of the first product in each step")
		r.addDetails(l, "", descriptors, width)
	}
	if len(p.Caveats) > 0 {
		l.AddHeading("Remarks", "")
	}
	for _, caveat := range p.Caveats {
		l.AddProse(paint.Faint, caveat, 2, width)
	}
}

const mostWrapped = 6

// addEntry adds a line whose first row leads somewhere.
func addEntry(l *widget.List, first widget.Entry, line paint.Line, indent, width int) {
	rows := line.Wrap(width-1, indent, mostWrapped)
	first.Line = rows[0]
	l.Add(first)
	l.AddLines(rows[1:]...)
}

func addRoles(l *widget.List, page *workspace.Page, p *pipeline.Pipeline, width int) {
	for _, role := range p.Roles {
		line := paint.Text(paint.Accent, "  "+role.Who()).Add(paint.Plain, role.Summary()[len(role.Who()):])
		addEntry(l, widget.Entry{Place: new(placeOf(page, role.Place))}, line, 4, width)
	}
}

func (r *report) addBarriers(l *widget.List, p *pipeline.Pipeline, width int) {
	for _, ring := range p.Rings {
		l.AddHeading(ring.Name, ring.Summary())
		r.addDetails(l, ring.Name, ring.Details(), width)
	}
	for _, barrier := range p.NamedBarriers {
		l.AddHeading(barrier.Name(), barrier.Summary())
		r.addDetails(l, barrier.Name(), barrier.Details(), width)
	}
}

// addDetails adds rows that lead to their one statement, or list their several.
func (r *report) addDetails(l *widget.List, barrier string, details []pipeline.Detail, width int) {
	const indent = len("  arrives ")
	for _, detail := range details {
		entry := widget.Entry{Place: new(placeOf(r.page, detail.Operations[0].Place))}
		if len(detail.Operations) > 1 {
			title := cmp.Or(barrier, detail.Text) + ": " + detail.Label
			entry.Open = func() { r.list(r.page, title, detail.Operations) }
		}
		line := paint.Dim(style.Pad("  "+detail.Label, indent)).Add(paint.Plain, detail.Text).Add(paint.Faint, "; "+detail.Lines())
		addEntry(l, entry, line, indent, width)
	}
}

// profile names the roles before the counts.
func (f feature) profile(page *workspace.Page) pane.Section {
	p := f.of(page.Function())
	if p == nil {
		return pane.Section{}
	}
	return pane.Section{Rank: pane.NotesRank + 1, Build: func(l *widget.List, width int) {
		l.AddHeading("Pipeline", p.Headline()+"; P shows it")
		addRoles(l, page, p, width)
	}}
}
