// Package ncu makes the measured figures: it ties the counters of a launch in one of Nsight
// Compute's reports to lines of PTX and of source, and says in plain words why they stalled.
//
// Every figure is the profiler's own, summed over machine instructions. Time is told by
// samples: the GPU notes at fixed intervals where a warp stands, and why.
package ncu

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/profile"
)

// Run is a launch with its counters unpacked and placed. It is safe for concurrent use.
type Run struct {
	*profile.Launch
	Total profile.Counts
	// Instructions are those with a counter that is not 0, by address.
	Instructions []*Instruction
	// Err says why some of them may have no place.
	Err error

	lines    map[Place]*Line
	routines []*Routine
}

// Place is a line of PTX. The zero Place is none.
type Place struct {
	PTX    profile.PTX
	Number int
}

// Instruction is a machine instruction with its counts.
type Instruction struct {
	*profile.Counted
	Routine *Routine // nil if the report lacks its code
	Offset  uint64   // in the routine's section
	Place   Place
	Source  *profile.Position // or nil
}

// Line is a line of PTX with the sum of its machine instructions.
type Line struct {
	Place
	profile.Counts
	Instructions []*Instruction
}

// Measure unpacks a launch.
func Measure(l *profile.Launch) *Run {
	r := &Run{Launch: l, lines: map[Place]*Line{}}
	counted, err := l.Unpack()
	routines, codeErr := routinesOf(l)
	r.routines, r.Err = routines, cmp.Or(err, codeErr)
	for _, c := range counted {
		in := &Instruction{Counted: c}
		after := sort.Search(len(routines), func(i int) bool { return routines[i].start > c.Address })
		if after > 0 {
			routines[after-1].place(in)
		}
		r.add(in)
	}
	return r
}

func (r *Run) add(in *Instruction) {
	r.Instructions = append(r.Instructions, in)
	r.Total.Add(&in.Counts)
	if in.Routine != nil {
		in.Routine.counted[in.Offset] = in
	}
	if in.Place.Number == 0 {
		return
	}
	line := r.lines[in.Place]
	if line == nil {
		line = &Line{Place: in.Place}
		r.lines[in.Place] = line
	}
	line.Add(&in.Counts)
	line.Instructions = append(line.Instructions, in)
}

// At returns the figures of a line, or nil if it has none.
func (r *Run) At(ptx profile.PTX, number int) *Line { return r.lines[Place{ptx, number}] }

// InstructionAt returns the figures of a machine instruction, or nil if it has none.
func (r *Run) InstructionAt(routine string, offset int) *Instruction {
	i := slices.IndexFunc(r.routines, func(one *Routine) bool { return one.Name == routine })
	if i < 0 {
		return nil
	}
	return r.routines[i].counted[uint64(offset)]
}

// Lines returns those that have figures, the hottest first.
func (r *Run) Lines() []*Line {
	lines := make([]*Line, 0, len(r.lines))
	for _, line := range r.lines {
		lines = append(lines, line)
	}
	slices.SortFunc(lines, func(a, b *Line) int {
		return cmp.Or(hotterFirst(&a.Counts, &b.Counts), a.Number-b.Number,
			cmp.Compare(a.Instructions[0].Address, b.Instructions[0].Address))
	})
	return lines
}

func hotterFirst(a, b *profile.Counts) int {
	return cmp.Or(cmp.Compare(b.Of[profile.Samples], a.Of[profile.Samples]), cmp.Compare(b.Of[profile.Executed], a.Of[profile.Executed]))
}

// Basis returns the counter that heat is told by: samples, or in a report with none, executions.
func (r *Run) Basis() profile.Counter {
	if r.Total.Of[profile.Samples] == 0 {
		return profile.Executed
	}
	return profile.Samples
}

// Whole names what the shares are parts of.
func (r *Run) Whole() string {
	if r.Basis() == profile.Executed {
		return "executed instructions"
	}
	return "time"
}

// Share returns the part of the launch that some counts stand for, from 0 to 1.
func (r *Run) Share(c *profile.Counts) float64 { return ratio(c.Of[r.Basis()], r.Total.Of[r.Basis()]) }

func ratio(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Sum adds up the lines of a module that a test picks.
func (r *Run) Sum(ptx profile.PTX, picks func(number int) bool) (sum profile.Counts) {
	for _, in := range r.Instructions {
		if in.Place.PTX == ptx && picks(in.Place.Number) {
			sum.Add(&in.Counts)
		}
	}
	return sum
}

// Elsewhere returns the counts of the machine code that is tied to no line of PTX, such as
// the assembler's own routine for division.
func (r *Run) Elsewhere() profile.Counts { return r.Sum(profile.PTX{}, func(int) bool { return true }) }

// Hottest returns the machine instructions, the hottest first.
func (r *Run) Hottest() []*Instruction {
	return slices.SortedStableFunc(slices.Values(r.Instructions), func(a, b *Instruction) int {
		return hotterFirst(&a.Counts, &b.Counts)
	})
}

// In yields the statements of a function that have figures, in order. The first statement
// on a line stands for all on it, and what sets the function up is tied to its brace.
func (r *Run) In(f *analysis.Function) iter.Seq2[int, *Line] {
	return func(yield func(int, *Line) bool) {
		var last *Line
		for i := range f.Body.Statements {
			s := &f.Body.Statements[i]
			line := r.At(f.Module.Profile, s.Line)
			if line == nil || line == last || s.Kind != model.Instruction && len(f.Body.InstructionsOn(s.Line)) > 0 {
				continue
			}
			last = line
			if !yield(i, line) {
				return
			}
		}
	}
}

// LoopShares returns the share of each of a function's loops, with the loops inside it.
func (r *Run) LoopShares(f *analysis.Function) []float64 {
	graph := f.Graph()
	shares := make([]float64, len(graph.Loops))
	for statement, line := range r.In(f) {
		if loop := graph.LoopOf(statement); loop != flow.NoLoop {
			shares[loop] += r.Share(&line.Counts)
		}
	}
	// A loop comes before those inside it.
	for i, loop := range slices.Backward(graph.Loops) {
		if loop.Parent != flow.NoLoop {
			shares[loop.Parent] += shares[i]
		}
	}
	return shares
}
