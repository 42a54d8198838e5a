package isa

import "sync"

func (e *expect) checkAddress(a *Arg) mismatch {
	if a.Kind == ArgVariable && a.HasOffset && e.parts == nil {
		return e.checkBase(a) // name[index]
	}
	if a.Kind != ArgAddress || len(a.Parts) == 0 {
		return wrongKind
	}
	if a.Selector != "" && (a.Selector != ".unified" || e.flags&allowsUnified == 0) {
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
		if why := e.parts[i].checkCoordinates(&rest[i], e.Space); why != fits {
			return why
		}
	}
	return e.checkBase(&a.Parts[0])
}

func (e *expect) checkCoordinates(a *Arg, space Space) mismatch {
	if space&(Texture|Surface) == 0 {
		return e.check(a)
	}
	// Textures and surfaces take one coordinate without braces, and ignore surplus ones.
	n := max(len(a.Parts), int(a.Vector))
	switch {
	case n == 0 && e.Vector == 1:
		return e.checkValue(a)
	case n > e.Vector && (n == 2 || n == 4):
		longer := *e
		longer.Vector = n
		return longer.checkVector(a)
	}
	return e.checkVector(a)
}

func (e *expect) checkBase(a *Arg) mismatch {
	switch {
	case e.Space == Texture:
		return verdict(isHandle(a, "texref") || e.parts == nil && isHandle(a, "samplerref"), wrongBase)
	case e.Space == Surface:
		return verdict(isHandle(a, "surfref"), wrongBase)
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
		return verdict(a.Space == e.Space || a.Space == 0 || e.Space == Generic && a.Space&(Global|Shared|Local) != 0, wrongSpace)
	}
	return wrongBase
}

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

var (
	handleNeeds  = sync.OnceValue(func() Needs { return parseNeeds("3.1 sm_20") })
	unifiedNeeds = sync.OnceValue(func() Needs { return parseNeeds("8.0 sm_90") })
)

func (e *expect) addressNeeds(a *Arg) Needs {
	switch {
	case a.Selector != "":
		return unifiedNeeds()
	case e.Space&(Texture|Surface) != 0 && a.Parts[0].Kind == ArgRegister:
		return handleNeeds()
	}
	return anywhere
}
