package workspace

import (
	"sort"

	"ptxview/model"
)

// Place is a position in the open modules.
type Place struct {
	Slot int
	Line int
	// Offset, unless 0, tells apart the statements on a line.
	Offset int64
}

// Nowhere is the place of what the open build does not have.
var Nowhere = Place{Slot: -1}

// PlaceOf returns the start of an item or a function.
func PlaceOf(slot int, extent model.Extent) Place { return Place{slot, extent.Line, extent.Offset} }

// Sheet is the items that the listing shows at once: a function, a section, or
// the run of directives, variables and prototypes between two of those.
type Sheet struct {
	Slot        int
	Module      *model.Module
	First, Last int // indexes of items
	// Comments is the index of the comments that stand above a function or a
	// section and belong to no other sheet, or First.
	Comments int
}

func standsAlone(item *model.Item) bool {
	return item.Kind == model.SectionItem || item.Function != nil && item.Function.Defined
}

// Has reports whether a place lies in one of the modules.
func (s Snapshot) Has(at Place) bool { return 0 <= at.Slot && at.Slot < len(s.Modules) }

// SheetAt returns the sheet that holds a place, or else the nearest in its module.
func (s Snapshot) SheetAt(at Place) Sheet { return SheetIn(s.Modules[at.Slot], at) }

// SheetIn is SheetAt for the module in the place's slot.
func SheetIn(m *model.Module, at Place) Sheet { return sheetOf(at.Slot, m, itemIndex(m, at)) }

// ItemIn returns the item that holds a place, or else the nearest.
func ItemIn(m *model.Module, at Place) *model.Item { return m.Items[itemIndex(m, at)] }

func itemIndex(m *model.Module, at Place) int {
	item := sort.Search(len(m.Items), func(i int) bool {
		if at.Offset > 0 {
			return m.Items[i].Offset+int64(m.Items[i].Size) > at.Offset
		}
		return m.Items[i].EndLine >= at.Line
	})
	return min(item, len(m.Items)-1)
}

// sheetOf returns the sheet that holds one of a module's items.
func sheetOf(slot int, m *model.Module, item int) Sheet {
	items := m.Items
	onlyAbove := func(i int) bool {
		return i >= 0 && i+1 < len(items) && items[i].Kind == model.CommentItem && standsAlone(items[i+1])
	}
	if onlyAbove(item) {
		item++
	}
	s := Sheet{slot, m, item, item, item}
	if standsAlone(items[item]) {
		if onlyAbove(item - 1) {
			s.Comments--
		}
		return s
	}
	for s.First > 0 && !standsAlone(items[s.First-1]) {
		s.First--
	}
	for s.Last+1 < len(items) && !standsAlone(items[s.Last+1]) && !onlyAbove(s.Last+1) {
		s.Last++
	}
	s.Comments = s.First
	return s
}

// Items returns the sheet's items.
func (s Sheet) Items() []*model.Item { return s.Module.Items[s.First : s.Last+1] }

// Extent returns the text of the sheet's items.
func (s Sheet) Extent() model.Extent {
	return s.Module.Items[s.First].Through(s.Module.Items[s.Last].Extent)
}

// Function returns the definition that the sheet is, or nil.
func (s Sheet) Function() *model.Function {
	if s.Module == nil {
		return nil
	}
	if item := s.Module.Items[s.First]; standsAlone(item) {
		return item.Function
	}
	return nil
}

// Beside returns the sheet after s, or before it for a negative step, going on
// into the other modules.
func (s Snapshot) Beside(sheet Sheet, step int) (Sheet, bool) {
	slot, item := sheet.Slot, sheet.Last+1
	if step < 0 {
		item = sheet.Comments - 1
	}
	switch {
	case item >= len(s.Modules[slot].Items) && slot+1 < len(s.Modules):
		slot, item = slot+1, 0
	case item < 0 && slot > 0:
		slot, item = slot-1, len(s.Modules[slot-1].Items)-1
	case item < 0 || item >= len(s.Modules[slot].Items):
		return sheet, false
	}
	return sheetOf(slot, s.Modules[slot], item), true
}

// End returns the last sheet of all, or the first for a negative step.
func (s Snapshot) End(step int) Sheet {
	if step < 0 {
		return sheetOf(0, s.Modules[0], 0)
	}
	last := s.Modules[len(s.Modules)-1]
	return sheetOf(len(s.Modules)-1, last, len(last.Items)-1)
}

// FunctionBeside returns the start of the next definition that shows, or of the last for a negative step.
func (s Snapshot) FunctionBeside(from Sheet, step int) (Place, bool) {
	for sheet, ok := s.Beside(from, step); ok; sheet, ok = s.Beside(sheet, step) {
		if f := sheet.Function(); f != nil && s.Shows(f) {
			return PlaceOf(sheet.Slot, f.Extent), true
		}
	}
	return Nowhere, false
}

// LastLine returns the line that a module ends on.
func LastLine(m *model.Module) int { return m.Items[len(m.Items)-1].EndLine }

// IsArriving reports whether more of the input may add to the sheet's own text.
func (s Sheet) IsArriving() bool { return s.Module.Partial && s.Last == len(s.Module.Items)-1 }
