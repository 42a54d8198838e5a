package ptxas

import (
	"cmp"
	"maps"
	"slices"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/sass"
	located "ptxview/model/source"
)

// Site is the machine instructions that store to the stack and load from it, for one PTX line
// at one depth of loops.
type Site struct {
	Line          int
	Stores, Loads int
	Depth         int               // of the machine code's loops around them, in their own function
	Source        *located.Location // nil without line information
}

// origin is a line of PTX that has such instructions.
type origin struct {
	Site
	// mayStore and mayLoad say that the PTX itself can access local memory there.
	mayStore, mayLoad bool
}

// stackAccess is a machine instruction that may be a spill.
type stackAccess struct {
	*sass.Instruction
	*origin
	store   bool
	depth   int
	routine string // whose frame it is in
}

// findSpills marks the spills in a section's code, and lists them apart from the accesses to the
// PTX's own local variables. The function starts on a line.
//
// Both are STL and LDL. In code with no local variable each one is a spill. Otherwise one is if ptxas
// marks it, or if its line of PTX makes no such access, or if it shares its slot with one of those.
func findSpills(m *analysis.Module, s *section, code *sass.Code, start int) error {
	var accesses []stackAccess
	origins, routine := map[int]*origin{}, ""
	_, depths := code.Loops()
	for i, lines := range code.Causes(start) {
		in := &code.Instructions[i]
		routine = cmp.Or(in.Routine, routine)
		in.Spill = s.marked[in.Address]
		if access, _ := sass.AccessOf(in.Opcode); in.Spill || access.Space == "local" {
			if origins[lines[0]] == nil {
				origins[lines[0]] = new(origin)
			}
			accesses = append(accesses, stackAccess{in, origins[lines[0]], access.Store, depths[i], routine})
		}
	}
	if len(accesses) == 0 {
		return nil
	}
	err := describeLines(m, origins)
	if err != nil {
		return err
	}

	stores, loads := s.spilled()
	switch {
	case !hasLocalVariables(m.Module, code, start):
		for _, a := range accesses {
			a.Spill = true
		}
	case stores+loads > 0:
		markByLineAndSlot(accesses)
	}
	s.spills = sitesOf(accesses, true)
	s.local = sitesOf(accesses, false)
	return nil
}

// stackSlot matches an address that is fixed in the frame.
var stackSlot = lazy.Regexp(`\[R1(\+0x[0-9a-f]+)?\]`)

func markByLineAndSlot(accesses []stackAccess) {
	type slot struct{ routine, address string }
	slotOf := func(a stackAccess) slot { return slot{a.routine, stackSlot().FindString(a.Operands)} }
	spilled := map[slot]bool{}
	for _, a := range accesses {
		mayBeOwn := a.store && a.mayStore || !a.store && a.mayLoad
		if s := slotOf(a); s.address != "" && (a.Spill || !mayBeOwn) {
			spilled[s] = true
		}
	}
	for _, a := range accesses {
		a.Spill = a.Spill || spilled[slotOf(a)]
	}
}

// hasLocalVariables reports whether any function with a line in the code has an instruction for local memory.
func hasLocalVariables(m *model.Module, code *sass.Code, start int) bool {
	items := map[*model.Item]bool{m.ItemAt(start): true}
	for i := range code.Instructions {
		if line := code.Instructions[i].Line; line != 0 {
			items[m.ItemAt(line)] = true
		}
	}
	isLocal := func(used model.MnemonicCount) bool {
		return used.Op.Semantics.Space == isa.Local || used.Op.Semantics.Op == isa.OpAlloca
	}
	for item := range items {
		if item != nil && item.Function != nil && slices.ContainsFunc(item.Function.Mnemonics, isLocal) {
			return true
		}
	}
	return false
}

// describeLines fills in some origins, reading each function once.
func describeLines(m *analysis.Module, origins map[int]*origin) error {
	lines := map[*model.Function][]int{}
	for line, o := range origins {
		o.Line = line
		if item := m.ItemAt(line); item != nil && item.Function != nil {
			lines[item.Function] = append(lines[item.Function], line)
		}
	}
	for outline := range lines {
		err := m.Visit(outline, func(f *analysis.Function) {
			for _, line := range lines[outline] {
				origins[line].describe(f)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *origin) describe(f *analysis.Function) {
	const mayBeLocal = isa.Local | isa.Generic
	statements := f.Body.Statements
	for _, i := range f.Body.InstructionsOn(o.Line) {
		o.mayStore = o.mayStore || statements[i].Op.Writes&mayBeLocal != 0
		o.mayLoad = o.mayLoad || statements[i].Op.Reads&mayBeLocal != 0
		o.Source = f.Source().At(i)
	}
	if f.Body.InstructionsOn(o.Line) == nil {
		// A prologue takes the source line of the first instruction.
		next := slices.IndexFunc(statements, func(s model.Statement) bool { return s.Kind == model.Instruction && s.Line >= o.Line })
		o.Source = f.Source().At(next)
	}
}

func sitesOf(accesses []stackAccess, spills bool) []Site {
	sites := map[[2]int]Site{}
	for _, a := range accesses {
		if a.Spill != spills {
			continue
		}
		key := [2]int{a.origin.Line, a.depth}
		site := cmp.Or(sites[key], a.Site)
		site.Depth = a.depth
		if a.store {
			site.Stores++
		} else {
			site.Loads++
		}
		sites[key] = site
	}
	return slices.SortedFunc(maps.Values(sites), func(a, b Site) int { return cmp.Or(a.Line-b.Line, a.Depth-b.Depth) })
}

// SiteGroup is the sites that share a source line and a depth of loops.
type SiteGroup struct {
	Site  // the first of them, with the counts of all
	Sites []Site
}

// GroupSites returns the groups with most instructions first. Sites without a source line
// are grouped by their depth alone.
func GroupSites(sites []Site) (groups []SiteGroup) {
	type key struct {
		line, caller located.Line
		depth        int
	}
	index := map[key]int{}
	for _, site := range sites {
		k := key{depth: site.Depth}
		if site.Source != nil {
			k.line, k.caller = site.Source.Own().Line, site.Source.Outermost().Line
		}
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, SiteGroup{Site: Site{Line: site.Line, Depth: site.Depth, Source: site.Source}})
		}
		group := &groups[index[k]]
		group.Stores += site.Stores
		group.Loads += site.Loads
		group.Sites = append(group.Sites, site)
	}
	slices.SortStableFunc(groups, func(a, b SiteGroup) int {
		return cmp.Or(b.Stores+b.Loads-a.Stores-a.Loads, b.Depth-a.Depth)
	})
	return groups
}
