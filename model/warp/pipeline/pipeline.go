// Package pipeline reads the structure of a kernel whose warps hand work to each other:
// their roles, the barriers between them, and the descriptors of its tensor instructions.
//
// It follows block 0 twice. The sound run stands for every way through the code, and is all
// that a fault rests on. It cannot tell one stage from the next once a loop's count is not
// known, so the sampling run goes the likely way for some turns, and gives the addresses.
// docs/pipelines.md has the rules.
package pipeline

import (
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/warp/internal/descriptor"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/trace"
	"ptxview/model/warp/internal/value"
)

// Pipeline is the structure of one kernel. It outlives the kernel's body.
type Pipeline struct {
	// Roles are by their first warp. Each warp has one.
	Roles []*Role
	// Regions are the kernel's blocks, where it can be told who runs them.
	Regions []Region
	// Rings are the mbarriers, by address.
	Rings         []*Ring
	NamedBarriers []*NamedBarrier
	// Operations are the statements that have a part in the pipeline, in the order in which they run.
	Operations []*Operation
	Faults     []Fault
	// Caveats are sentences on what could not be told.
	Caveats []string
}

// Place is a statement of the kernel or of a function that it calls.
type Place struct {
	Function  *model.Function
	Statement int
	Line      int
	// Via is the kernel's own statement that leads there: the same one, or a call.
	Via int
}

// Fault is something that is sure to go wrong.
type Fault struct {
	Place
	model.Diagnostic
}

// Subject is a kernel and its launch.
type Subject struct {
	Code *analysis.Function
	// Launch has programs that were lowered with probes.
	Launch run.Kernel
	// Guessed says that the real block may be larger than the launch's.
	Guessed bool
}

// reading is the making of a pipeline.
type reading struct {
	*Pipeline
	Subject
	sound, sample *trace.Trace
	memory        sharedMemory
	cluster       cluster
	operations    map[trace.Key]*Operation
	arithmetic    map[*program.Program]*descriptor.Code
}

// Read follows a kernel. It returns nil if ctx ends meanwhile.
func Read(ctx context.Context, subject Subject) *Pipeline {
	// A pipeline repeats itself after a few turns, so long loops need not be run out.
	subject.Launch.Budget = 1 << 21
	r := &reading{Pipeline: new(Pipeline), Subject: subject, memory: sharedMemory{subject.Launch.Shared.Map()}}
	r.sound = trace.Record(ctx, subject.Launch, nil)
	sampling := subject.Launch
	sampling.Sampling = true
	r.sample = trace.Record(ctx, sampling, tensorBases(r.sound))
	r.cluster = findCluster(subject.Code)

	r.findOperations()
	r.findRings()
	r.findNamedBarriers()
	r.nameRings()
	r.findRoles()
	r.findRegions()
	r.findOperands()
	r.link()
	r.findFaults(ctx)
	r.findCaveats()
	if ctx.Err() != nil {
		return nil
	}
	return r.Pipeline
}

// tensorBases returns the shared addresses to which tcgen05.alloc writes.
func tensorBases(t *trace.Trace) (addresses []int64) {
	for _, site := range t.Sites {
		if address, ok := site.Of(program.SharedAddress).Only(); ok && site.Kind == program.Allocates {
			addresses = append(addresses, int64(address))
		}
	}
	return addresses
}

func (r *reading) threads() int {
	block := r.Launch.Block
	return min(block[0]*block[1]*block[2], run.MaxThreads)
}

func (r *reading) warps() trace.Warps {
	return value.AllLanes >> (trace.MaxWarps - (r.threads()+value.Size-1)/value.Size)
}

func placeOf(site *trace.Site) Place {
	return Place{Function: site.Program.Function, Statement: site.Statement, Line: site.Line, Via: site.Via}
}

func (r *reading) findCaveats() {
	say := func(format string, args ...any) { r.Caveats = append(r.Caveats, fmt.Sprintf(format, args...)) }
	if r.Guessed {
		say("The block is a guess, and the roles and the numbers of threads hang on it.")
	}
	if r.sound.Dispatch != 0 {
		say("Warps take their roles from the bytes that line %d stores in shared memory.", r.sound.Dispatch)
	}
	if slices.ContainsFunc(r.Operations, (*Operation).isTensorLoad) {
		say("A tensor copy's size is in its tensor map, which the PTX does not hold, so its bytes are not checked.")
	}
	switch {
	case len(r.Rings) == 0:
	case r.cluster.arrives:
		say("Other blocks of the cluster may arrive too, so arrivals and bytes are not checked.")
	case r.cluster.sends:
		say("Other blocks of the cluster may send bytes too, so bytes are not checked.")
	}
	if r.sound.Incomplete {
		say("Some code was not followed, so barriers may have more users than are shown, and are not checked.")
	}
}

// At returns the operations of a function's statement: one for each call that leads there.
// For a call of the kernel it returns those in the callee.
func (p *Pipeline) At(f *model.Function, statement int) (found []*Operation) {
	for _, op := range p.Operations {
		if op.Function == f && op.Statement == statement || op.kernel == f && op.Via == statement {
			found = append(found, op)
		}
	}
	return found
}

// Stages returns the size of the largest ring that copies complete on or, failing one, that a loop waits on.
func (p *Pipeline) Stages() int {
	var filled, awaited int
	for _, ring := range p.Rings {
		if len(ring.Copies) > 0 {
			filled = max(filled, len(ring.Stages))
		}
		if slices.ContainsFunc(ring.Waits, func(op *Operation) bool { return op.Loops() > 0 }) {
			awaited = max(awaited, len(ring.Stages))
		}
	}
	if filled > 0 {
		return filled
	}
	return awaited
}
