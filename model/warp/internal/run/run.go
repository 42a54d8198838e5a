// Package run follows the warps of one block through a lowered kernel.
//
// Some lanes at one place in the code, with their registers, are a path. A test that
// is known splits a path's lanes. A test that is open sends the same lanes both ways.
// The path that is furthest behind always moves next, so paths meet wherever their
// ways join, and no stretch of code is run once for each way of getting to it.
//
// A loop runs for as long as its tests are known. Once they are not, the registers that
// it changes are loosened until one turn stands for all the rest.
package run

import (
	"context"

	"ptxview/model"
	"ptxview/model/layout"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// Kernel is what to run.
type Kernel struct {
	Program *program.Program
	Module  *model.Module
	// Callee returns the program of a device function, or nil if it has no body.
	Callee func(*model.Function) *program.Program
	Shared layout.Shared

	Block, Grid [3]int
	// DynamicShared is the bytes of dynamic shared memory, or -1 if they are not known.
	DynamicShared int64
	// Given returns a byte of a parameter, if it is given.
	Given func(param int, offset int64) (byte, bool)
	// Doubtful is the parts of the launch that could be otherwise.
	Doubtful value.Basis

	// KeepsValues says that an observer holds on to values after their warp has ended.
	KeepsValues bool

	// Prober must be set for a program that has probes.
	Prober Prober
	// Sampling keeps values plain, at the price of standing for only some of the ways through the code.
	// Paths that meet go on with the registers of the likelier one, and an open loop just gets some turns.
	Sampling bool

	// Budget is about how many operations the block may take. Loops with a known count
	// are cut short to stay within it, and at twice as many the run stops.
	Budget int
}

// Outcome is what is left to say after the events.
type Outcome struct {
	// Forked says that a test was followed both ways, or that a call was not followed.
	Forked bool
	// CutAt is the line of the first loop that was cut short for the budget's sake, or 0.
	CutAt int
	// TooDeepAt is the line of a call that was not followed for being too deep, or 0.
	TooDeepAt int
	// StoppedAt is the line at which the budget ended the run, or 0.
	StoppedAt int
	// Fields names the parameters that were read and not given, for [value.Params].
	Fields []Field
	// Used is the doubtful parts of the launch that the code read.
	Used value.Basis
	// Instructions is how many statements the warps went through.
	Instructions int64
}

// MaxThreads is the most that a block can have.
const MaxThreads = 1024

// machine is what all of a run's frames share.
type machine struct {
	*Kernel
	value.Algebra
	observers []Observer
	outcome   Outcome

	budget    budget
	arguments arguments
	variables variables
	paths     paths
	callStack []*frame
	// drifts holds what is known of each function's loops from earlier visits.
	drifts     map[*program.Program][]drifts
	spareFrame map[*program.Program][]*frame
	// sampled counts the turns that a sampling run has given each loop.
	sampled map[sampledLoop]int

	warp    int
	threads [3]value.Row
	lanes   value.Row
	// clock orders the doubts, stores and loops of a run.
	clock int

	// The events that come most often are kept here, so as not to allocate them.
	access  Access
	barrier Barrier
	branch  Branch
	choice  value.Test
	loop    Loop
	watch   Watch
}

// Block runs the warps of block 0, one after another.
func Block(ctx context.Context, k *Kernel, observers ...Observer) Outcome {
	m := &machine{
		Kernel: k, observers: observers,
		drifts: map[*program.Program][]drifts{}, spareFrame: map[*program.Program][]*frame{},
	}
	m.paths.sampling = k.Sampling
	m.arguments = newArguments(k, &m.Algebra)
	m.variables = newVariables(k, &m.Algebra)

	threads := min(k.Block[0]*k.Block[1]*k.Block[2], MaxThreads)
	warps := (threads + value.Size - 1) / value.Size
	m.budget = budget{ctx: ctx, total: k.Budget, warps: warps, size: k.Program.Size + len(k.Program.Steps)}
	for m.warp = 0; m.warp < warps && m.outcome.StoppedAt == 0; m.warp++ {
		first := m.warp * value.Size
		m.lanes = m.Row(func(lane int) uint64 { return uint64(lane) })
		m.threads[0] = m.Row(func(lane int) uint64 { return uint64((first + lane) % k.Block[0]) })
		m.threads[1] = m.Row(func(lane int) uint64 { return uint64((first + lane) / k.Block[0] % k.Block[1]) })
		m.threads[2] = m.Row(func(lane int) uint64 { return uint64((first + lane) / k.Block[0] / k.Block[1]) })
		m.budget.startWarp()

		f := m.enter(k.Program)
		start := m.paths.start(k.Program, value.AllLanes>>max(first+value.Size-threads, 0))
		m.paths.release(f.run(start))
		m.leave(f)
		if !k.KeepsValues {
			m.Recycle()
		}
	}
	m.outcome.Fields = m.arguments.fields
	return m.outcome
}

// now returns a time that is later than any before.
func (m *machine) now() int {
	m.clock++
	return m.clock
}

func (m *machine) special(which program.Special, axis int32) value.Value {
	var v value.Value
	switch which {
	case program.ThreadIndex:
		v.Row, v.Rests = m.threads[axis], value.Thread
	case program.BlockSize:
		v.Base, v.Rests = uint64(m.Block[axis]), value.BlockShape
	case program.BlockIndex:
		if m.Doubtful&value.GridShape != 0 || m.Grid[axis] > 1 {
			v.Rests = value.OtherBlocks
		}
	case program.ClusterIndex:
		if m.Doubtful&value.GridShape != 0 || m.Grid != [3]int{1, 1, 1} {
			v.Rests = value.OtherBlocks
		}
	case program.GridSize:
		if m.Prober != nil && m.Doubtful&value.GridShape != 0 {
			// A persistent kernel's loops hang on it, and must not seem to be known.
			return m.Unknown(value.Unknown{StandIn: 1, Data: value.Because(value.Opaque, m.Line)})
		}
		v.Base, v.Rests = uint64(m.Grid[axis]), value.GridShape
	case program.Lane:
		v.Row = m.lanes
	case program.DynamicShared:
		if m.DynamicShared < 0 {
			return m.Unknown(value.Unknown{Data: value.Because(value.Opaque, m.Line)})
		}
		v.Base = uint64(m.DynamicShared)
	}
	v.Rests &= m.Doubtful
	m.outcome.Used |= v.Rests
	return v
}
