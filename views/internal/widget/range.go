package widget

// RangeHelp is what to say when a [Range] starts.
const RangeHelp = "Move to extend the range. e exports it, y copies it, esc drops it."

// Range is the rows between one that was marked and the cursor's. The zero Range has no mark.
type Range struct {
	anchor int
	marked bool
}

// IsMarked reports whether a range has been started.
func (r *Range) IsMarked() bool { return r.marked }

// Toggle starts a range at a row, or drops the one that there is.
func (r *Range) Toggle(row int) { r.anchor, r.marked = row, !r.marked }

// Drop ends the range, if there is one.
func (r *Range) Drop() { r.marked = false }

// To returns the first and the last row of the range, or else the cursor's row twice.
func (r *Range) To(cursor int) (first, last int) {
	if !r.marked {
		return cursor, cursor
	}
	return min(r.anchor, cursor), max(r.anchor, cursor)
}
