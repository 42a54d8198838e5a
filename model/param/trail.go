package param

import (
	"cmp"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// form is how a register holds a parameter.
type form uint8

const (
	place form = iota // the address of the parameter itself
	whole             // its value, perhaps with an offset or a mask
	mixed             // something else that was worked out from its value
	forms
)

// trail is what has been found of one parameter.
type trail struct {
	*values
	kind kind
	// mayBePointer is set during the walks in which leaving the function is an escape.
	mayBePointer bool

	used     bool
	access   isa.Access
	veil     string // why accesses that only read are not trusted to be all
	escape   string
	evidence []int // statements
}

// holder is a symbol that holds the parameter in some form.
type holder struct {
	id   scope.ID
	form form
}

// walk visits every use of what is reached from some holders. visit says whether the
// statement's results hold the parameter too, and in what form.
func (t *trail) walk(open []holder, visit func(scope.Ref, form) (form, bool)) {
	t.walks++
	for len(open) > 0 {
		h := open[len(open)-1]
		open = open[:len(open)-1]
		for _, use := range t.readersOf(h.id) {
			t.budget--
			if t.budget < 0 {
				t.escape = cmp.Or(t.escape, "too tangled with the others to follow")
				return
			}
			if t.statementOf(use).Kind != model.Instruction {
				t.escapeAt(use, "named outside an instruction")
				continue
			}
			if use.Operand == scope.Guard {
				t.used = true
				continue
			}
			next, goesOn := visit(use, h.form)
			if !goesOn {
				continue
			}
			for id := range t.results(use.Statement) {
				if t.isReturned(id) && (next == place || t.mayBePointer) {
					t.escapeAt(use, "returned")
				}
				if t.seen[id][next] != t.walks {
					t.seen[id][next] = t.walks
					open = append(open, holder{id, next})
				}
			}
		}
	}
}

func (t *trail) escapeAt(use scope.Ref, why string) {
	t.escape = cmp.Or(t.escape, why)
	t.evidence = append(t.evidence, int(use.Statement))
}

// followParameter finds the registers that a parameter is loaded into, and follows each.
// A struct has many, of which only some are pointers.
func (t *trail) followParameter(index int) {
	var places []holder
	var loaded []scope.ID
	for _, id := range t.symbols[index] {
		if t.names.Symbols[id].IsRegister() {
			loaded = append(loaded, id)
		} else {
			places = append(places, holder{id, place})
		}
	}
	t.walk(places, func(use scope.Ref, _ form) (form, bool) {
		s := t.statementOf(use)
		switch {
		case isBase(s, use) && s.Op.Semantics.Op == isa.OpLoad && isDecoded(s.Op):
			for id := range t.results(use.Statement) {
				loaded = append(loaded, id)
			}
		case isBase(s, use):
			t.accessPlace(use)
		case s.Operands[use.Operand].Kind == model.Address: // as a sampler
			t.used = true
		case passes(s.Op, use.Operand) && isDecoded(s.Op):
			return place, true
		case s.Op.Semantics.Op == isa.OpSetp:
			t.used = true
		default:
			t.escapeAt(use, "its address is handed on")
		}
		return place, false
	})
	for _, id := range loaded {
		t.used = t.used || len(t.readersOf(id)) > 0 || t.isReturned(id)
		t.followValue(id, t.kind == pointer || t.leadsToAddress(id))
	}
}

// accessPlace takes an instruction other than a load that has the parameter itself as an address.
func (t *trail) accessPlace(use scope.Ref) {
	s := t.statementOf(use)
	t.used = true
	switch op := s.Op.Semantics.Op; {
	case op == isa.OpCopyTensor || op == isa.OpTexture:
		t.accessThrough(use)
	case s.Op.Effects&(isa.Prefetch|isa.Fence) == 0:
		t.escapeAt(use, "copied or changed in place")
	}
}

// leadsToAddress reports whether a value may become the base of an address.
func (t *trail) leadsToAddress(id scope.ID) (found bool) {
	t.walk([]holder{{id, whole}}, func(use scope.Ref, f form) (form, bool) {
		s := t.statementOf(use)
		op := s.Op.Semantics.Op
		found = found || isBase(s, use) || op == isa.OpToGeneric || op == isa.OpFromGeneric
		if found || t.isOffset(use) {
			return f, false
		}
		return t.onward(use, f)
	})
	return found
}

// followValue notes the accesses through a value, and where it goes out of sight. All
// that is worked out from a pointer is suspect. Of anything else, only a plain copy is.
func (t *trail) followValue(id scope.ID, isPointer bool) {
	if !isPointer && t.kind != word && t.kind != record {
		return
	}
	t.mayBePointer = true
	defer func() { t.mayBePointer = false }()
	if t.isReturned(id) {
		t.escape = cmp.Or(t.escape, "returned")
	}
	t.walk([]holder{{id, whole}}, func(use scope.Ref, f form) (form, bool) {
		s := t.statementOf(use)
		switch why := takesAway(s, use); {
		case why != "":
			t.escapeAt(use, why)
		case isBase(s, use) && f == mixed:
			t.escapeAt(use, "part of an address that cannot be followed")
		case isBase(s, use):
			t.accessThrough(use)
		case isPointer:
			return t.onward(use, f)
		case !t.isOffset(use):
			next, goesOn := t.onward(use, f)
			return next, goesOn && next == whole && !narrows(s.Op)
		}
		return f, false
	})
}

// accessThrough notes an access whose address is based on the parameter.
func (t *trail) accessThrough(use scope.Ref) {
	s := t.statementOf(use)
	binding := s.Op.Bind(t.args.Of(t.names, int(use.Statement)))
	if len(binding.Problems) > 0 {
		t.escapeAt(use, inUnknown)
		return
	}
	operand := &binding.Operands[use.Operand]
	access := operand.Memory
	switch {
	case operand.TensorMap && s.Op.Semantics.Op == isa.OpCopyTensor:
		// What counts is the tensor, and not the map.
		access = accessTo(isa.Global, s.Op)
		t.veil = "through a tensor map"
	case access == 0:
		return
	case t.kind == record || t.kind == packedData:
		t.veil = cmp.Or(t.veil, "through a member of a struct")
	case operand.Space == isa.Generic || operand.TensorMap:
		t.veil = cmp.Or(t.veil, "through a generic address")
	}
	t.access |= access
	t.evidence = append(t.evidence, int(use.Statement))
}

func accessTo(space isa.Space, op *isa.Mnemonic) (access isa.Access) {
	if op.Reads&space != 0 {
		access |= isa.Read
	}
	if op.Writes&space != 0 {
		access |= isa.Write
	}
	return access
}
