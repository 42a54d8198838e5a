package scope

import "slices"

// blocks holds the declarations that are in scope at one point of a body.
//
// Nearly every name in compiled code is a register of a range, so that path
// hashes no string: its stem is compared as a word, and its number indexes a slice.
type blocks struct {
	marks    []mark
	bindings []binding        // a stack; the first is a placeholder, so that 0 means none
	named    map[string]int32 // the innermost binding of each name outside ranges
	stems    []stem
	stemOf   map[string]int32
	recent   [64]shortStem // in front of stemOf

	// The symbols of the used members of ranges, each plus one. They lie in
	// dense while that stays in proportion to the body.
	dense      []ID
	denseLimit int
	sparse     map[member]ID
	ranges     []Symbol // what the members of each range have in common
}

// shortStem is a stem whose text fits in a word.
type shortStem struct {
	packed uint64
	index  int32
}

// mark is the state at a block's opening brace.
type mark struct {
	bindings, refs int32
	symbols        ID
}

// stem holds the innermost bindings of the names that differ only in their number.
type stem struct {
	text             string
	ranged, numbered int32
}

type binding struct {
	name     string
	line     int
	stem     int32 // -1 for a name without a number
	previous int32 // the stem's binding of the same sort before this one
	isRange  bool

	symbol ID
	hides  int32 // the binding of the same name before this one
	lowest int64 // of the stem's numbered names in this block so far

	count   int64
	ordinal int32 // in ranges
	members int   // where they start in dense, or -1
}

type member struct {
	ordinal int32
	number  int64
}

const noClash = -1

func (b *blocks) reset(textSize int) {
	b.marks = append(b.marks[:0], mark{bindings: 1})
	b.bindings = append(b.bindings[:0], binding{})
	b.stems, b.dense, b.ranges = b.stems[:0], b.dense[:0], b.ranges[:0]
	b.named, b.stemOf, b.sparse = emptied(b.named), emptied(b.stemOf), emptied(b.sparse)
	b.denseLimit = textSize
	clear(b.recent[:])
}

func (b *blocks) open(refs, symbols int) {
	b.marks = append(b.marks, mark{int32(len(b.bindings)), int32(refs), ID(symbols)})
}

func (b *blocks) close() {
	start := b.start()
	for _, gone := range slices.Backward(b.bindings[start:]) {
		if gone.isRange {
			b.stems[gone.stem].ranged = gone.previous
			continue
		}
		b.named[gone.name] = gone.hides
		if gone.stem >= 0 {
			b.stems[gone.stem].numbered = gone.previous
		}
	}
	b.bindings, b.marks = b.bindings[:start], b.marks[:len(b.marks)-1]
}

func (b *blocks) nested() bool { return len(b.marks) > 1 }

// top returns the mark of the innermost block.
func (b *blocks) top() mark { return b.marks[len(b.marks)-1] }

// start returns the first binding of the innermost block.
func (b *blocks) start() int32 { return b.top().bindings }

func (b *blocks) innermost() []binding { return b.bindings[b.start():] }

// findStem returns the index of a stem, or -1.
func (b *blocks) findStem(text string) int32 {
	var packed uint64
	if len(text) <= 8 {
		for i := range len(text) {
			packed = packed<<8 | uint64(text[i])
		}
	}
	recent := &b.recent[packed*0x9E3779B97F4A7C15>>58]
	if recent.packed == packed && packed != 0 {
		return recent.index
	}
	index, ok := b.stemOf[text]
	if !ok {
		return -1
	}
	recent.packed, recent.index = packed, index
	return index
}

func (b *blocks) makeStem(text string) int32 {
	index := b.findStem(text)
	if index < 0 {
		index = int32(len(b.stems))
		b.stems = append(b.stems, stem{text: text})
		b.stemOf[text] = index
	}
	return index
}

// bind declares one name. It returns the line on which the innermost block
// declared it before, or noClash.
func (b *blocks) bind(name string, line int, id ID) (clash int) {
	clash = noClash
	entry := binding{name: name, line: line, stem: -1, symbol: id, hides: b.named[name]}
	if entry.hides >= b.start() {
		clash = b.bindings[entry.hides].line
	}
	index := int32(len(b.bindings))
	if text, number := split(name); number != unnumbered {
		entry.stem, entry.lowest = b.makeStem(text), number
		s := &b.stems[entry.stem]
		if s.ranged >= b.start() && number < b.bindings[s.ranged].count {
			clash = b.bindings[s.ranged].line
		}
		if s.numbered >= b.start() {
			entry.lowest = min(number, b.bindings[s.numbered].lowest)
		}
		entry.previous, s.numbered = s.numbered, index
	}
	b.named[name] = index
	b.bindings = append(b.bindings, entry)
	return clash
}

// bindRange is bind for name<N>.
func (b *blocks) bindRange(common Symbol) (clash int) {
	clash = noClash
	count := common.Variable.Range
	entry := binding{line: common.Line, isRange: true, count: count, ordinal: int32(len(b.ranges)), members: -1}
	entry.stem = b.makeStem(common.Name)
	s := &b.stems[entry.stem]
	entry.previous = s.ranged
	if s.numbered >= b.start() && b.bindings[s.numbered].lowest < count {
		clash = b.bindings[s.numbered].line
	}
	if s.ranged >= b.start() {
		// The wider of the two stays, so that no search has to pass over repeats.
		earlier := &b.bindings[s.ranged]
		if clash = earlier.line; earlier.count >= count {
			return clash
		}
		entry.previous = earlier.previous
	}
	if count >= 0 && count <= int64(b.denseLimit-len(b.dense)) {
		entry.members = len(b.dense)
		b.dense = append(b.dense, make([]ID, count)...)
	}
	s.ranged = int32(len(b.bindings))
	b.bindings, b.ranges = append(b.bindings, entry), append(b.ranges, common)
	return clash
}

// find returns the symbol of a name, or None. A member of a range joins symbols
// on its first use.
func (b *blocks) find(name string, symbols *[]Symbol) ID {
	var ranged, single int32
	text, number := split(name)
	if number == unnumbered {
		single = b.named[name]
	} else if index := b.findStem(text); index >= 0 {
		s := &b.stems[index]
		for ranged = s.ranged; ranged != 0 && number >= b.bindings[ranged].count; {
			ranged = b.bindings[ranged].previous
		}
		if s.numbered > ranged {
			single = b.named[name]
		}
	}
	switch {
	case single > ranged:
		return b.bindings[single].symbol
	case ranged == 0:
		return None
	}
	r := &b.bindings[ranged]
	if r.members >= 0 {
		slot := &b.dense[r.members+int(number)]
		if *slot == 0 {
			*slot = b.addMember(r, name, symbols)
		}
		return *slot - 1
	}
	key := member{r.ordinal, number}
	if b.sparse[key] == 0 {
		b.sparse[key] = b.addMember(r, name, symbols)
	}
	return b.sparse[key] - 1
}

func (b *blocks) addMember(r *binding, name string, symbols *[]Symbol) ID {
	*symbols = append(*symbols, b.ranges[r.ordinal])
	(*symbols)[len(*symbols)-1].Name = name
	return ID(len(*symbols))
}
