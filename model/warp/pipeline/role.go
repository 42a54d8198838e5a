package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model/internal/prose"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/trace"
	"ptxview/model/warp/internal/value"
)

// Role is some warps that run the same part of the pipeline.
type Role struct {
	// Place is its setmaxnreg, or else where its own code starts.
	Place
	Warps []int
	// Registers is what setmaxnreg gives each thread for its work, or 0.
	Registers int
	// Work is "copies", "wgmma and stores" or the like, and "idle" for none.
	Work  string
	Steps []Step

	warps trace.Warps
}

// Step is one operation of a role, or several in a row that do the same.
type Step []*Operation

// Text says what the step does: "4× wgmma m64n128k16".
func (s Step) Text() string {
	if len(s) == 1 {
		return s[0].Text()
	}
	return fmt.Sprint(len(s), "× ", s[0].Text())
}

// Who writes the role's warps.
func (r *Role) Who() string { return warpsText(r.warps) }

// String writes "warps 4 to 11, 240 registers: wgmma".
func (r *Role) String() string {
	if r.Registers == 0 {
		return r.Who() + ": " + r.Work
	}
	return fmt.Sprintf("%s, %d registers: %s", r.Who(), r.Registers, r.Work)
}

// WaitsFor names the barriers at which the role waits for others.
func (r *Role) WaitsFor() (names []string) {
	for _, step := range r.Steps {
		if op := step[0]; op.Kind == Wait && len(op.Rings)+len(op.Named) > 0 {
			names = addOnce(names, op.barrier())
		}
	}
	return names
}

// duty is the parts of the code that some warps come to, whatever their guards let them do there.
type duty struct {
	warps trace.Warps
	// work and registers have a mark for each operation that sets a role apart.
	work, registers string
}

// findRoles groups the warps by their duties. Those that do only a part of what some
// others do, as when one thread issues the copies for all, are in the same role.
func (r *reading) findRoles() {
	var duties []*duty
	for warp := range r.warps().All() {
		own := r.dutyOf(warp)
		i := slices.IndexFunc(duties, func(d *duty) bool { return d.work == own.work && d.registers == own.registers })
		if i < 0 {
			duties = append(duties, own)
		} else {
			duties[i].warps |= own.warps
		}
	}
	byLeader := map[*duty]*Role{}
	for _, d := range duties {
		leader := leaderOf(d, duties)
		if byLeader[leader] == nil {
			byLeader[leader] = new(Role)
			r.Roles = append(r.Roles, byLeader[leader])
		}
		byLeader[leader].warps |= d.warps
	}
	for _, role := range r.Roles {
		role.Warps = slices.Collect(role.warps.All())
		role.Steps = r.stepsOf(role)
		role.Work = workOf(role.Steps)
		r.placeRole(role)
	}
}

func (r *reading) dutyOf(warp int) *duty {
	var work, registers strings.Builder
	firstSet := slices.IndexFunc(r.Operations, func(op *Operation) bool { return op.site.Kind == program.SetsRegisters })
	for i, op := range r.Operations {
		isPrologue := i < firstSet && op.site.Entered == r.warps()
		marks := &work
		if op.site.Kind == program.SetsRegisters {
			marks = &registers
		} else if op.Kind == Setup || op.site.Kind == program.Meets || isPrologue {
			continue
		}
		marks.WriteByte(byte(op.site.Entered >> warp & 1))
	}
	return &duty{1 << warp, work.String(), registers.String()}
}

func (d *duty) isPartOf(other *duty) bool {
	for i := range len(d.work) {
		if d.work[i] > other.work[i] {
			return false
		}
	}
	// Warps with nothing to do are a part only of those with which they gave up their registers.
	isBound := strings.Contains(d.work+d.registers, "\x01")
	return d != other && d.registers == other.registers && isBound
}

// leaderOf returns the one widest duty that another is a part of, or else that one itself.
func leaderOf(d *duty, all []*duty) *duty {
	var widest []*duty
	for _, other := range all {
		if d.isPartOf(other) && !slices.ContainsFunc(all, other.isPartOf) {
			widest = append(widest, other)
		}
	}
	if len(widest) != 1 {
		return d
	}
	return widest[0]
}

func (r *reading) stepsOf(role *Role) (steps []Step) {
	for _, op := range r.Operations {
		if op.Kind == Setup || op.site.Ran()&role.warps == 0 || op.site.Kind == program.Meets && !r.joinsRoles(op, role) {
			continue
		}
		last := len(steps) - 1
		switch {
		case last < 0 || !steps[last][0].sharesLoops(op):
		case steps[last][0].Text() == op.Text():
			steps[last] = append(steps[last], op)
			continue
		case op.site.Blocks && steps[last][0].site.Kind == program.Waits && !steps[last][0].site.Blocks &&
			slices.Equal(steps[last][0].Rings, op.Rings):
			steps = steps[:last] // a test that only saves the wait after it
		}
		steps = append(steps, Step{op})
	}
	return steps
}

// joinsRoles reports whether a named barrier does more than keep one role, or the whole block, in step.
func (r *reading) joinsRoles(op *Operation, role *Role) bool {
	return slices.ContainsFunc(op.Named, func(b *NamedBarrier) bool {
		isCommon := b.Threads == r.threads() && (b.Number == 0 || r.sound.Dispatch != 0)
		return len(b.Arrivals) > 0 || b.warps&^role.warps != 0 && !isCommon
	})
}

func workOf(steps []Step) string {
	var work []string
	for _, step := range steps {
		switch op := step[0]; {
		case op.is(isa.OpTryCancel):
			work = addOnce(work, "scheduling")
		case op.name() == "store":
			work = addOnce(work, "stores")
		case op.Kind == Copy:
			work = addOnce(work, "copies")
		case op.site.Kind == program.Multiplies, op.is(isa.OpTmemLoad):
			work = addOnce(work, op.name())
		}
	}
	switch {
	case len(work) > 0:
		return prose.List(work)
	case len(steps) > 0:
		return "other work"
	}
	return "idle"
}

// placeRole finds the setmaxnreg that holds when the role starts on its own work.
func (r *reading) placeRole(role *Role) {
	var set *Operation
	isWorking := slices.ContainsFunc(role.Steps, func(s Step) bool { return s[0].Kind == Copy || s[0].Kind == Tensor })
	for _, op := range r.Operations {
		if op.site.Ran()&role.warps == 0 {
			continue
		}
		if set != nil && (op.Kind == Copy || op.Kind == Tensor) {
			break
		}
		registers, ok := op.number(program.Amount)
		if op.site.Kind == program.SetsRegisters && ok && (isWorking || set == nil || int(registers) < role.Registers) {
			set, role.Registers = op, int(registers)
		}
	}
	role.Place = Place{Function: r.Code.Outline, Line: r.Code.Outline.Line}
	if set != nil {
		role.Place = set.Place
	} else if own := r.firstOwnBlock(role); own != nil {
		role.Place = placeOf(own)
	}
}

// firstOwnBlock returns the start of the code that only a role runs, and that leads to the first of its own steps.
func (r *reading) firstOwnBlock(role *Role) (first *trace.Site) {
	var fallback *trace.Site
	for _, site := range r.sites {
		op := r.operations[site.Key]
		switch isOwn := site.Entered&^role.warps == 0; {
		case site.Entered&role.warps == 0:
		case !isOwn:
			first = nil
		case site.Kind == program.Enters && first == nil:
			first, fallback = site, cmp.Or(fallback, site)
		case op != nil && op.Kind != Setup:
			return first
		}
	}
	return fallback
}

// Region is a block of the kernel, at its first instruction.
type Region struct {
	Place
	// Text is their role, or else who they are: "1 lane of warp 0".
	Text   string
	IsRole bool
	// Starts says that other lanes run it than the block before.
	Starts bool
}

const everyone = "all warps"

func (r *reading) findRegions() {
	var blocks []*trace.Site
	for _, site := range r.sites {
		if site.Kind == program.Enters && site.Program == r.Launch.Program {
			blocks = append(blocks, site)
		}
	}
	slices.SortFunc(blocks, func(a, b *trace.Site) int { return a.Statement - b.Statement })
	last := everyone
	for _, block := range blocks {
		// Lanes that only a bounds check sets apart are no region.
		if block.Vague == 0 {
			region := r.regionOf(block)
			region.Starts = region.Text != last
			r.Regions, last = append(r.Regions, region), region.Text
		}
	}
}

func (r *reading) regionOf(block *trace.Site) Region {
	region := Region{Place: placeOf(block), Text: who(block)}
	isWhole := !slices.ContainsFunc(block.Lanes[:], func(lanes value.Mask) bool { return lanes != 0 && lanes != value.AllLanes })
	if isWhole && block.Entered == r.warps() {
		region.Text = everyone
	}
	for _, role := range r.Roles {
		if isWhole && role.warps == block.Entered && len(r.Roles) > 1 {
			region.Text, region.IsRole = role.String(), true
		}
	}
	return region
}
