package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ptxview/model/internal/prose"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
)

// Headline sums the pipeline up: "3 roles, 3 stages, 8 mbarriers".
func (p *Pipeline) Headline() string {
	working := p.Working()
	parts := []string{prose.Plural(len(working), "role")}
	if idle := len(p.Roles) - len(working); idle > 0 {
		parts[0] += fmt.Sprintf(" and %d idle", idle)
	}
	if p.Stages() > 0 {
		parts = append(parts, prose.Plural(p.Stages(), "stage"))
	}
	mbarriers := 0
	for _, ring := range p.Rings {
		mbarriers += len(ring.Stages)
	}
	if mbarriers > 0 {
		parts = append(parts, prose.Plural(mbarriers, "mbarrier"))
	}
	return strings.Join(parts, ", ")
}

// Working returns the roles that have steps.
func (p *Pipeline) Working() []*Role {
	return slices.DeleteFunc(slices.Clone(p.Roles), func(r *Role) bool { return len(r.Steps) == 0 })
}

// Summary is the role with what it waits for.
func (r *Role) Summary() string {
	if len(r.WaitsFor()) == 0 {
		return r.String()
	}
	return r.String() + "; waits for " + prose.List(r.WaitsFor())
}

// Band is some roles side by side.
type Band struct {
	Roles   []*Role
	Columns [][]Cell
	// Width is that of each column, with the gap after it, and Rows the length of the longest.
	Width, Rows int
}

// Bands lays the working roles out side by side, in as many bands as a width needs.
func (p *Pipeline) Bands(width int) (bands []Band) {
	const widest, gap = 36, 2
	working := p.Working()
	if len(working) == 0 {
		return nil
	}
	columns, longest := map[*Role][]Cell{}, 0
	for _, role := range working {
		columns[role] = cellsOf(role.Steps)
		longest = max(longest, len(role.Who()))
		for _, cell := range columns[role] {
			longest = max(longest, utf8.RuneCountInString(cell.String()))
		}
	}
	most := max(width/(longest+gap), 1)
	count := (len(working) + most - 1) / most
	each := (len(working) + count - 1) / count
	for roles := range slices.Chunk(working, each) {
		band := Band{Roles: roles, Width: min(width/each, max(longest+gap, widest))}
		for _, role := range roles {
			cells := columns[role]
			band.Columns, band.Rows = append(band.Columns, cells), max(band.Rows, len(cells))
		}
		bands = append(bands, band)
	}
	return bands
}

// Detail is a row about a barrier or a descriptor.
type Detail struct {
	Label, Text string
	Operations  []*Operation
}

// Lines writes those of the operations: "line 12", "lines 12, 40, 52 and 3 more".
func (d *Detail) Lines() string {
	const mostListed = 3
	lines := Lines(d.Operations)
	var texts []string
	for _, line := range lines[:min(len(lines), mostListed)] {
		texts = append(texts, fmt.Sprint(line))
	}
	if len(lines) > mostListed {
		texts = append(texts, fmt.Sprint(len(lines)-mostListed, " more"))
	}
	if len(lines) == 1 {
		return "line " + texts[0]
	}
	return "lines " + prose.List(texts)
}

// Summary writes where the ring is and what ends a phase: "smem + 8·i, 3 stages, count 1, 32768 bytes".
func (ring *Ring) Summary() string {
	var parts []string
	if ring.Address != ring.Name {
		parts = append(parts, ring.Address)
	}
	if len(ring.Stages) > 1 {
		parts = append(parts, prose.Plural(len(ring.Stages), "stage"))
	}
	var counts, bytes []string
	for _, m := range ring.Stages {
		if m.Count > 0 {
			counts = addOnce(counts, fmt.Sprint(m.Count))
		}
		if m.Expected > 0 {
			bytes = addOnce(bytes, fmt.Sprint(m.Expected))
		}
	}
	switch {
	case len(ring.Inits) == 0:
		parts = append(parts, "no init found")
	case len(counts) == 0:
		parts = append(parts, "count unknown")
	default:
		parts = append(parts, "count "+strings.Join(counts, " or "))
	}
	if len(bytes) > 0 {
		parts = append(parts, strings.Join(bytes, " or ")+" bytes")
	} else if slices.ContainsFunc(slices.Concat(ring.Expects, ring.Arrivals), (*Operation).expects) {
		parts = append(parts, "bytes unknown")
	}
	return strings.Join(parts, ", ")
}

// Details says who does what on the ring.
func (ring *Ring) Details() []Detail {
	return slices.Concat(byWho("expects", ring.Expects, (*Operation).Who), byWho("arrives", ring.Arrivals, (*Operation).Who),
		byWho("copies", ring.Copies, (*Operation).Who), byWho("waits", ring.Waits, (*Operation).Who))
}

// Name writes "barrier 3".
func (b *NamedBarrier) Name() string { return fmt.Sprint("barrier ", b.Number) }

// Summary writes how many threads the barrier waits for.
func (b *NamedBarrier) Summary() string {
	if b.Threads == 0 {
		return "count unknown"
	}
	return prose.Plural(b.Threads, "thread")
}

// Details says who arrives at the barrier, and who waits there.
func (b *NamedBarrier) Details() []Detail {
	waits := byWho("waits", b.Waits, b.whoOf)
	if len(b.Arrivals) == 0 && len(waits) > 2 {
		waits = []Detail{{"waits", warpsText(b.warps), b.Waits}}
	}
	return slices.Concat(byWho("arrives", b.Arrivals, b.whoOf), waits)
}

// whoOf says which threads come to this barrier at an operation, whose number may differ from warp to warp.
func (b *NamedBarrier) whoOf(op *Operation) string {
	return whoAmong(op.site, op.site.Of(program.BarrierNumber).Numbers[uint64(b.Number)])
}

// byWho makes a detail for each set of threads.
func byWho(label string, operations []*Operation, who func(*Operation) string) (details []Detail) {
	for _, op := range operations {
		text := who(op)
		if op.site.Of(program.MbarrierAddress).Remote || op.site.Op.Semantics.Is(isa.Multicast) {
			text += ", across the cluster"
		}
		details = addTo(details, label, text, op)
	}
	return details
}

func addTo(details []Detail, label, text string, op *Operation) []Detail {
	i := slices.IndexFunc(details, func(d Detail) bool { return d.Label == label && d.Text == text })
	if i < 0 {
		return append(details, Detail{label, text, []*Operation{op}})
	}
	details[i].Operations = append(details[i].Operations, op)
	return details
}

// Descriptors has a detail for each operand of the first product in each step. The others mostly just move along K.
func (p *Pipeline) Descriptors() (details []Detail) {
	for _, role := range p.Roles {
		for _, step := range role.Steps {
			for _, o := range step[0].Operands {
				if o.String() != "unknown" && (step[0].site.Kind == program.Multiplies || o.Matrix != nil) {
					details = addTo(details, o.Label(), o.String(), step[0])
				}
			}
		}
	}
	return details
}

// Label says what the operand is in a word.
func (o *Operand) Label() string {
	switch {
	case o.Of != "":
		return o.Of
	case o.Instruction != nil:
		return "shape"
	case o.Matrix != nil:
		return "source"
	}
	return "at"
}
