package machine

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

// fetched is the machine code of the last few functions that were looked at.
type fetched struct {
	latest   []disassembled // the latest last
	wanted   *model.Function
	fetching task.Slot
	arrived  chan struct{} // closes once the wanted code is among the latest
}

func (f *fetched) isComing(function *model.Function) bool {
	return f.wanted == function && f.fetching.Busy()
}

type disassembled struct {
	function *model.Function
	code     *sass.Code // nil after a failure
	words    string
}

func (f *fetched) find(function *model.Function) (disassembled, bool) {
	i := slices.IndexFunc(f.latest, func(d disassembled) bool { return d.function == function })
	if i < 0 {
		return disassembled{}, false
	}
	return f.latest[i], true
}

func (f *fetched) add(d disassembled) {
	const kept = 8
	f.latest = append(f.latest[max(len(f.latest)-kept+1, 0):], d)
}

// forgetFailures lets them be tried again, as after the user has installed a tool.
func (f *fetched) forgetFailures() {
	f.latest = slices.DeleteFunc(f.latest, func(d disassembled) bool { return d.code == nil })
}

// Code implements [pane.Disassembler].
func (a *Assembler) Code(f *model.Function) (*sass.Code, string) {
	fetched := &a.progress().fetched
	if d, ok := fetched.find(f); ok {
		return d.code, d.words
	}
	if fetched.wanted == f && !fetched.fetching.Busy() {
		return nil, "Stopped. Press a twice to start again."
	}
	return nil, "Assembling… (x stops it)"
}

// Fetch implements [pane.Disassembler].
func (a *Assembler) Fetch(sheet workspace.Sheet) {
	f, fetched := sheet.Function(), &a.progress().fetched
	if _, done := fetched.find(f); done || f == nil || !f.Defined || sheet.Module.Partial || fetched.isComing(f) {
		return
	}
	arrived := make(chan struct{})
	fetched.wanted, fetched.arrived = f, arrived
	request := ptxas.Request{Functions: []*model.Function{f}, Detail: ptxas.WithLives}
	a.assemble(&fetched.fetching, sheet.Module, request, func(result *ptxas.Result, err error) {
		defer close(arrived)
		fetched.add(disassembledOf(f, result, err))
		a.host.Announce(pane.Figures)
		// Whoever asked for the code alone says why there is none.
		if a.on || result != nil {
			a.take(sheet.Slot, sheet.Module, result, err)
		}
		a.assembleNext()
	})
}

// Await implements [pane.Disassembler]. Keys wait, so nothing can take the run's place meanwhile.
func (a *Assembler) Await(sheet workspace.Sheet, then func()) {
	a.Fetch(sheet)
	fetched := &a.progress().fetched
	if !fetched.isComing(sheet.Function()) {
		then()
		return
	}
	arrived := fetched.arrived
	a.host.Workspace().Tasks.Answer(func(ctx context.Context) (func(), error) {
		select {
		case <-arrived:
		case <-ctx.Done():
		}
		return then, nil
	})
}

func disassembledOf(f *model.Function, result *ptxas.Result, err error) disassembled {
	if err == nil {
		err = result.NoSASS
	}
	if err != nil {
		return disassembled{function: f, words: "There is no SASS to show: " + err.Error()}
	}
	code := result.TakeCode()[f.Name]
	if code == nil {
		return disassembled{function: f, words: "No kernel calls this function, so ptxas made no code for it."}
	}
	return disassembled{f, code, commandOf(result)}
}
