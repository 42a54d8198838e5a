package workspace

import (
	"reflect"
	"slices"

	"ptxview/model"
)

// SameText reports whether two snapshots hold the same modules, to the byte, built with the same settings.
func (s Snapshot) SameText(other Snapshot) bool {
	if len(s.Launches)+len(other.Launches) > 0 {
		return false // A new report of the same code has new figures.
	}
	sameError := func(a, b error) bool { return a.Error() == b.Error() }
	return slices.EqualFunc(s.Failures, other.Failures, sameError) && slices.EqualFunc(s.Modules, other.Modules, sameText) &&
		slices.EqualFunc(s.Unselected, other.Unselected, sameText)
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

// LooksUnfinished reports whether s differs from the last load only in that one input is
// gone or breaks off, as while a compiler writes it. Faults elsewhere say nothing of that.
func (s Snapshot) LooksUnfinished(last Snapshot, input string) bool {
	now, others := s.modulesOf(input)
	before, othersBefore := last.modulesOf(input)
	switch {
	case len(before) == 0 || !slices.EqualFunc(others, othersBefore, sameText):
		return false
	case len(now) == 0:
		// A file that has left its folder gives no failure.
		return len(s.Failures) > len(last.Failures)
	}
	return endsInError(now[len(now)-1]) && !endsInError(before[len(before)-1])
}

func (s Snapshot) modulesOf(input string) (its, others []*model.Module) {
	for _, m := range s.Modules {
		if m.Input == input {
			its = append(its, m)
		} else {
			others = append(others, m)
		}
	}
	return its, others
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
	return endsInError(m) && f.Extent.EndLine == LastLine(m)
}

func endsInError(m *model.Module) bool {
	return slices.ContainsFunc(m.Diagnostics, func(d model.Diagnostic) bool {
		return d.Severity == model.Error && d.Line >= LastLine(m)
	})
}
