package isa

import (
	"cmp"
	"math"
	"slices"
)

// mismatch is the way in which an argument fails an expectation.
type mismatch uint8

const (
	fits mismatch = iota
	wrongKind
	wrongType
	wrongWidth
	mixedElements
	wrongValue
	wrongSelector
	wrongSign
	wrongSpace
	wrongBase
	wrongSink
)

// takesPlainRegister is the short way for the commonest argument by far.
func (e *expect) takesPlainRegister(a *Arg) bool {
	return e.registers&a.Type.register() != 0 && a.Vector == 0 && a.Selector == "" && !a.Not && !a.Minus && !a.HasOffset &&
		e.flags&onlyConstant == 0 && e.extraNeeds == nil && e.selector == ""
}

func verdict(ok bool, otherwise mismatch) mismatch {
	if ok {
		return fits
	}
	return otherwise
}

func (e *expect) check(a *Arg) mismatch {
	switch e.kind {
	case ArgRegister:
		if e.flags&isLoose != 0 && a.Kind == ArgVector && len(a.Parts) > 1 {
			return e.checkVector(a)
		}
		return e.checkValue(a)
	case ArgVector:
		return e.checkVector(a)
	case ArgAddress:
		return e.checkAddress(a)
	case ArgPair:
		return e.checkPair(a)
	case ArgFunction:
		return verdict(a.Kind == ArgFunction || a.Kind == ArgKernel || a.Kind == ArgName, wrongKind)
	case ArgTargets:
		// An initialised array of functions serves as a list of targets too.
		return verdict(a.Kind == ArgTargets || a.Kind == ArgVariable || a.Kind == ArgName, wrongKind)
	case ArgList:
		return verdict(a.Kind == ArgList, wrongKind)
	}
	return verdict(a.Kind == e.kind || a.Kind == ArgName, wrongKind)
}

func (e *expect) checkValue(a *Arg) mismatch {
	if a.Not && (e.Type.Class != ClassPredicate || e.Access != Read) || a.Minus && e.flags&allowsMinus == 0 {
		return wrongSign
	}
	switch a.Kind {
	case ArgName, ArgRegister:
		return e.checkRegister(a)
	case ArgSpecial:
		return cmp.Or(verdict(a.Selector == "" || e.selector != "", wrongSelector), e.checkSpecial(a.Special))
	case ArgInteger, ArgFloat32, ArgFloat64:
		return e.checkConstant(a)
	case ArgSink:
		return verdict(e.flags&allowsSink != 0, wrongKind)
	case ArgVariable:
		return e.checkVariable(a)
	case ArgFunction, ArgKernel:
		return verdict(e.flags&allowsSymbol != 0, wrongKind)
	case ArgVector:
		if e.flags&isPacked != 0 {
			return e.checkPacked(a)
		}
		if e.flags&allowsBraces != 0 && len(a.Parts) == 1 {
			return e.checkElements(a.Parts, e.registers)
		}
	}
	return wrongKind
}

func (e *expect) checkRegister(a *Arg) mismatch {
	component := isComponent(a.Selector) && (a.Vector != 0 || a.Type.Name == "") && (e.selector == "" || e.selector == "part")
	switch rule := selectors[e.selector]; {
	case e.flags&onlyConstant != 0 && !a.Placeholder, a.HasOffset && e.Access != Read:
		return wrongKind
	case a.Selector != "" && !component && (rule == nil || !rule.accepts(a.Selector)):
		return wrongSelector
	case a.Vector != 0 && !component:
		return verdict(e.flags&isPacked != 0 && e.Type.Class == ClassBits && int(a.Vector)*a.Type.Bits == e.Type.Bits, wrongKind)
	}
	return verdict(a.HasOffset || e.registers&a.Type.register() != 0, wrongType)
}

var warpSize = Arg{Kind: ArgInteger, Value: 32}

func (e *expect) checkSpecial(s *Special) mismatch {
	switch {
	case s == nil:
		return fits
	case s.Name == "WARP_SZ":
		return e.checkConstant(&warpSize)
	case e.flags&allowsSpecial == 0 || s.Vector != e.Vector:
		return wrongKind
	case e.Type.Class == ClassFloat:
		return wrongType
	case e.Type.Bits >= s.narrowest && e.Type.Bits < s.Type.Bits:
		return fits
	}
	return verdict(e.registers&s.Type.register() != 0, wrongType)
}

func (e *expect) checkConstant(a *Arg) mismatch {
	switch v := a.Value; {
	case e.Access != Read || e.flags&onlyUntyped != 0 || e.flags&onlyRegister != 0 && a.Kind == ArgInteger:
		return wrongKind
	case !e.Type.takesConstant(a.Kind):
		return wrongType
	case e.flags&isFraction != 0:
		f := math.Float64frombits(uint64(v))
		if a.Kind == ArgFloat32 {
			f = float64(math.Float32frombits(uint32(v)))
		}
		return verdict(f > 0 && f <= 1, wrongValue)
	case e.values != nil && !slices.Contains(e.values, v), e.high != 0 && (v < e.low || v > e.high), e.step != 0 && v%e.step != 0,
		e.flags&isPowerOfTwo != 0 && v&(v-1) != 0:
		return wrongValue
	}
	return fits
}

// checkVariable judges a variable that stands for its address.
func (e *expect) checkVariable(a *Arg) mismatch {
	switch {
	case e.Access != Read, e.flags&allowsSymbol == 0 && (!a.HasOffset || e.flags&onlyConstant != 0):
		return wrongKind
	case e.symbolSpace != 0 && e.symbolSpace != Generic && a.Space != 0 && a.Space != e.symbolSpace:
		return wrongSpace
	}
	return verdict(e.Type.isInteger() || e.Type.Class == ClassBits, wrongType)
}

func (e *expect) checkVector(a *Arg) mismatch {
	switch {
	case a.Kind == ArgVector && !e.takesWidth(len(a.Parts)):
		return wrongWidth
	case a.Kind == ArgVector && e.flags&isLayered != 0:
		// The layer is an integer, whatever the coordinates after it are.
		return cmp.Or(e.checkElements(a.Parts[:1], e.registers), e.checkElements(a.Parts[1:], anyOfSize(32)))
	case a.Kind == ArgVector:
		return e.checkElements(a.Parts, e.registers)
	case e.flags&isLoose != 0 && a.Vector == 0:
		return e.checkValue(a)
	case a.Kind == ArgSpecial:
		return e.checkSpecial(a.Special)
	case a.Kind == ArgSink:
		return verdict(e.flags&allowsSink != 0, wrongKind)
	case a.Kind != ArgRegister && a.Kind != ArgName || a.Selector != "":
		return wrongKind
	case a.Type.Name == "":
		return fits
	case !e.takesWidth(int(a.Vector)):
		return wrongWidth
	}
	return verdict(e.registers&a.Type.register() != 0, wrongType)
}

func (e *expect) takesWidth(n int) bool {
	return n == e.Vector || e.flags&isLoose != 0 && n > e.Vector && (n == 2 || n == 4)
}

// checkElements judges a vector as the assembler does: the elements must agree
// with each other, and then count as one type, which is untyped if any of them is.
func (e *expect) checkElements(parts []Arg, registers registerSet) mismatch {
	var common, previous *Type
	sinks, constant := 0, ArgName
	for i := range parts {
		a := &parts[i]
		t := &a.Type
		switch a.Kind {
		case ArgSink:
			sinks++
			continue
		case ArgInteger, ArgFloat32, ArgFloat64:
			if e.Access != Read {
				return wrongKind
			}
			constant = a.Kind
			continue
		case ArgSpecial:
			if e.Access != Read {
				return wrongKind
			}
			if a.Special != nil {
				t = &a.Special.Type
			}
		case ArgName, ArgRegister:
			if a.Not || a.Minus || a.HasOffset || a.Vector != 0 && !isComponent(a.Selector) {
				return wrongKind
			}
		default:
			return wrongKind
		}
		if t.Name == "" {
			continue
		}
		if previous != nil && !holds(t, previous, false, true) {
			return mixedElements
		}
		if common == nil || t.Class == ClassBits {
			common = t
		}
		previous = t
	}
	switch {
	case sinks > 0 && (e.Access == Read && e.flags&allowsHoles == 0 || sinks == len(parts)):
		return wrongSink
	case common == nil:
		return verdict(constant == ArgName || e.Type.takesConstant(constant) || e.flags&isPacked != 0, wrongType)
	case constant != ArgName && common.Class != ClassBits && !common.takesConstant(constant):
		return mixedElements
	}
	return verdict(registers&common.register() != 0, wrongType)
}

// checkPacked judges the pieces that mov joins or splits.
func (e *expect) checkPacked(a *Arg) mismatch {
	n := len(a.Parts)
	if e.Type.Class != ClassBits {
		return wrongKind
	}
	if n != 1 && n != 2 && n != 4 || e.Type.Bits/n < 8 {
		return wrongWidth
	}
	return e.checkElements(a.Parts, anyOfSize(e.Type.Bits/n))
}

func (e *expect) checkPair(a *Arg) mismatch {
	first, second := &e.parts[0], &e.parts[1]
	if a.Kind != ArgPair || len(a.Parts) != 2 {
		if second.flags&isOptional == 0 {
			return wrongKind
		}
		return first.check(a)
	}
	if why := first.check(&a.Parts[0]); why != fits {
		return why
	}
	return verdict(second.check(&a.Parts[1]) == fits && (a.Parts[0].Kind != ArgSink || a.Parts[1].Kind != ArgSink), wrongKind)
}

// needsFor returns what it takes to use an argument that fits.
func (e *expect) needsFor(a *Arg) Needs {
	needs := anywhere
	for _, extra := range e.extraNeeds {
		if extra.kind == ArgName || extra.kind == a.base().Kind || extra.kind == a.Kind {
			needs = needs.And(extra.Needs)
		}
	}
	switch {
	case a.Special != nil:
		needs = needs.And(a.Special.Needs)
	case a.Type.Class == ClassOpaque, e.Space&(Texture|Surface) != 0 && a.base().Kind == ArgRegister:
		needs = needs.And(handleNeeds())
	}
	return needs
}
