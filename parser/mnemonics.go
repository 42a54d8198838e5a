package parser

import (
	"encoding/binary"

	"ptxview/model"
	"ptxview/model/isa"
)

// mnemonicTable finds and counts mnemonics without the locks of [isa.Lookup].
// It is met once for every instruction of an input.
type mnemonicTable struct {
	recent  [1 << recentBits]recentMnemonic // a direct-mapped cache in front of entries
	entries map[string]*mnemonicEntry
	counted []*mnemonicEntry // those of the current function, in order of appearance
}

const (
	recentBits    = 11
	keptMnemonics = 1 << 14
	// keyBytes is the room for a mnemonic and the blank after it in the cache.
	keyBytes = 24
)

type recentMnemonic struct {
	a, b, c uint64 // the text, padded with zeros
	entry   *mnemonicEntry
}

type mnemonicEntry struct {
	op    *isa.Mnemonic
	size  int // of its text
	count int
}

func newMnemonicTable() *mnemonicTable {
	return &mnemonicTable{entries: map[string]*mnemonicEntry{}}
}

// leading returns the entry for the text before the first blank, or nil unless
// find has met that text, which is therefore a well-formed mnemonic. It needs
// keyBytes of text, and reads them as three words, since a loop over the bytes
// would cost a mispredicted branch for each instruction.
func (t *mnemonicTable) leading(text string) *mnemonicEntry {
	head := []byte(text[:keyBytes])
	a, more := untilBlank(binary.LittleEndian.Uint64(head), ^uint64(0))
	b, more := untilBlank(binary.LittleEndian.Uint64(head[8:]), more)
	c, more := untilBlank(binary.LittleEndian.Uint64(head[16:]), more)
	slot := &t.recent[(a+b*31+c*961)*0x9E3779B97F4A7C15>>(64-recentBits)]
	if (slot.a^a)|(slot.b^b)|(slot.c^c) == 0 {
		return slot.entry
	}
	end := 0
	for end < min(len(text), longestPlain) && text[end] > ' ' && text[end] != ';' {
		end++
	}
	entry := t.entries[text[:end]]
	if entry != nil && more == 0 {
		*slot = recentMnemonic{a, b, c, entry}
	}
	return entry
}

// Words with one bit set in each of their bytes.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// untilBlank clears a word's bytes from its first blank or control character on.
// more is all ones for as long as no word has held one, and then zero.
func untilBlank(word, more uint64) (kept, stillMore uint64) {
	blanks := (word - (' '+1)*lowBits) &^ word & highBits
	mask := ((blanks&-blanks)>>7 - 1) & more
	return word & mask, uint64(int64(mask) >> 63)
}

func (t *mnemonicTable) find(text string) *mnemonicEntry {
	entry := t.entries[text]
	if entry == nil {
		entry = &mnemonicEntry{op: isa.Lookup(text), size: len(text)}
		t.entries[entry.op.Text] = entry
	}
	return entry
}

func (t *mnemonicTable) count(entry *mnemonicEntry) {
	if entry.count == 0 {
		t.counted = append(t.counted, entry)
	}
	entry.count++
}

// drain returns the counts since the last drain, and their total.
func (t *mnemonicTable) drain() (counts []model.MnemonicCount, total int) {
	if len(t.counted) > 0 {
		counts = make([]model.MnemonicCount, len(t.counted))
	}
	for i, entry := range t.counted {
		counts[i] = model.MnemonicCount{Op: entry.op, Count: entry.count}
		total += entry.count
		entry.count = 0
	}
	t.counted = t.counted[:0]
	if len(t.entries) > keptMnemonics {
		*t = *newMnemonicTable()
	}
	return counts, total
}
