package workspace

import (
	"reflect"
	"slices"

	"ptxview/model"
)

// SameText reports whether two snapshots hold the same modules, to the byte, built with the same settings.
func (s Snapshot) SameText(other Snapshot) bool {
	return len(s.Failures) == len(other.Failures) && slices.EqualFunc(s.Modules, other.Modules, sameText)
}

func sameText(a, b *model.Module) bool {
	sameSettings := reflect.DeepEqual(a.Build, b.Build) && reflect.DeepEqual(a.Cache, b.Cache)
	return a.Input == b.Input && sameSettings && slices.EqualFunc(a.Items, b.Items, func(x, y *model.Item) bool {
		if x.Extent != y.Extent {
			return false
		}
		textX, errX := a.Loader.Text(x.Extent)
		textY, errY := b.Loader.Text(y.Extent)
		return textX == textY && errX == nil && errY == nil
	})
}

// LooksUnfinished reports whether the compiler seems to have stopped halfway through s.
func (s Snapshot) LooksUnfinished(last Snapshot) bool {
	hasErrors := func(m *model.Module) bool { return len(m.Diagnostics) > 0 }
	damaged := len(s.Failures) > len(last.Failures) || slices.ContainsFunc(s.Modules, hasErrors)
	defined := s.Kernels + s.Functions
	return len(s.Modules) == 0 || defined < last.Kernels+last.Functions && (damaged || defined == 0)
}

// SamePlace finds a line of an earlier build's sheet in the same function of s.
// It does not count as found where the function now breaks off before its end.
func (s Snapshot) SamePlace(sheet Sheet, line int) (at Place, found bool) {
	if sheet.Module == nil || len(s.Modules) == 0 {
		return Place{Line: 1}, false
	}
	at = Place{Slot: max(s.SlotOf(sheet.Module), 0), Line: line}
	f := sheet.Function()
	if f == nil {
		return at, false
	}
	best := 0
	for slot, m := range s.Modules {
		for _, other := range m.Functions {
			if score := likeness(sheet, m, other); score > best {
				best, found = score, !breaksOff(m, other)
				at = Place{Slot: slot, Line: min(other.Line+line-f.Line, other.Extent.EndLine)}
			}
		}
	}
	return at, found
}

// likeness is how surely a function of m is the sheet's, or 0 if it is not.
func likeness(sheet Sheet, m *model.Module, other *model.Function) (score int) {
	switch f := sheet.Function(); {
	case !other.Defined:
		return 0
	case other.Name == f.Name:
		score = 8
	case other.Names().Plain == f.Names().Plain:
		score = 1
	default:
		return 0
	}
	if m.Input == sheet.Module.Input {
		score += 4
	}
	if m.Target() == sheet.Module.Target() {
		score += 2
	}
	return score
}

func breaksOff(m *model.Module, f *model.Function) bool {
	n := len(m.Diagnostics)
	return n > 0 && m.Diagnostics[n-1].Line >= LastLine(m) && f.Extent.EndLine == LastLine(m)
}
