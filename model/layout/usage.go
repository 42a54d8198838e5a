package layout

import (
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Usage is what one body declares in memory and names outside itself. It
// outlives the body.
type Usage struct {
	function *model.Function
	own      map[isa.Space][]Slot

	shared  []*scope.Symbol   // the module's shared variables that it names
	calls   []*model.Function // called by name
	takes   []*model.Function // named for their address
	tables  []*model.Variable // initialised variables that it names
	anyCall bool              // it calls through a pointer
}

// Scan notes what a function's body, already resolved, declares and names.
func Scan(f *model.Function, names *scope.Names) *Usage {
	u := &Usage{function: f}
	var own []scope.ID
	namesFunctions := false
	for id := range names.Symbols {
		switch s := &names.Symbols[id]; {
		case s.Kind == scope.Function || s.Kind == scope.Prototype || s.Kind == scope.CallTargets:
			namesFunctions = true
		case s.Kind != scope.Variable || s.Variable.Space == "param":
		case s.Item == nil:
			own = append(own, scope.ID(id))
		case spaceOf(s.Variable) == isa.Shared:
			u.shared = append(u.shared, names.Table.Lookup(s.Name))
		case s.Variable.Init != nil:
			u.tables = append(u.tables, s.Variable)
		}
	}
	u.noteOwn(names, own)
	if namesFunctions {
		u.noteFunctions(names)
	}
	return u
}

// spaceOf treats GPGPU-Sim's .sstarr as the shared memory that it is carved from.
func spaceOf(v *model.Variable) isa.Space {
	if v.Space == "sstarr" {
		return isa.Shared
	}
	return isa.ParseSpace(v.Space)
}

func (u *Usage) noteOwn(names *scope.Names, own []scope.ID) {
	if len(own) == 0 {
		return
	}
	used := make([]bool, len(names.Symbols))
	for _, ref := range names.Refs {
		used[ref.Symbol] = true
	}
	u.own = map[isa.Space][]Slot{}
	for _, id := range own {
		s := &names.Symbols[id]
		slot, space := slotOfSymbol(s), spaceOf(s.Variable)
		slot.Owner, slot.Unused = u.function, space == isa.Shared && !used[id]
		u.own[space] = append(u.own[space], slot)
	}
}

// slotOfSymbol differs from slotOf for a member of a range such as v<4>.
func slotOfSymbol(s *scope.Symbol) Slot {
	v := *s.Variable
	v.Name, v.HasRange = s.Name, false
	return slotOf(&v)
}

func (u *Usage) noteFunctions(names *scope.Names) {
	for _, ref := range names.Refs {
		s := &names.Symbols[ref.Symbol]
		if s.Kind == scope.Prototype || s.Kind == scope.CallTargets {
			u.anyCall = true
		}
		if s.Kind != scope.Function {
			continue
		}
		switch statement := &names.Body.Statements[ref.Statement]; {
		case statement.Kind == model.Directive:
		case statement.Kind == model.Instruction && statement.Op.Opcode == "call":
			u.calls = append(u.calls, names.Table.Callee(s.Name))
		default:
			u.takes = append(u.takes, names.Table.Callee(s.Name))
		}
	}
	u.calls = slices.Compact(u.calls)
}

func (u *Usage) local() Map { return place(slices.Clone(u.own[isa.Local]), 0) }
