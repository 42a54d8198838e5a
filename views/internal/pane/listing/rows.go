package listing

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/source"
	"ptxview/views/internal/code"
	"ptxview/views/internal/workspace"
)

type rowKind uint8

// The kinds of row. The cursor passes over those up to sourceRow.
const (
	aboveRow     rowKind = iota // a comment above the function; from is its index
	sourceRow                   // the source line of the statement below
	statementRow                // a statement, or the first piece of a long one
	pieceRow                    // a later piece
	foldedRow                   // a whole loop; from is its index
)

// row is one line of the listing. A function may have millions.
type row struct {
	statement int32
	from, to  int32 // in the body's text
	more      int32 // how many statements of its run are folded into it
	kind      rowKind
}

// options is what decides a page's rows, beside its folds.
type options struct {
	interleave       bool         // source lines stand in for .loc directives
	depth            source.Depth // of those lines, in inlined code
	raw, noisy       bool
	initialiserWidth int // how many bytes of a long one go on a row
}

func (o options) rows(page *workspace.Page, folded folds) []row {
	statements, text := page.Body.Statements, page.Body.Text
	rows := make([]row, 0, len(statements)+len(page.Above))
	for i, comment := range page.Above {
		if o.showsNoise() || !isBookkeepingComment(comment) {
			rows = append(rows, row{from: int32(i), kind: aboveRow})
		}
	}
	foldAt := map[int]int{}
	for loop := range folded.loops {
		first := page.Analysed().Graph.Loops[loop].First
		if other, ok := foldAt[first]; !ok || loop < other {
			foldAt[first] = loop
		}
	}
	isHidden := o.hider(page.Body, folded)
	var shown source.Line
	var located *source.Location // the last whose line was looked for
	for i := 0; i < len(statements); i++ {
		s := &statements[i]
		if len(foldAt) > 0 {
			if loop, ok := foldAt[i]; ok {
				rows = append(rows, row{statement: int32(i), from: int32(loop), kind: foldedRow})
				i, shown, located = page.Analysed().Graph.Loops[loop].Last, source.Line{}, nil
				continue
			}
		}
		if isHidden(i) {
			continue
		}
		whole := row{statement: int32(i), from: s.Span.Start, to: s.Span.End, kind: statementRow}
		switch s.Kind {
		case model.Instruction:
			if !o.interleave || page.Locations.At(i) == located {
				break
			}
			located = page.Locations.At(i)
			if at := located.At(o.depth); at != nil && at.Number > 0 && at.Line != shown {
				rows, shown = append(rows, row{statement: int32(i), kind: sourceRow}), at.Line
			}
		case model.Comment, model.Invalid:
			if !trails(page.Body, i) || len(rows) == 0 || int(rows[len(rows)-1].statement) != i-1 {
				rows = appendPieces(rows, whole, func(from int32) int { return strings.IndexByte(text[from:whole.to], '\n') })
			}
			continue
		case model.Declaration:
			if list := code.Initialiser(s); o.breaks(list) {
				rows = appendPieces(rows, whole, func(from int32) int {
					return o.breakList(text[from:whole.to], int(list.Span.Start-from))
				})
				continue
			}
		}
		rows = append(rows, whole)
	}
	if o.showsNoise() {
		return rows
	}
	return foldRuns(page.Body, rows, folded.mustShow)
}

func (o options) showsNoise() bool { return o.raw || o.noisy }

// hider tells the statements that get no row. The first and the last always get one.
func (o options) hider(body *model.Body, folded folds) func(statement int) bool {
	targets := sync.OnceValue(func() map[string]bool { return branchedTo(body) })
	isHiddenLoc := func(i int) bool { return o.interleave && isLoc(&body.Statements[i]) && !folded.mustShow(i) }
	return func(i int) bool {
		s := &body.Statements[i]
		switch {
		case s.Kind == model.Instruction || i == 0 || i == len(body.Statements)-1:
			return false
		case isHiddenLoc(i):
			return true
		case o.showsNoise() || folded.mustShow(i):
			return false
		case trails(body, i) && isHiddenLoc(i-1):
			return true
		}
		return isBookkeeping(body, i) && (s.Kind != model.LabelDef || !targets()[s.Name])
	}
}

// trails reports whether a statement is a comment that ends the line of the one before it.
func trails(body *model.Body, i int) bool {
	if i == 0 || i >= len(body.Statements) {
		return false
	}
	before, s := &body.Statements[i-1], &body.Statements[i]
	isFirstComment := s.Kind == model.Comment && before.Kind != model.Comment
	return isFirstComment && !strings.Contains(body.Text[before.Span.End:s.Span.End], "\n")
}

// appendPieces cuts a row after each offset that next finds, until it gives -1.
func appendPieces(rows []row, r row, next func(from int32) int) []row {
	for end := r.to; ; r.from, r.kind = r.to, pieceRow {
		n := next(r.from)
		r.to = r.from + int32(n) + 1
		if n < 0 || r.to >= end {
			r.to = end
			return append(rows, r)
		}
		rows = append(rows, r)
	}
}

// breaks reports whether an initialiser, or nil, takes rows of its own.
func (o options) breaks(list *model.Initializer) bool {
	return list != nil && list.Braced && (list.Text == "" || o.raw) && int(list.Span.End-list.Span.Start) > o.initialiserWidth/2
}

// breakList returns the last byte of a row of an initialiser: its opening brace,
// or else the last comma that fits.
func (o options) breakList(text string, brace int) int {
	if brace >= 0 {
		return brace
	}
	if len(text) <= o.initialiserWidth {
		return -1
	}
	if comma := strings.LastIndexByte(text[:o.initialiserWidth], ','); comma >= 0 {
		return comma
	}
	return strings.IndexByte(text, ',')
}

// rowOf returns the row that shows a statement, or the next that shows any.
func rowOf(rows []row, statement int) int {
	i := sort.Search(len(rows), func(i int) bool { return int(rows[i].statement) >= statement })
	if n := slices.IndexFunc(rows[i:], func(r row) bool { return r.kind > sourceRow }); n >= 0 {
		return i + n
	}
	return len(rows) - 1
}
