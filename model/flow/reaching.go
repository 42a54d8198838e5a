package flow

import (
	"slices"
	"sort"

	"ptxview/model/isa"
	"ptxview/model/scope"
)

// atEntry stands, among the writes that reach a use, for a path with none.
const atEntry = -1

// reaching returns the statements whose write of a register can be the last before
// v's statement runs, in order.
func (g *Graph) reaching(v Value) []int {
	writes := g.writes()[v.Register]
	// Compilers write most registers once, and then no walk is needed.
	if len(writes) == 1 && g.names.Symbols[v.Register].Variable != nil && g.names.Symbols[v.Register].Variable.Vector == 0 {
		if at := int(writes[0].statement); at != v.Statement && g.guardOf(at).at < 0 && g.dominates(at, v.Statement) {
			return []int{at}
		}
	}
	var parts Components
	known := g.guardOf(v.Statement)
	for touch := range g.Touches(v.Statement) {
		if touch.Register == v.Register && touch.Access&isa.Read != 0 {
			parts |= touch.Parts
		}
	}
	if parts == 0 || known.predicate == v.Register {
		parts, known = max(parts, 1), unknown
	}
	w := walk{Graph: g, writes: writes}
	for w.part = 1; w.part <= parts; w.part <<= 1 {
		if parts&w.part != 0 {
			w.from(v.Statement, known)
		}
	}
	slices.Sort(w.found)
	return slices.Compact(w.found)
}

// condition says that a predicate had a value just before the statement at.
type condition struct {
	predicate scope.ID
	value     bool
	at        int
}

var unknown = condition{scope.None, false, -1}

// guardOf returns what must hold for a statement to run.
func (g *Graph) guardOf(statement int) condition {
	guard := g.names.Body.Statements[statement].Guard
	if guard == nil {
		return unknown
	}
	return condition{g.names.Of(statement, guard), !guard.Not, statement}
}

// walk searches backwards for the writes of one component of a register.
type walk struct {
	*Graph
	writes []write
	part   Components
	found  []int
}

func (w *walk) from(statement int, known condition) {
	start := w.BlockOf(statement)
	if w.ends(w.Blocks[start].Start, statement, known) {
		return
	}
	seen := make([]bool, len(w.Blocks))
	// Dead code defines nothing for live code, but can still be asked about.
	live := w.edges.Reachable(int32(start))
	for open := []int32{int32(start)}; len(open) > 0; {
		block := open[len(open)-1]
		open = open[:len(open)-1]
		if block == 0 {
			w.found = append(w.found, atEntry)
		}
		for _, before := range w.edges.Predecessors(block) {
			if seen[before] || live && !w.edges.Reachable(before) {
				continue
			}
			seen[before] = true
			if !w.ends(w.Blocks[before].Start, w.Blocks[before].End, unknown) {
				open = append(open, before)
			}
		}
	}
}

// ends collects the writes in a part of one block, from its end, and reports
// whether one of them is certain to run. A guarded write is certain when its
// guard is known to hold: the reader has the same guard, or a later write has
// the opposite one.
func (w *walk) ends(start, end int, known condition) bool {
	for _, write := range slices.Backward(between(w.writes, start, end)) {
		at := int(write.statement)
		if write.parts&w.part == 0 {
			continue
		}
		guard := w.guardOf(at)
		decided := guard.predicate != scope.None && guard.predicate == known.predicate &&
			len(between(w.Graph.writes()[guard.predicate], at, known.at)) == 0
		if decided && guard.value != known.value {
			continue
		}
		w.found = append(w.found, at)
		if decided || guard == unknown {
			return true
		}
		known = condition{guard.predicate, !guard.value, at}
	}
	return false
}

// between returns the writes from statement start up to end.
func between(writes []write, start, end int) []write {
	index := func(statement int) int {
		return sort.Search(len(writes), func(i int) bool { return int(writes[i].statement) >= statement })
	}
	return writes[index(start):index(end)]
}
