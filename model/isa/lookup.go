package isa

import (
	"strings"
	"sync"
	"sync/atomic"
)

// Real code holds a few hundred distinct mnemonics. The bounds only stop
// generated nonsense from filling memory.
const (
	maxCached       = 1 << 14
	maxCachedLength = 256
)

var (
	cache     sync.Map // string to *Mnemonic
	cacheSize atomic.Int32
)

// Lookup decodes a mnemonic such as "ld.global.v4.f32". It never returns nil,
// keeps no reference to its argument, and is safe for concurrent use.
//
// Results are interned in a bounded cache, so equal texts nearly always give
// the same pointer. Compare Text where it must be exact.
func Lookup(mnemonic string) *Mnemonic {
	if m, ok := cache.Load(mnemonic); ok {
		return m.(*Mnemonic)
	}
	m := decode(strings.Clone(mnemonic))
	m.Semantics = m.lower()
	if len(m.Text) > maxCachedLength {
		return m
	}
	if cacheSize.Add(1) > maxCached {
		cacheSize.Store(0)
		cache.Clear()
	}
	first, _ := cache.LoadOrStore(m.Text, m)
	return first.(*Mnemonic)
}
