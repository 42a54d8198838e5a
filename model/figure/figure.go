// Package figure is the one way in for numbers about a function, whatever made them.
//
// Each source of figures gives a function an [Overlay], and declares the columns
// that read it. A [Row] gathers a function's overlays, and a [Table] lists columns.
// Whatever shows figures goes through these, and need not know the sources.
package figure

import "ptxview/model"

// Kind says how a figure came about, and so how far to trust it.
type Kind uint8

// The kinds of figure.
const (
	Written   Kind = iota // counted in the text
	WorkedOut             // from the PTX, for a stated launch
	Assembled             // by ptxas
	Measured              // on a GPU
	kinds
)

func (k Kind) String() string {
	return [...]string{"written", "worked out", "assembled", "measured"}[k]
}

// Overlay is what one source says about one function. It does not change, and it
// outlives the function's body.
type Overlay interface {
	// Kind must answer for a nil pointer too.
	Kind() Kind
}

// Row is a function with at most one overlay of each kind.
type Row struct {
	Module   *model.Module
	Function *model.Function

	overlays [kinds]Overlay
}

// Set gives the row an overlay, in place of any earlier one of its kind.
func (r *Row) Set(overlay Overlay) { r.overlays[overlay.Kind()] = overlay }

// Drop takes away the row's overlay of a kind.
func (r *Row) Drop(kind Kind) { r.overlays[kind] = nil }

// Of returns the row's overlay of type T, if it has one.
func Of[T Overlay](r *Row) (overlay T, ok bool) {
	overlay, ok = r.overlays[overlay.Kind()].(T)
	return overlay, ok
}
