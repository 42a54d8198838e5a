// Package program lowers a function to the few operations that following a warp needs.
//
// It drops what no address and no branch depends on, orders the blocks so that a run
// only ever moves forward, and finds the registers of which each path needs its own.
package program

import (
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/value"
)

// Program is a lowered function. It does not change, and it outlives the function's body.
type Program struct {
	Function *model.Function
	// Steps are the blocks that can be reached, each after those that lead to it. The
	// steps of a loop are together, and end in its latch. The last step is the way out.
	Steps []Step
	Loops []Loop
	Sites []Site
	Calls []Call
	// Symbols are the variables and functions whose addresses are taken.
	Symbols []Symbol
	Watches []Watch
	Probes  []Probe

	// Common is the first contents of the registers that all paths share: constants, and unset values.
	Common []value.Value
	// Carried describes the others.
	Carried []Carried
	// Params and Results are how the function takes and returns its values.
	Params, Results []Passed
	// StackBytes is the room for its local variables and for the parameters of its
	// calls, which start at CallArea.
	StackBytes, CallArea int64
	Size                 int // instructions that were kept
	// Threads says what the code shows of the block's shape.
	Threads Threads
	// Pipelined says that [LowerPipeline] would find something to probe.
	Pipelined bool
	// Dispatches says that stores to shared memory are probed, since they tell warps what to do.
	Dispatches bool
}

// Reg names a register: n is common register n, and ^n is carried register n.
// Register 0 holds 0, and stands for none as a guard or a target.
type Reg int32

// Carried is a register that may hold one value on one path and another on the next.
type Carried struct {
	Bits uint8 // 1 for a predicate
	// Writes are the steps that write it, in order.
	Writes []int32
}

// Instruction is one operation. A statement becomes none, one or a few.
type Instruction struct {
	Op Op
	// Kind is the variant: an isa.Operation, isa.Comparison, isa.Mode or Special, as each Op says.
	Kind uint8
	// In and Out are how the sources and the result are read.
	In, Out integer.Format
	// Unless says that the guard must be false.
	Unless bool
	// Keeps is the target's width if the lanes that the guard stops must keep their values, and otherwise 0.
	Keeps uint8
	// IsTest says that the result is a predicate.
	IsTest bool
	Space  isa.Space

	Guard, To Reg
	From      [4]Reg
	Line      int32
	// Index is that of a site, symbol, call, watch or probe, or else the number of sources.
	Index  int32
	Offset int64 // added to an address
	Func   integer.Func
}

// Op is what an instruction does.
type Op uint8

// The operations. Those from OpAccess on matter even if they give no result.
const (
	OpMove Op = iota
	OpAdd
	OpSubtract
	OpMultiply
	OpShiftLeft
	OpShiftRight
	OpBitwise // Kind is and, or or xor
	OpDivide
	OpRemainder
	OpExtreme // Kind is the comparison that wins
	OpExtend
	OpApply   // Func
	OpObscure // Kind is a value.Cause; the result is the same in all lanes if the sources are
	OpLose    // Kind is a value.Cause
	OpSelect  // From is the test, and the values for true and false

	OpCompare // Kind is a comparison
	OpCombine // Kind is and, or or xor
	OpNot
	OpInSpace

	OpSpecial // Kind is a Special, and Index its axis
	OpAddress // of a symbol
	OpToGeneric
	OpFromGeneric
	OpLoad // of Out.Bits; Kind is 1 for what is known to be a pointer

	OpShuffle      // Kind is a mode; From is as written
	OpShuffleValid // the predicate of a shuffle
	OpVote         // Kind is a mode; From is the test and the members
	OpMatch        // Kind is a mode; From is the value and the members
	OpReduce       // Func; From is the value and the members
	OpElect        // the lowest of the members
	OpActiveMask

	OpAccess // From is the address, and a test of which lanes take part
	OpStore  // From is the address, and a value of In.Bits
	OpBarrier
	OpCall
	OpWatch
	OpProbe
)

// Special is a special register whose value can be told.
type Special uint8

// The special registers.
const (
	ThreadIndex Special = iota
	BlockSize
	BlockIndex
	GridSize
	ClusterIndex // of the cluster, or in it: block 0 is the first of the first
	Lane
	DynamicShared
)

// Step is a basic block, a loop's latch, or the way out.
type Step struct {
	Code []Instruction
	// Statements is how many instructions the block has as written.
	Statements int32
	// Live lists the carried registers that may be read from here on.
	Live []int32
	Loop int32 // the innermost loop, or None

	// Lanes for which Guard holds go to Taken, and the others to Next. With no guard, all go to Taken.
	Guard       Reg
	Unless      bool
	Taken, Next int32
	// Table, if set, takes the place of Taken, and Index chooses from it.
	Table []int32
	Index Reg
	// Rejoin is where lanes that part here meet again.
	Rejoin int32
	Site   int32 // of the branch, or None
}

// None is no loop and no site. As a step, it is where lanes go that exit.
const None = -1

// Loop is a range of steps. A jump back to its head leads to Latch instead, which has no code.
type Loop struct {
	Head, Latch int32
	Parent      int32
	Statement   int // its label
	Line        int
	// Rolled says that a pragma forbids unrolling it.
	Rolled bool
}

// Holds reports whether a step is in the loop.
func (l *Loop) Holds(step int32) bool { return l.Head <= step && step <= l.Latch }

// SiteKind says what a site is.
type SiteKind uint8

// The kinds of site. Those up to Unfollowed are accesses.
const (
	Loads SiteKind = iota
	Stores
	Atomic
	Copies   // the shared half of cp.async
	Matrices // ldmatrix and stmatrix
	// Unfollowed is an access of which PTX does not say how it is spread over the lanes.
	Unfollowed
	Branches
	Barrier
	Calling
)

// Site is a statement about which a run has something to say. A copy has one for each space.
type Site struct {
	Kind         SiteKind
	Statement    int
	Line, Column int
	Step         int32

	Space    isa.Space
	Bytes    int // that a lane moves; for a matrix, those of a row
	Matrices int
	// Plain says that ptxas may merge the access with its neighbours.
	Plain bool
	// Stretch goes up at each statement that ptxas moves no shared access across, and that has no site.
	Stretch int32
}

// IsAccess reports whether the site touches memory.
func (s *Site) IsAccess() bool { return s.Kind <= Unfollowed }

// Symbol is a variable or a function.
type Symbol struct {
	Name     string
	Line     int
	Space    isa.Space
	Size     int64 // -1 if it is not known
	Align    int64
	Function *model.Function

	// OnStack says that the symbol is at Offset in the function's stack.
	OnStack bool
	Offset  int64
	// Param is its index among the parameters and then the results, or None.
	Param int
}

// Passed is a parameter, an argument or a result: a register, or else a symbol.
type Passed struct {
	Reg    Reg
	Symbol int32 // None for a register
	Bits   uint8
}

// Call is what a call instruction names.
type Call struct {
	Site               int32
	Callee             *model.Function // nil for a call through a register, which is the instruction's source
	Arguments, Results []Passed
}

// Watch lists the registers of a statement, to be noted after it has run.
type Watch struct {
	Statement, Line int
	Registers       []Watched
}

// Watched is a register as a statement names it.
type Watched struct {
	Name string
	Reg  Reg
	Bits uint8
}

// Out returns the index of the way out.
func (p *Program) Out() int32 { return int32(len(p.Steps) - 1) }

// Lower lowers a function. watched, which may be nil, picks the lines whose registers are noted.
func Lower(f *analysis.Function, watched func(line int) bool) *Program {
	return lower(&Program{Function: f.Outline}, f, purpose{watched: watched})
}

// LowerPipeline lowers a function with probes in place of its accesses and barriers.
func LowerPipeline(f *analysis.Function) *Program {
	p := lower(&Program{Function: f.Outline, Dispatches: dispatches(f.Outline)}, f, purpose{probes: true})
	markBlocking(p)
	return p
}

// purpose is what a lowering keeps, beside branches and calls.
type purpose struct {
	watched func(line int) bool
	probes  bool
}

func lower(p *Program, f *analysis.Function, wanted purpose) *Program {
	order := orderBlocks(p, f)
	registers := lowerBlocks(p, f, order, wanted)
	defer registers.release()
	p.Threads = findThreads(registers)
	prune(p, registers)
	allocate(p, registers, order)
	return p
}

// RunsEveryTurn reports whether a step of a loop runs in each turn that is completed:
// no earlier step of the loop jumps past it and stays inside.
func (p *Program) RunsEveryTurn(step int32) bool {
	loop := &p.Loops[p.Steps[step].Loop]
	for i := loop.Head; i < step; i++ {
		for to := range p.Steps[i].Successors {
			if step < to && to <= loop.Latch {
				return false
			}
		}
	}
	return true
}

// Successors yields the steps that a step can lead to.
func (s *Step) Successors(yield func(int32) bool) {
	for _, to := range s.Table {
		if !yield(to) {
			return
		}
	}
	if s.Table == nil && s.Taken != None && !yield(s.Taken) {
		return
	}
	if s.Next != None {
		yield(s.Next)
	}
}
