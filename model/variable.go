package model

import (
	"math"
	"strconv"

	"ptxview/model/isa"
)

// Unsized stands for an array dimension written as [].
const Unsized = -1

// Variable is one declared name: a variable, a register or a parameter.
// Keywords are stored without their dot.
type Variable struct {
	Name   string
	Line   int
	Column int
	Span   Span // of the name, in the body that declares it

	Linkage    string   // "visible", "extern", "weak", "common" or ""
	Space      string   // "reg", "param", "global", "shared", …
	Type       string   // "f32", or whatever stood in its place
	Vector     int      // 2, 4 or 8; 0 for a scalar
	Align      int64    // as written, when HasAlign
	Dims       []int64  // array dimensions, outermost first
	Range      int64    // the N of name<N>, when HasRange
	Attributes []string // "managed", "unified"
	Pointer    *Pointer // a parameter's .ptr attribute
	Init       *Initializer
	HasAlign   bool
	HasRange   bool
}

// Pointer is what a .ptr attribute says of the memory behind a parameter.
type Pointer struct {
	Space string // "" for generic
	Align int64  // 0 when not written
}

// Initializer is the shape of an initial value. Tables run to megabytes, so
// their literals stay in the text.
type Initializer struct {
	Span   Span
	Braced bool          // a {…} list rather than a single value
	Count  int           // its direct elements
	Lists  []Initializer // those of them that are lists
	// Values holds every direct element that names a symbol or sets a field, and
	// the first literal of each [Number] format.
	Values []Operand
	// Text is the string that a list of bytes spells, without a closing NUL.
	Text string
}

// EachName calls visit with each symbol in an initialiser, which may be nil.
func (init *Initializer) EachName(visit func(string)) {
	if init == nil {
		return
	}
	for i := range init.Values {
		init.Values[i].Walk(func(o *Operand) {
			if o.IsName() {
				visit(o.Name)
			}
		})
	}
	for i := range init.Lists {
		init.Lists[i].EachName(visit)
	}
}

// ElementSize returns the bytes in one array element, or 0 for a type that has
// no size in memory or is unknown.
func (v *Variable) ElementSize() int64 {
	t, _ := isa.LookupType(v.Type)
	return int64(t.Bits/8) * int64(max(v.Vector, 1))
}

// Alignment returns the alignment in bytes: as written, or else the natural one.
func (v *Variable) Alignment() int64 {
	if v.HasAlign && v.Align > 0 {
		return v.Align
	}
	return max(v.ElementSize(), 1)
}

// Size returns the variable's bytes. It is not ok for an unknown or opaque type,
// an array whose length nothing gives, or a size that overflows.
func (v *Variable) Size() (bytes int64, ok bool) {
	bytes = v.ElementSize()
	if bytes == 0 {
		return 0, false
	}
	for i, dim := range v.Dims {
		if dim == Unsized && i == 0 && v.Init != nil {
			dim = int64(v.Init.Count)
		}
		if dim < 0 || dim > 0 && bytes > math.MaxInt64/dim {
			return 0, false
		}
		bytes *= dim
	}
	return bytes, true
}

// Shape returns what follows the variable's name: "[4][4]", "[]", "<100>" or "".
func (v *Variable) Shape() string {
	shape := ""
	if v.HasRange {
		shape = "<" + strconv.FormatInt(v.Range, 10) + ">"
	}
	for _, dim := range v.Dims {
		if dim == Unsized {
			shape += "[]"
		} else {
			shape += "[" + strconv.FormatInt(dim, 10) + "]"
		}
	}
	return shape
}
