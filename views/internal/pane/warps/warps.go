// Package warps shows what following a warp finds: marks in the listing, formulas,
// pictures and values in the inspector, and columns in the table.
package warps

import (
	"context"
	"fmt"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/warp"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

type feature struct {
	host pane.Lister
	// remember is told of a new launch, for the loads to come.
	remember func(warp.Launch)
}

// state is what has been worked out of one load, under its launch.
type state struct {
	// study is of the function that the user is at. It is nil until the first results come.
	study   *study
	subject subject
	working task.Slot

	// next is the slot of the next module to survey for the table, once that has been opened.
	next        int
	tableOpened bool
	surveying   task.Slot
	// faults are those that have been reported, by slot.
	faults map[int][]model.Diagnostic
}

// New returns the feature.
func New(host pane.Lister, remember func(warp.Launch)) pane.Feature {
	f := feature{host, remember}
	hasWaste := func(m pane.Mode) bool { return m.InCode() && f.state().study.hasWaste() }
	return pane.Feature{
		Actions: []pane.Action{
			pane.Showing.On("W", "What the warps waste", f.list).
				About("bank conflicts coalescing divergence").Hinted(2, "waste", hasWaste),
			pane.Showing.On("L", "Set the launch", f.askLaunch).About("block grid arguments dynamic shared"),
		},
		Follow:     f.follow,
		Status:     f.status,
		Marks:      f.marks,
		MarksAfter: pane.Figures,
		Inspect:    f.inspect,
		Remarks:    f.remarks,
		Profile:    f.reuse,
	}
}

func (f feature) state() *state { return workspace.Local[state](f.host.Workspace()) }

func (f feature) follow(change pane.Change) {
	s := f.state()
	isTable := pane.Is[pane.Tabular](f.host.Mode())
	if !isTable && change.Has(pane.Page|pane.Analysis|pane.ModeChanged|pane.Modules|pane.Figures) {
		f.studyViewed()
	}
	s.tableOpened = s.tableOpened || isTable
	if w := f.host.Workspace(); change.Has(pane.Modules) && !w.Loading {
		err := w.Untaken(&w.WorkedOut.Launch)
		if err != nil {
			f.host.Fail(fmt.Errorf("%w; L changes the launch", err))
		}
	}
	if change.Has(pane.Modules | pane.ModeChanged) {
		f.surveyNext()
	}
}

func (f feature) status() paint.Line {
	s := f.state()
	if pane.Is[pane.Tabular](f.host.Mode()) {
		if s.surveying.Busy() {
			return paint.Dim("following warps…  ")
		}
		return nil
	}
	if s.study == nil || s.study.report == nil || len(s.study.findings) == 0 {
		return nil
	}
	r := s.study.report
	return paint.Dim(fmt.Sprintf("block %s, %s  ", r.Block, r.BlockFrom))
}

// surveyNext works out the table's columns, one module at a time.
func (f feature) surveyNext() {
	w, s := f.host.Workspace(), f.state()
	if !s.tableOpened || s.surveying.Busy() || s.next == len(w.Modules) || w.Modules[s.next].Partial {
		return
	}
	if w.Loading && w.Modules[s.next].Profile.Binary != nil {
		return // Its longest launches may be yet to come.
	}
	slot, workedOut := s.next, w.WorkedOut
	m, functions := w.Analysed(slot, w.Modules[slot]), w.Definitions(w.Modules[slot])
	w.Tasks.Start(&s.surveying, func(ctx context.Context) (func(), error) {
		overlays, err := workedOut.Of(ctx, m, functions)
		return func() {
			for function, overlay := range overlays {
				if overlay != nil {
					w.Overlays.Set(function, overlay)
				}
			}
			if err != nil {
				f.host.Fail(err)
			}
			f.reportFaults(slot, overlays.Faults())
			s.next++
			f.host.Announce(pane.Figures)
			f.surveyNext()
		}, nil
	})
}

func (f feature) reportFaults(slot int, faults []model.Diagnostic) {
	s := f.state()
	if s.faults == nil {
		s.faults = map[int][]model.Diagnostic{}
	}
	s.faults[slot] = append(s.faults[slot], faults...)
	f.host.Workspace().Overlays.Report(slot, faults...)
}

// relaunch drops all that was worked out, and starts again under another launch.
func (f feature) relaunch(launch warp.Launch) {
	w, s := f.host.Workspace(), f.state()
	s.working.Cancel()
	s.surveying.Cancel()
	w.Overlays.Drop(figure.WorkedOut)
	for slot, faults := range s.faults {
		w.Overlays.Withdraw(slot, faults)
	}
	*s = state{tableOpened: s.tableOpened}
	w.WorkedOut = &workspace.WorkedOut{Launch: launch}
	clear(w.Pipelines)
	f.remember(launch)
	f.surveyNext()
	f.host.Announce(pane.Figures | pane.Found | pane.Pipelines)
}
