package screen

import (
	"slices"

	"ptxview/model"
	"ptxview/model/scope"
	"ptxview/views/internal/workspace"
)

// statement returns the index of the one under the cursor, or -1.
func (l *listing) statement() int {
	if l.page == nil {
		return -1
	}
	return int(l.lines[l.cursor].statement)
}

func (l *listing) place() workspace.Place {
	if l.page == nil {
		return l.wanted
	}
	return l.page.Place(l.statement())
}

func (l *listing) jumpTo(statement int) {
	if l.layout.unfoldAround(l.analysis().Graph, statement) {
		l.lines = l.layout.rows(l.page)
	}
	l.jump(rowOf(l.lines, statement))
	l.part = wholeRow
}

func (l *listing) move(rows int) {
	l.settled, l.part = true, wholeRow
	if l.sheet.Module == nil {
		return
	}
	step, before := max(min(rows, 1), -1), l.cursor
	if l.page != nil {
		l.moveBy(rows, len(l.lines))
		// The cursor rests on statements only.
		for _, step := range []int{step, 1} {
			for l.lines[l.cursor].kind <= sourceRow && 0 <= l.cursor+step && l.cursor+step < len(l.lines) && step != 0 {
				l.cursor += step
			}
		}
	}
	if l.cursor != before || rows == farAway || rows == -farAway || l.anchor >= 0 || l.awaitsPage() {
		return
	}
	if sheet, ok := l.snapshot.Beside(l.sheet, step); ok {
		extent := sheet.Extent()
		at := workspace.PlaceOf(sheet.Slot, extent)
		if step < 0 {
			at.Offset += int64(extent.Size - 1)
		}
		l.open(sheet, at, answerTask, nil)
	}
}

func (l *listing) sideways(step int) {
	if l.page == nil {
		return
	}
	parts := len(l.parts())
	if l.part == wholeRow && step < 0 {
		l.part = parts
	}
	if l.part += step; l.part >= parts {
		l.part = wholeRow
	}
}

// parts returns the tokens of the cursor's row that the cursor can be on.
func (l *listing) parts() []token {
	const mostColumns = 1 << 14
	tokens := l.tokenizer(l.statement(), true).row(l.lines[l.cursor], mostColumns)
	return slices.DeleteFunc(tokens, func(t token) bool { return !t.part })
}

// pointed returns the token that the cursor is on, or nil.
func (l *listing) pointed() *token {
	if l.page != nil && l.part != wholeRow {
		if parts := l.parts(); l.part < len(parts) {
			return &parts[l.part]
		}
	}
	return nil
}

// subject returns the symbol under the cursor. On a whole row that is what the
// statement branches to, calls or declares, or else its first operand.
func (l *listing) subject() scope.ID {
	names, index := l.analysis().Names, l.statement()
	if names == nil {
		return scope.None
	}
	if t := l.pointed(); t != nil {
		if id := names.At(index, t.span.Start); id != scope.None {
			return id
		}
	}
	s := &l.page.Body.Statements[index]
	switch variables := s.Variables(); {
	case s.Kind == model.LabelDef:
		return names.At(index, s.Span.Start)
	case s.Kind == model.Head:
		return names.At(index, s.Span.End-1)
	case len(variables) > 0:
		return names.At(index, variables[0].Span.Start)
	}
	first := scope.None
	for _, ref := range names.In(index) {
		if kind := names.Symbols[ref.Symbol].Kind; kind == scope.Label || kind == scope.Function || kind == scope.BranchTargets {
			return ref.Symbol
		}
		if first == scope.None && ref.Operand != scope.Guard {
			first = ref.Symbol
		}
	}
	return first
}

func (l *listing) click(x, y int) bool {
	if l.page == nil {
		return false
	}
	l.settled = true
	partBefore, rowBefore := l.part, l.cursor
	l.clickRow(y, len(l.lines))
	for l.lines[l.cursor].kind <= sourceRow {
		l.cursor++
	}
	if l.cursor != rowBefore {
		l.part = wholeRow
	}
	l.part = l.partAt(x)
	return l.cursor == rowBefore && l.part == partBefore
}

func (e *Explorer) toggleRange() {
	if l := e.listing; l.anchor >= 0 || l.page == nil {
		l.anchor = -1
	} else {
		l.anchor, e.focus = l.statement(), l
		e.say("Move to extend the range. e exports it, y copies it, esc drops it.")
	}
}

// chosen returns the first and the last statement of the range, or of the cursor's row.
func (l *listing) chosen() (first, last int) {
	first, last = l.statement(), l.statement()
	if r := l.lines[l.cursor]; r.kind == foldedRow {
		last = l.analysis().Graph.Loops[r.from].Last
	}
	if l.anchor >= 0 {
		first, last = min(first, l.anchor), max(last, l.anchor)
	}
	return first, last
}
