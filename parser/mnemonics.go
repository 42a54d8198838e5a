package parser

import (
	"ptxview/model"
	"ptxview/model/isa"
)

// mnemonicTable finds and counts mnemonics without the locks of [isa.Lookup].
// It is met once for every instruction of an input.
type mnemonicTable struct {
	recent  [1 << recentBits]*mnemonicEntry // a direct-mapped cache in front of entries
	entries map[string]*mnemonicEntry
	counted []*mnemonicEntry // those of the current function, in order of appearance
}

const (
	recentBits   = 10
	maxMnemonics = 1 << 14
)

type mnemonicEntry struct {
	text  string
	op    *isa.Mnemonic
	count int
}

func newMnemonicTable() *mnemonicTable {
	return &mnemonicTable{entries: map[string]*mnemonicEntry{}}
}

// known returns the entry of a text that find has met, which is therefore a
// well-formed mnemonic, or nil.
func (t *mnemonicTable) known(text string) *mnemonicEntry {
	slot := &t.recent[sample(text)*0x9E3779B97F4A7C15>>(64-recentBits)]
	if *slot == nil || (*slot).text != text {
		entry := t.entries[text]
		if entry == nil {
			return nil
		}
		*slot = entry
	}
	return *slot
}

func (t *mnemonicTable) find(text string) *mnemonicEntry {
	entry := t.known(text)
	if entry == nil {
		op := isa.Lookup(text)
		entry = &mnemonicEntry{text: op.Text, op: op}
		t.entries[entry.text] = entry
	}
	return entry
}

// sample mixes the bytes that most often tell two mnemonics apart.
func sample(text string) uint64 {
	n := len(text)
	if n < 7 {
		return uint64(text[0]) | uint64(text[n-1])<<8 | uint64(text[n/2])<<16
	}
	head, tail := text[:7], text[n-7:]
	return (uint64(head[0]) | uint64(head[1])<<8 | uint64(head[2])<<16 | uint64(head[3])<<24 | uint64(head[5])<<32 | uint64(head[6])<<40) ^
		(uint64(tail[1])|uint64(tail[2])<<8|uint64(tail[4])<<16|uint64(tail[5])<<24|uint64(tail[6])<<32)*31<<20 + uint64(n)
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
	if len(t.entries) > maxMnemonics {
		*t = *newMnemonicTable()
	}
	return counts, total
}
