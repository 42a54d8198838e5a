package diff

import (
	"slices"

	"ptxview/model"
	"ptxview/model/diff/internal/align"
	"ptxview/model/scope"
)

// phrase is the words of a statement, and a hash of each that the other version
// shares if the word means the same there.
type phrase struct {
	spans  []model.Span
	hashes []uint64
}

func (p *phrase) add(span model.Span, hash uint64) {
	p.spans, p.hashes = append(p.spans, span), append(p.hashes, hash)
}

func (c *comparer) marks(row *Row) (old, new []model.Span) {
	inOld := c.old.phrase(row.Old, func(name int32) int32 { return c.result.Names.OfOld[name] })
	inNew := c.new.phrase(row.New, func(name int32) int32 { return name })
	return differences(inOld, inNew)
}

func (e *encoder) phrase(index int, identity func(name int32) int32) phrase {
	var p phrase
	for w := range words(e.names, index, e.declaredIn(index)) {
		hash, ok := e.hashWord(&e.names.Body.Statements[index], w)
		if hash == ownName && w.symbol != scope.None {
			hash = align.Mix(hash, uint64(identity(e.roles[w.symbol].number)))
		}
		if text := w.In(e.names.Body.Text); ok && text != "," && !slices.Contains(e.ignored, text) {
			p.add(w.Span, hash)
		}
	}
	return p
}

// differences returns the words that only one of two phrases has.
func differences(a, b phrase) (inA, inB []model.Span) {
	common := align.Common(a.hashes, b.hashes)
	if len(a.hashes) == len(b.hashes) {
		// Word for word, two swapped operands both show.
		var inPlace []align.Match
		for i := range int32(len(a.hashes)) {
			if a.hashes[i] == b.hashes[i] {
				inPlace = append(inPlace, align.Match{Old: i, New: i})
			}
		}
		if len(inPlace)+2 >= len(common) {
			common = inPlace
		}
	}
	var next align.Match
	for _, m := range append(common, align.Match{Old: int32(len(a.spans)), New: int32(len(b.spans))}) {
		inA, inB = appendRun(inA, a.spans[next.Old:m.Old]), appendRun(inB, b.spans[next.New:m.New])
		next = align.Match{Old: m.Old + 1, New: m.New + 1}
	}
	return inA, inB
}

func appendRun(marks, run []model.Span) []model.Span {
	if len(run) == 0 {
		return marks
	}
	return append(marks, model.Span{Start: run[0].Start, End: run[len(run)-1].End})
}
