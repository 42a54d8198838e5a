package search

import (
	"context"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"ptxview/model"
)

// Texts finds a phrase in modules without reading most of them. It cuts each into
// blocks, and keeps for each block a Bloom filter of its short runs of
// bytes, a sixteenth of its size. The zero Texts is ready, and safe for concurrent use.
type Texts struct {
	blocks sync.Map // *model.Module to []*block
}

// block is some whole items. It gets its filter when it is first read.
type block struct {
	model.Extent
	filter atomic.Pointer[filter]
}

const blockBytes = 64 << 10

func (x *Texts) blocksOf(m *model.Module) []*block {
	if known, ok := x.blocks.Load(m); ok {
		return known.([]*block)
	}
	var blocks []*block
	for _, item := range m.Items {
		if last := len(blocks) - 1; last >= 0 && blocks[last].Size+item.Size <= blockBytes {
			blocks[last].Extent = blocks[last].Through(item.Extent)
		} else {
			blocks = append(blocks, &block{Extent: item.Extent})
		}
	}
	if m.Partial {
		return blocks // Another will soon take its place.
	}
	known, _ := x.blocks.LoadOrStore(m, blocks)
	return known.([]*block)
}

func (b *block) mayHold(p *Phrase) bool {
	f := b.filter.Load()
	return f == nil || !slices.ContainsFunc(p.grams, f.lacks)
}

func (b *block) read(m *model.Module) (string, error) {
	text, err := m.Loader.Text(b.Extent)
	if err == nil && !m.Partial && b.filter.Load() == nil {
		b.filter.Store(new(filterOf(text)))
	}
	return text, err
}

// Prepare reads what no search has read of a module, so that later ones are quick.
func (x *Texts) Prepare(ctx context.Context, m *model.Module) {
	for _, b := range x.blocksOf(m) {
		if ctx.Err() == nil && b.filter.Load() == nil {
			_, _ = b.read(m) // A search will meet the error again, and report it.
		}
	}
}

// Line is a line that holds a phrase.
type Line struct {
	Number int
	Text   string // from its first word, or from a little before the phrase
}

// Lines yields those of a module that hold a phrase, in order. It ends silently with ctx.
func (x *Texts) Lines(ctx context.Context, m *model.Module, p *Phrase) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		last := 0
		for _, b := range x.blocksOf(m) {
			if ctx.Err() != nil {
				return
			}
			if !b.mayHold(p) {
				continue
			}
			text, err := b.read(m)
			if err != nil {
				yield(Line{}, err)
				return
			}
			number, counted := b.Line, 0
			for at := range p.In(text) {
				number += strings.Count(text[counted:at], "\n")
				counted = at
				if number > last && !yield(Line{number, lineAround(text, at)}, nil) {
					return
				}
				last = number
			}
		}
	}
}

func lineAround(text string, at int) string {
	const before, after = 40, 200
	start := max(at-before, 0)
	start += strings.LastIndexByte(text[start:at], '\n') + 1
	line, _, _ := strings.Cut(text[start:min(at+after, len(text))], "\n")
	if start > 0 && text[start-1] != '\n' {
		line = "…" + line
	}
	return strings.TrimSpace(line)
}

// Holds reports whether a part of a module may hold a phrase. It is exact unless the text cannot be read.
func (x *Texts) Holds(m *model.Module, part model.Extent, p *Phrase) bool {
	if !m.Partial {
		blocks := x.blocksOf(m)
		from := sort.Search(len(blocks), func(i int) bool { return blocks[i].Offset+int64(blocks[i].Size) > part.Offset })
		to := sort.Search(len(blocks), func(i int) bool { return blocks[i].Offset >= part.Offset+int64(part.Size) })
		if !slices.ContainsFunc(blocks[from:to], func(b *block) bool { return b.mayHold(p) }) {
			return false
		}
	}
	text, err := m.Loader.Text(part)
	for range p.In(text) {
		return true
	}
	return err != nil
}

// gram is the hash of a run of bytes. Its highest bits pick a word of a filter, and lower ones two bits there.
type gram uint64

// eachGram visits the runs of two, three and five bytes in a text, whatever their case. Blanks in a row are one space.
func eachGram(text string, visit func(gram)) {
	const spread = 0x9E3779B97F4A7C15
	var run uint64
	length := 0
	for i := range len(text) {
		c := text[i]
		if c == '\t' {
			c = ' '
		}
		if c == ' ' && byte(run) == ' ' {
			continue
		}
		run, length = run<<8|uint64(c|caseBit), length+1
		if length >= 2 {
			visit(gram(run&0xFFFF) * spread)
		}
		if length >= 3 {
			visit(gram(run&0xFFFFFF) * spread)
		}
		if length >= 5 {
			visit(gram(run&0xFFFFFFFFFF) * spread)
		}
	}
}

type filter []uint64

func filterOf(text string) filter {
	f := make(filter, len(text)/128+1)
	eachGram(text, func(g gram) { f[f.index(g)] |= g.bits() })
	return f
}

func (f filter) index(g gram) gram { return g >> 32 * gram(len(f)) >> 32 }
func (g gram) bits() uint64        { return 1<<(g>>32&63) | 1<<(g>>38&63) }
func (f filter) lacks(g gram) bool { return f[f.index(g)]&g.bits() != g.bits() }
