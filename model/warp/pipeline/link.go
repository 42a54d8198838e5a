package pipeline

import (
	"slices"
	"strings"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
)

// link gives each operation its partners.
func (r *reading) link() {
	byStep := map[stepKey][]*Operation{}
	for _, op := range r.Operations {
		key := stepKey{op.site.Program, op.site.Step}
		byStep[key] = append(byStep[key], op)
	}
	for _, op := range r.Operations {
		r.linkByBarrier(op)
	}
	for _, op := range r.Operations {
		for _, end := range endsOf(op, byStep) {
			op.Partners = addOnce(op.Partners, end)
			if end.Kind == Wait {
				end.Partners = addOnce(end.Partners, op)
				continue
			}
			// It ends in an arrival, so whoever waits for that waits for it.
			for _, wait := range end.Partners {
				op.Partners = addOnce(op.Partners, wait)
			}
		}
	}
}

func (r *reading) linkByBarrier(op *Operation) {
	var partners []*Operation
	for _, ring := range op.Rings {
		for _, m := range ring.Stages {
			switch {
			case slices.Contains(m.Waits, op):
				partners = slices.Concat(partners, m.Expects, m.Arrivals, m.Copies)
			case slices.Contains(slices.Concat(m.Expects, m.Arrivals, m.Copies), op):
				partners = append(partners, m.Waits...)
			}
		}
	}
	for _, named := range op.Named {
		// Other statements of the same warps are other meetings.
		for _, other := range slices.Concat(named.Arrivals, named.Waits) {
			isOther := other.site.Ran() != op.site.Ran() || other.Kind != op.Kind
			if isOther && (op.Kind == Wait || other.Kind == Wait) {
				partners = append(partners, other)
			}
		}
	}
	for _, partner := range partners {
		op.Partners = addOnce(op.Partners, partner)
	}
}

type stepKey struct {
	program *program.Program
	step    int32
}

// group is how one kind of asynchronous operation is waited for.
type group struct {
	// commit closes a group, if the kind has groups. wait waits for it, and arrival reports it to an mbarrier.
	commit, wait, arrival isa.Operation
	waitSuffix            string
}

func groupOf(op *Operation) (g group, ok bool) {
	switch meaning := &op.site.Op.Semantics; {
	case meaning.Op == isa.OpWgmma:
		return group{commit: isa.OpWgmmaCommit, wait: isa.OpWgmmaWait}, true
	case meaning.Op == isa.OpCopyAsync:
		return group{commit: isa.OpCopyCommit, wait: isa.OpCopyWait, arrival: isa.OpCopyArrive}, true
	case meaning.Completion == isa.ByBulkGroup:
		return group{commit: isa.OpBulkCommit, wait: isa.OpBulkWait}, true
	case meaning.Op == isa.OpTmemLoad:
		return group{wait: isa.OpTmemWait, waitSuffix: "::ld"}, true
	case meaning.Op == isa.OpTmemStore:
		return group{wait: isa.OpTmemWait, waitSuffix: "::st"}, true
	case meaning.Op == isa.OpTmemMma, meaning.Op == isa.OpTmemCopy, meaning.Op == isa.OpTmemShift:
		return group{arrival: isa.OpTmemCommit}, true
	}
	return g, false
}

// ends reports whether an operation covers one that lies some commits back.
func (g *group) ends(op *Operation, commits int64) bool {
	pending, isCounted := op.number(program.Amount)
	return op.is(g.arrival) ||
		op.is(g.wait) && strings.Contains(op.site.Op.Text, g.waitSuffix) && (!isCounted || commits > pending)
}

// endsOf returns the first operation on each way from an asynchronous one that waits for it, or reports its end.
func endsOf(op *Operation, byStep map[stepKey][]*Operation) (ends []*Operation) {
	const mostCommits = 16
	type position struct {
		step    int32
		commits int64
	}
	g, ok := groupOf(op)
	if !ok {
		return nil
	}
	code, seen := op.site.Program, map[position]bool{}
	var visit func(at position, operations []*Operation)
	visit = func(at position, operations []*Operation) {
		for _, later := range operations {
			switch {
			case later.site.Ran()&op.site.Ran() == 0:
			case later.is(g.commit):
				at.commits = min(at.commits+1, mostCommits)
			case g.ends(later, at.commits):
				ends = addOnce(ends, later)
				return
			}
		}
		for step := range code.Steps[at.step].Successors {
			if next := (position{step, at.commits}); !seen[next] {
				seen[next] = true
				visit(next, byStep[stepKey{code, step}])
			}
		}
	}
	own := byStep[stepKey{code, op.site.Step}]
	visit(position{step: op.site.Step}, own[slices.Index(own, op)+1:])
	return ends
}

// IsLinked reports whether the operation waits for others, or is one that others should wait for.
func (op *Operation) IsLinked() bool {
	return len(op.Partners) > 0 || op.Kind != Setup && op.site.Kind != program.Meets && !op.is(isa.OpMma) && !op.is(isa.OpWmma)
}

// PartnersOf returns those of some operations, by line and each once.
func PartnersOf(operations []*Operation) (partners []*Operation) {
	seen := map[*Operation]bool{}
	for _, op := range operations {
		for _, partner := range op.Partners {
			if !seen[partner] {
				seen[partner], partners = true, append(partners, partner)
			}
		}
	}
	slices.SortStableFunc(partners, func(a, b *Operation) int { return a.Line - b.Line })
	return partners
}

// LinkOf says where the partners of operations that do the same are: "released by lines 12 and 40". It is "" for none.
func LinkOf(operations []*Operation) string {
	partners := Detail{Operations: PartnersOf(operations)}
	switch {
	case len(partners.Operations) == 0:
		return ""
	case operations[0].Kind == Wait:
		return "released by " + partners.Lines()
	}
	// A commit only passes the news on.
	waits := slices.DeleteFunc(slices.Clone(partners.Operations), func(op *Operation) bool { return op.Kind != Wait })
	if len(waits) == 0 {
		return "reported by " + partners.Lines()
	}
	partners.Operations = waits
	return "waited for on " + partners.Lines()
}
