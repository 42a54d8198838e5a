package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/internal/prose"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/trace"
	"ptxview/model/warp/internal/value"
)

// Operation is a statement that has a part in the pipeline.
type Operation struct {
	Place
	Kind Kind
	// Rings or Named are its barriers, where it has any and they can be told.
	Rings []*Ring
	Named []*NamedBarrier
	// Operands are its descriptors and its addresses in tensor memory.
	Operands []*Operand
	// Partners are what releases a wait, and what waits for anything else.
	Partners []*Operation

	kernel *model.Function
	// site is from the sampling run, if that got there, and sound from the other.
	site, sound *trace.Site
	// loops are those of the kernel around it, outermost first.
	loops []int32
}

// Loops returns how many are around the operation, not counting one that only repeats a wait.
func (op *Operation) Loops() int { return len(op.loops) }

func (op *Operation) sharesLoops(other *Operation) bool { return slices.Equal(op.loops, other.loops) }

// Kind is a class of operations.
type Kind uint8

// The kinds.
const (
	Setup Kind = iota
	Wait
	Signal
	Copy
	Tensor
)

func kindOf(site *trace.Site) Kind {
	switch site.Kind {
	case program.Waits, program.Drains:
		return Wait
	case program.Meets:
		if site.Op.Semantics.Op == isa.OpBarrierArrive {
			return Signal
		}
		return Wait
	case program.Arrives, program.Expects:
		return Signal
	case program.Transfers:
		return Copy
	case program.Multiplies, program.Moves:
		return Tensor
	}
	return Setup
}

// sites returns those of the sound run, each with the one to show for it.
func (r *reading) sites(yield func(sound, shown *trace.Site) bool) {
	for _, sound := range r.sound.Sites {
		shown := r.sample.Site(sound.Key)
		if shown == nil || shown.Ran() == 0 && sound.Ran() != 0 {
			shown = sound
		}
		if !yield(sound, shown) {
			return
		}
	}
}

func (r *reading) findOperations() {
	r.operations = map[trace.Key]*Operation{}
	for sound, site := range r.sites {
		if site.Kind < program.Initialises || site.Ran() == 0 {
			continue
		}
		op := &Operation{Place: placeOf(site), Kind: kindOf(site), kernel: r.Code.Outline, site: site, sound: sound}
		op.loops = r.loopsAround(site)
		r.Operations, r.operations[site.Key] = append(r.Operations, op), op
	}
}

// loopsAround leaves out the loop of a wait, and that in which Triton's warps fetch their orders.
func (r *reading) loopsAround(site *trace.Site) (loops []int32) {
	kernel := r.Launch.Program
	for loop := kernel.Steps[site.KernelStep].Loop; loop != program.None; loop = kernel.Loops[loop].Parent {
		loops = append(loops, loop)
	}
	if site.Program == kernel && site.Blocks {
		loops = loops[1:]
	}
	slices.Reverse(loops)
	if r.sound.Dispatch != 0 && !site.Entered.Has(0) && len(loops) > 0 {
		return loops[1:]
	}
	return loops
}

func (op *Operation) is(operation isa.Operation) bool { return op.site.Op.Semantics.Op == operation }

func (op *Operation) expects() bool {
	return op.site.Kind == program.Expects || op.site.Op.Semantics.Is(isa.ExpectBytes)
}

func (op *Operation) isTensorLoad() bool {
	return op.is(isa.OpCopyTensor) && op.site.Find(program.MbarrierAddress) != program.None
}

// number returns the one number that an operand holds on every way through the code.
func (op *Operation) number(use program.Use) (int64, bool) {
	n, ok := op.sound.Of(use).Only()
	return int64(n), ok
}

// name is the instruction's, as short as still tells it from the others.
func (op *Operation) name() string {
	mnemonic := op.site.Op
	switch {
	case op.is(isa.OpWgmma):
		return "wgmma"
	case op.is(isa.OpWmma):
		return "wmma"
	case op.is(isa.OpMma):
		return "mma"
	case op.is(isa.OpTmemMma):
		return "tcgen05.mma"
	case op.is(isa.OpCopyTensor), op.is(isa.OpCopyBulk):
		if mnemonic.Semantics.Space == isa.Global {
			return "store"
		}
		return "copy"
	case op.is(isa.OpTryCancel):
		return "try_cancel"
	}
	return strings.TrimPrefix(mnemonic.Name, "mbarrier.")
}

// barrier names those of the operation.
func (op *Operation) barrier() string {
	var names []string
	for _, ring := range op.Rings {
		names = append(names, ring.Name)
	}
	for _, named := range op.Named {
		names = append(names, fmt.Sprint(named.Number))
	}
	text := cmp.Or(strings.Join(names, "/"), "?")
	if op.site.Kind == program.Meets {
		return "barrier " + text
	}
	return text
}

// Text says in a few words what the operation does: "wait full", "copy → full".
func (op *Operation) Text() string {
	bytes := ""
	if n, ok := op.number(program.Bytes); ok {
		bytes = fmt.Sprint(" ", n, " B")
	}
	switch kind := op.site.Kind; {
	case kind == program.Waits && !op.site.Blocks:
		return "test " + op.barrier()
	case kind == program.Drains:
		return op.drainText()
	case op.Kind == Wait:
		return "wait " + op.barrier()
	case op.expects():
		return "expect" + bytes + " → " + op.barrier()
	case op.is(isa.OpTmemCommit):
		return "commit → " + op.barrier()
	case op.Kind == Signal:
		return "arrive → " + op.barrier()
	case kind == program.Initialises, kind == program.Retires:
		return op.name() + " " + op.barrier()
	case op.site.Find(program.MbarrierAddress) != program.None:
		return op.name() + bytes + " → " + op.barrier()
	case op.is(isa.OpWgmma), op.is(isa.OpMma):
		shape := op.site.Op.Semantics.Shape
		return fmt.Sprintf("%s m%dn%dk%d", op.name(), shape.M, shape.N, shape.K)
	}
	return op.name() + bytes
}

func (op *Operation) drainText() string {
	what := map[isa.Operation]string{
		isa.OpWgmmaWait: "wgmma", isa.OpBulkWait: "stores", isa.OpCopyWait: "cp.async", isa.OpTmemWait: "tcgen05.ld",
	}[op.site.Op.Semantics.Op]
	if strings.Contains(op.site.Op.Text, "wait::st") {
		what = "tcgen05.st"
	}
	if pending, _ := op.number(program.Amount); pending > 0 {
		return fmt.Sprintf("wait %s, %d left", what, pending)
	}
	return "wait " + what
}

// Who says which threads run the operation: "warps 4 to 11", "1 lane of warp 0".
func (op *Operation) Who() string { return who(op.site) }

func who(site *trace.Site) string { return whoAmong(site, site.Ran()) }

func whoAmong(site *trace.Site, warps trace.Warps) string {
	lanes := site.Lanes[warps.First()].Count()
	for warp := range warps.All() {
		if site.Vague.Has(warp) || site.Lanes[warp].Count() != lanes {
			return "some lanes of " + warpsText(warps)
		}
	}
	switch {
	case lanes == value.Size:
		return warpsText(warps)
	case warps.Count() > 1:
		return prose.Plural(lanes, "lane") + " each of " + warpsText(warps)
	}
	return prose.Plural(lanes, "lane") + " of " + warpsText(warps)
}

// warpsText writes "warp 0", "warps 1 and 3" or "warps 0, 4 to 11".
func warpsText(warps trace.Warps) string {
	var parts []string
	for first := 0; first < trace.MaxWarps; first++ {
		last := first
		for warps.Has(first) && warps.Has(last+1) {
			last++
		}
		if last > first+1 {
			parts, first = append(parts, fmt.Sprint(first, " to ", last)), last
		} else if warps.Has(first) {
			parts = append(parts, fmt.Sprint(first))
		}
	}
	if warps.Count() == 1 {
		return "warp " + parts[0]
	}
	return "warps " + prose.List(parts)
}

// Lines returns those of some operations, in order and each once.
func Lines(operations []*Operation) []int {
	lines := []int{}
	for _, op := range operations {
		lines = append(lines, op.Line)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// addOnce appends an element that a list lacks.
func addOnce[T comparable](list []T, element T) []T {
	if slices.Contains(list, element) {
		return list
	}
	return append(list, element)
}
