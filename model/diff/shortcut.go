package diff

import (
	"slices"
	"strings"
)

// shortcut proves from the text alone that a function was only renumbered, as
// most of a rebuilt library's are. That is several times faster than parsing
// it. Whatever it does not understand, it leaves to the full comparison.
type shortcut struct {
	old, new cursor
	ranges   []registerRange
	// partners holds, for each member of each range on each side, the number that
	// it has on the other side, plus one.
	partners []int32
}

type cursor struct {
	text   string
	at     int
	labels map[string]int // by their order in the function, from 1
}

// registerRange is a declaration such as %r<100>. With no members it stands for
// a stem that was used without one.
type registerRange struct {
	stem               string
	oldCount, newCount int
	start              int // in partners
}

const maxStems = 64

// needsLook marks the bytes that start something whose text may differ.
var needsLook = [256]bool{'%': true, '$': true, '/': true, '"': true}

func (s *shortcut) proves(f *Function) bool {
	if f.New.unit.reusesNames || f.Old.Module.Loader == nil || f.New.Module.Loader == nil {
		return false
	}
	if !s.old.open(f.Old) || !s.new.open(f.New) {
		return false
	}
	s.ranges, s.partners = s.ranges[:0], s.partners[:0]
	for ok := true; ok; {
		a, b := s.old.text[s.old.at:], s.new.text[s.new.at:]
		n := 0
		for n < len(a) && n < len(b) && a[n] == b[n] && !needsLook[a[n]] {
			n++
		}
		if n == len(a) || n == len(b) || a[n] != b[n] {
			return len(a) == n && len(b) == n
		}
		s.old.at, s.new.at = s.old.at+n, s.new.at+n
		if a[n] == '%' {
			ok = s.register()
		} else {
			ok = s.word()
		}
	}
	return false
}

func (c *cursor) open(side Side) bool {
	text, err := side.Module.Loader.Text(side.Function.Extent)
	*c = cursor{text: text, labels: make(map[string]int, len(side.Function.Labels))}
	for i, label := range side.Function.Labels {
		if side.unit.Lookup(label.Name) != nil {
			return false
		}
		c.labels[label.Name] = i + 1
	}
	return err == nil
}

// word steps over a label, a comment or a string.
func (s *shortcut) word() bool {
	a, oldLabel := s.old.word()
	b, newLabel := s.new.word()
	return oldLabel == newLabel && (oldLabel > 0 || a == b)
}

func (c *cursor) word() (text string, label int) {
	start := c.at
	length, isWord := nextWord(c.text[start:])
	if c.at += length; !isWord {
		return "", 0
	}
	if text = c.text[start:c.at]; start > 0 && isNamePart(c.text[start-1]) {
		return text, 0 // the tail of a longer name
	}
	return text, c.labels[text]
}

func (s *shortcut) register() bool {
	stem, x := s.old.register()
	newStem, y := s.new.register()
	if stem != newStem || (x < 0) != (y < 0) {
		return false
	}
	if x < 0 && !strings.HasPrefix(s.old.text[s.old.at:], "<") {
		return true
	}
	i := slices.IndexFunc(s.ranges, func(r registerRange) bool { return r.stem == stem })
	if i < 0 {
		return s.newStem(stem, x, y)
	}
	r := &s.ranges[i]
	if x < 0 || x >= r.oldCount || y >= r.newCount {
		// A second range of one stem would take scopes to understand.
		return x >= 0 && x == y && r.oldCount+r.newCount == 0
	}
	forward, backward := &s.partners[r.start+x], &s.partners[r.start+r.oldCount+y]
	if *forward == 0 && *backward == 0 {
		*forward, *backward = int32(y+1), int32(x+1)
	}
	return *forward == int32(y+1)
}

func (s *shortcut) newStem(stem string, x, y int) bool {
	r := registerRange{stem: stem, start: len(s.partners)}
	if x < 0 {
		r.oldCount, r.newCount = s.old.count(), s.new.count()
		if min(r.oldCount, r.newCount) < 0 || r.start+r.oldCount+r.newCount > len(s.old.text) {
			return false
		}
		s.partners = append(s.partners, make([]int32, r.oldCount+r.newCount)...)
	}
	s.ranges = append(s.ranges, r)
	return x == y && len(s.ranges) <= maxStems
}

// register reads a name that starts with "%". Its number is -1 if it has none.
func (c *cursor) register() (stem string, number int) {
	start := c.at
	for c.at++; c.at < len(c.text) && isNamePart(c.text[c.at]) && c.text[c.at]-'0' > 9; {
		c.at++
	}
	end := c.at
	number = c.number()
	for ; c.at < len(c.text) && isNamePart(c.text[c.at]); c.at++ {
		end, number = c.at+1, -1
	}
	return c.text[start:end], number
}

// number reads up to nine digits, and returns -1 if there are none.
func (c *cursor) number() int {
	number := -1
	for end := min(c.at+9, len(c.text)); c.at < end && c.text[c.at]-'0' <= 9; c.at++ {
		number = max(number, 0)*10 + int(c.text[c.at]-'0')
	}
	return number
}

// count reads the "<N" of a line that declares registers, or returns -1.
func (c *cursor) count() int {
	line := strings.TrimSpace(c.text[strings.LastIndexByte(c.text[:c.at], '\n')+1 : c.at])
	if !strings.HasPrefix(line, ".reg") || strings.Contains(line, ";") || !strings.HasPrefix(c.text[c.at:], "<") || strings.HasPrefix(c.text[c.at:], "<0") {
		return -1
	}
	c.at++
	return c.number()
}
