package isa

import (
	"cmp"
	"sync"
)

func (e *expect) checkAddress(a *Arg) mismatch {
	if a.Kind == ArgVariable && a.HasOffset && e.parts == nil {
		return e.checkBase(a) // name[index]
	}
	if a.Kind != ArgAddress || len(a.Parts) == 0 {
		return wrongKind
	}
	if a.Selector != "" && (a.Selector != ".unified" || e.flags&allowsUnified == 0 || e.Space&(Global|Generic) == 0) {
		return wrongSelector
	}
	rest := a.Parts[1:]
	if e.Space == Texture && len(rest) == 2 && len(e.parts) == 1 {
		if !isHandle(&rest[0], "samplerref") {
			return wrongBase
		}
		rest = rest[1:]
	}
	if len(rest) != len(e.parts) {
		return wrongKind
	}
	for i := range rest {
		if why := e.parts[i].check(&rest[i]); why != fits {
			return why
		}
	}
	return e.checkBase(&a.Parts[0])
}

func (e *expect) checkBase(a *Arg) mismatch {
	switch {
	case e.Space == Texture:
		return verdict(isHandle(a, "texref") || e.parts == nil && isHandle(a, "samplerref"), wrongBase)
	case e.Space == Surface:
		return verdict(isHandle(a, "surfref"), wrongBase)
	case e.Space == TensorMemory && e.flags&isLoose == 0, e.Space == Fabric && !e.TensorMap:
		return verdict(a.Kind == ArgName || a.Kind == ArgRegister && (a.Type.Name == "" || a.Type.Bits == 32 && a.Type.Class != ClassFloat), wrongBase)
	case e.parts != nil && a.HasOffset, e.flags&onlyNamed != 0 && a.Kind == ArgRegister:
		return wrongBase
	case a.Not || a.Minus:
		return wrongSign
	}
	switch a.Kind {
	case ArgName, ArgSpecial:
		return fits
	case ArgRegister:
		t := &a.Type
		return verdict(t.Name == "" || (t.isInteger() || t.Class == ClassBits) && t.Bits <= 64 && a.Vector == 0, wrongBase)
	case ArgInteger:
		return verdict(e.Space&(Local|TensorMemory) != 0, wrongBase)
	case ArgVariable:
		if a.Type.Class == ClassOpaque {
			return wrongBase
		}
		return verdict(a.Space == e.Space || a.Space == 0 || e.Space == Generic && a.Space&e.reach() != 0, wrongSpace)
	}
	return wrongBase
}

// reach returns the spaces whose variables a generic address may name.
func (e *expect) reach() Space { return cmp.Or(e.onlySpace, Global|Shared|Local) }

// isHandle reports whether a names a texture, sampler or surface, or holds a handle of one.
func isHandle(a *Arg, reference string) bool {
	t := &a.Type
	switch a.Kind {
	case ArgRegister:
		return t.Name == "" || t.Bits == 64 && t.Class != ClassFloat
	case ArgVariable:
		// Before PTX 1.5 a texture was an integer in the .tex space.
		return t.Name == reference || t.Name == "" || a.Space == Texture
	}
	return a.Kind == ArgName
}

// handleNeeds is what it takes to keep a texture or surface in a register.
var handleNeeds = sync.OnceValue(func() Needs { return parseNeeds("3.1 sm_20") })
