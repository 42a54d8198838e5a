package layout

import (
	"cmp"
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// sharedMemory is that of all the scanned functions of a module.
type sharedMemory struct {
	slots   []Slot // by turn: the static ones, and then the dynamic ones
	turns   map[slotName][]int
	sets    *sets
	reaches map[*model.Function]reach
}

type slotName struct {
	name string
	line int
}

func (m *Memory) newSharedMemory(usages []*Usage) *sharedMemory {
	s := &sharedMemory{turns: map[slotName][]int{}, reaches: map[*model.Function]reach{}}
	s.slots = inOrder(m.rankShared(usages))
	s.sets = newSets(s.slots)
	declared := map[*model.Function]*set{}
	ofModule := map[string]*set{}
	for turn, slot := range s.slots {
		name := slotName{slot.Name, slot.Line}
		s.turns[name] = append(s.turns[name], turn)
		if slot.Owner == nil {
			ofModule[slot.Name] = s.sets.singles[turn]
		} else {
			declared[slot.Owner] = s.sets.union(declared[slot.Owner], s.sets.singles[turn])
		}
	}
	graph := newCallGraph(m.table, usages, s.sets, func(u *Usage) *set {
		own := declared[u.function]
		for _, symbol := range u.shared {
			own = s.sets.union(own, ofModule[symbol.Name])
		}
		// A device function counts only itself.
		s.reaches[u.function] = reach{variables: own}
		return own
	})
	for _, u := range usages {
		if u.function.Kind == model.Entry {
			s.reaches[u.function] = graph.reachOf(u.function)
		}
	}
	s.sets.unions = nil
	return s
}

// rankShared returns each shared variable that some body declares or names, once.
func (m *Memory) rankShared(usages []*Usage) (all []ranked) {
	seen := map[string]bool{}
	for _, u := range usages {
		all = m.appendOwn(all, u, isa.Shared)
		for _, symbol := range u.shared {
			if !seen[symbol.Name] {
				all = append(all, rankSymbol(symbol))
			}
			seen[symbol.Name] = true
		}
	}
	return all
}

func rankSymbol(s *scope.Symbol) ranked {
	r := rankGlobal(slotOfSymbol(s), s.Variable, s.Item)
	if isDynamic(s.Variable) {
		r.Slot, r.group = dynamicSlot(s.Variable), sizedAtLaunch
	}
	return r
}

func isDynamic(v *model.Variable) bool {
	return v.Space == "shared" && v.Linkage == "extern" && len(v.Dims) > 0 && v.Dims[0] <= 0
}

func dynamicSlot(v *model.Variable) Slot {
	slot := slotOf(v)
	slot.Dynamic, slot.Unknown, slot.Align = true, false, max(slot.Align, 16)
	return slot
}

// Shared is the shared memory of one function. Only [Shared.Map] takes time in
// proportion to its variables. The zero value has none.
type Shared struct {
	// Bytes is the static size that ptxas reports, or with Unknown a lower bound, as in a [Map].
	Bytes   int64
	Unknown bool

	module    *sharedMemory
	variables *set
}

// Shared returns the shared memory of a kernel, with that of the functions it may call.
// For a device function it returns only what its own body declares and names.
func (m *Memory) Shared(f *model.Function) Shared {
	module := m.shared()
	reach, scanned := module.reaches[f]
	whole := reach.variables.whole()
	s := Shared{Bytes: whole.end(), Unknown: whole.unknown, module: module, variables: reach.variables}
	if whole.irregular {
		placed := s.place()
		s.Bytes, s.Unknown = placed.Bytes, placed.Unknown
	}
	if f.Kind == model.Entry {
		s.Bytes = max(s.Bytes, roundUp(s.Bytes, m.dynamicAlign))
	}
	s.Unknown = s.Unknown || reach.incomplete || f.Defined && !scanned
	return s
}

// Count returns the number of variables.
func (s Shared) Count() int { return s.variables.size() }

// Map places all the variables.
func (s Shared) Map() Map { return Map{Slots: s.place().Slots, Bytes: s.Bytes, Unknown: s.Unknown} }

func (s Shared) place() Map {
	slots := make([]Slot, 0, s.Count())
	static := 0
	s.variables.each(func(turn int) {
		slots = append(slots, s.module.slots[turn])
		if !s.module.slots[turn].Dynamic {
			static++
		}
	})
	placed := place(slots[:static], 0)
	dynamic := slots[static:]
	for i := range dynamic {
		dynamic[i].Padding = padding(placed.Bytes, dynamic[i].Align)
		dynamic[i].Offset = placed.Bytes + dynamic[i].Padding
	}
	slices.SortStableFunc(dynamic, func(a, b Slot) int { return cmp.Compare(a.Offset, b.Offset) })
	placed.Slots = slots
	return placed
}

// Find places the one variable that is declared with a name on a line.
func (s Shared) Find(name string, line int) (Slot, bool) {
	if s.variables == nil {
		return Slot{}, false
	}
	if s.variables.run.irregular {
		slots := s.place().Slots
		i := slices.IndexFunc(slots, func(slot Slot) bool { return slot.Name == name && slot.Line == line })
		return slots[max(i, 0)], i >= 0
	}
	for _, turn := range s.module.turns[slotName{name, line}] {
		if before, has := s.module.sets.before(s.variables, turn); has {
			slot := s.module.slots[turn]
			slot.Padding = padding(before.end(), slot.Align)
			slot.Offset = before.end() + slot.Padding
			return slot, true
		}
	}
	return Slot{}, false
}
