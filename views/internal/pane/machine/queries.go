package machine

import (
	"context"

	"ptxview/model"
	"ptxview/model/ptxas"
)

// Assembled returns what gives tasks the figures of a function of this load. It answers nil
// until the function's machine code is known.
func (a *Assembler) Assembled() func(*model.Function) *ptxas.Figures {
	known := &a.progress().withCode
	return func(f *model.Function) *ptxas.Figures {
		stored, _ := known.Load(f)
		figures, _ := stored.(*ptxas.Figures)
		return figures
	}
}

// AwaitAll starts the assembler for a key. It calls then once all that has come is assembled, or in
// a library, which takes minutes, once the function in view is. If ptxas is missing, it says so instead.
func (a *Assembler) AwaitAll(then func()) {
	if !a.on {
		a.start()
	}
	p := a.progress()
	if a.isReady() {
		then()
		return
	}
	ready := make(chan struct{})
	p.waiting = append(p.waiting, ready)
	a.host.Say("Assembling… (esc stops waiting)")
	a.host.Workspace().Tasks.Answer(func(ctx context.Context) (func(), error) {
		select {
		case <-ready:
		case <-ctx.Done():
		}
		return func() {
			if a.on {
				a.host.Notify(nil)
				then()
			}
		}, nil
	})
}

func (a *Assembler) isReady() bool {
	const library = 100_000 // instructions
	p := a.progress()
	return !p.busy() || a.host.Workspace().Instructions > library && !p.fetched.fetching.Busy()
}

// wake ends the waiting, if what it is for has come.
func (a *Assembler) wake() {
	if p := a.progress(); a.isReady() {
		for _, ready := range p.waiting {
			close(ready)
		}
		p.waiting = nil
	}
}
