package parser

import (
	"fmt"
	"slices"
	"sort"

	"ptxview/model"
)

// segment is a run of an input's text, in memory or in a [Spool].
type segment struct {
	offset  int64
	size    int
	text    string
	spooled int64 // where it is in the spool, when text is empty
}

func (s segment) end() int64 { return s.offset + int64(s.size) }

// loader implements [model.Loader] over adjacent segments.
type loader struct {
	segments []segment
	spool    *Spool
	limits   limits
}

func (l *loader) add(s segment) (err error) {
	if l.spool != nil {
		s, err = l.spool.keep(s)
	}
	if err == nil {
		l.segments = append(l.segments, s)
	}
	return err
}

// with returns a loader that also has s, and leaves l as it is.
func (l *loader) with(s segment) loader {
	return loader{append(slices.Clip(l.segments), s), l.spool, l.limits}
}

// after returns a loader that lets go of the text up to the end of extent.
func (l *loader) after(extent model.Extent) loader {
	return loader{slices.Clone(l.segments[l.find(extent.Offset+int64(extent.Size)):]), l.spool, l.limits}
}

// find returns the index of the first segment that ends after offset.
func (l *loader) find(offset int64) int {
	return sort.Search(len(l.segments), func(i int) bool { return l.segments[i].end() > offset })
}

func (l loader) Text(extent model.Extent) (string, error) {
	start, end := extent.Offset, extent.Offset+int64(extent.Size)
	var joined []byte
	for _, s := range l.segments[l.find(start):] {
		if start >= end || s.offset > start {
			break
		}
		from, to := start-s.offset, min(end, s.end())-s.offset
		if s.text != "" && to-from == int64(extent.Size) {
			return s.text[from:to], nil
		}
		joined = slices.Grow(joined, int(end-start))
		part := joined[len(joined) : len(joined)+int(to-from)]
		if s.text != "" {
			copy(part, s.text[from:to])
		} else if err := l.spool.read(part, s.spooled+from); err != nil {
			return "", err
		}
		joined, start = joined[:len(joined)+len(part)], start+to-from
	}
	if start < end {
		return "", fmt.Errorf("line %d is outside the module", extent.Line)
	}
	return frozen(joined), nil
}

func (l loader) Load(extent model.Extent, body *model.Body) error {
	if extent.Size > l.limits.itemBytes {
		return l.limits.itemTooLarge(extent.Line)
	}
	text, err := l.Text(extent)
	if err != nil {
		return err
	}
	return l.limits.parseInto(body, text, extent, (*parser).allItems)
}
