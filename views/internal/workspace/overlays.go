package workspace

import (
	"slices"

	"ptxview/model"
	"ptxview/model/figure"
)

// Overlays is what has been learned of a load beyond its text, such as by the
// assembler. The table, the list of problems and the rest read it without knowing
// who wrote it. The zero Overlays is empty.
type Overlays struct {
	figures     map[*model.Function][]figure.Overlay
	diagnostics map[int][]model.Diagnostic // by slot
}

// Set gives a function an overlay, in place of any earlier one of its kind.
func (o *Overlays) Set(f *model.Function, overlay figure.Overlay) {
	if o.figures == nil {
		o.figures = map[*model.Function][]figure.Overlay{}
	}
	others := slices.DeleteFunc(o.figures[f], func(old figure.Overlay) bool { return old.Kind() == overlay.Kind() })
	o.figures[f] = append(others, overlay)
}

// Fill gives a row of the table its function's overlays.
func (o *Overlays) Fill(row *figure.Row) {
	row.Drop(figure.WorkedOut) // it may be of an earlier launch
	for _, overlay := range o.figures[row.Function] {
		row.Set(overlay)
	}
}

// OverlayOf returns a function's overlay of type T, if it has one.
func OverlayOf[T figure.Overlay](w *Workspace, f *model.Function) (T, bool) {
	row := figure.Row{Function: f}
	w.Overlays.Fill(&row)
	return figure.Of[T](&row)
}

// Report adds diagnostics to the module in a slot, but none twice.
func (o *Overlays) Report(slot int, found ...model.Diagnostic) {
	all := slices.Clone(o.diagnostics[slot]) // a task may be reading them
	for _, d := range found {
		if !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	model.SortDiagnostics(all)
	if o.diagnostics == nil {
		o.diagnostics = map[int][]model.Diagnostic{}
	}
	o.diagnostics[slot] = all
}

// Diagnostics returns those that were reported of a module, in file order. A task may keep them.
func (o *Overlays) Diagnostics(slot int) []model.Diagnostic { return o.diagnostics[slot] }

// Drop takes the overlays of one kind from all functions.
func (o *Overlays) Drop(kind figure.Kind) {
	for f, overlays := range o.figures {
		o.figures[f] = slices.DeleteFunc(overlays, func(overlay figure.Overlay) bool { return overlay.Kind() == kind })
	}
}

// Withdraw takes back diagnostics that were reported.
func (o *Overlays) Withdraw(slot int, stale []model.Diagnostic) {
	if len(stale) > 0 {
		o.diagnostics[slot] = slices.DeleteFunc(slices.Clone(o.diagnostics[slot]), func(d model.Diagnostic) bool { return slices.Contains(stale, d) })
	}
}
