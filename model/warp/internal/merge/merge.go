// Package merge predicts which neighbouring accesses to shared memory ptxas joins into one.
//
// The rules are what ptxas 12 and 13 were seen to do. Accesses are joined if they are in
// one run of straight code, a constant apart, and within 16 or 8 bytes that ptxas can
// prove to be aligned. Loads may leave out one word of four, and may pass other loads.
// Stores must fill their bytes, and pass nothing.
package merge

import (
	"cmp"
	"slices"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
)

// Wide is one access that takes the place of several.
type Wide struct {
	Sites []int32 // in the order in which they run
	Bytes int
}

// access is a site with the form of its address.
type access struct {
	site    int32
	address form
	bytes   int64
	// became is the width of its machine code, 0 if it has none of its own, or unassembled.
	became int64
}

const unassembled = -1

// Predict returns the wide accesses of a function. start gives the address of a shared variable.
// widths, if it is not nil, gives the bytes that the machine code of a line moves, which then decide.
func Predict(p *program.Program, start func(*program.Symbol) int64, widths func(line int) int) (all []Wide) {
	plain := 0
	for i := range p.Sites {
		if p.Sites[i].Plain && p.Sites[i].Space == isa.Shared {
			plain++
		}
	}
	if plain < 2 && widths == nil {
		return nil
	}
	var waiting []access
	var last *program.Site
	flush := func() {
		all = append(all, join(waiting, last != nil && last.Kind == program.Stores)...)
		waiting = waiting[:0]
	}
	eachAccess(p, start, flush, func(index int32, address form) {
		site := &p.Sites[index]
		if site.Space&(isa.Shared|isa.Generic) == 0 {
			return
		}
		// A load of any kind may come between two loads.
		isRead := func(s *program.Site) bool { return s.Kind == program.Loads || s.Kind == program.Matrices }
		if last != nil && (last.Stretch != site.Stretch || isRead(last) != isRead(site)) {
			flush()
		}
		last = site
		switch {
		case site.Plain && site.Space == isa.Shared:
			one := access{index, address, int64(site.Bytes), unassembled}
			if widths != nil {
				one.became = int64(widths(site.Line))
			}
			waiting = append(waiting, one)
		case !isRead(site):
			flush()
		}
	})
	flush()
	return all
}

// join finds the wide accesses among loads, or among stores, that nothing else comes between.
func join(accesses []access, areStores bool) (all []Wide) {
	for _, bytes := range []int64{16, 8, 4} {
		var rest []access
		if !areStores {
			slices.SortStableFunc(accesses, func(a, b access) int { return a.window(bytes).compare(b.window(bytes)) })
		}
		for len(accesses) > 0 {
			n := 1
			for n < len(accesses) && accesses[n].window(bytes) == accesses[0].window(bytes) {
				n++
			}
			if group := accesses[:n]; fills(group, bytes, areStores) {
				all = append(all, newWide(group, bytes))
			} else {
				rest = append(rest, group...)
			}
			accesses = accesses[n:]
		}
		accesses = rest
	}
	return all
}

// window is the aligned bytes that an access is in.
type window struct {
	variable uint64
	index    int64
}

func (a access) window(bytes int64) window {
	return window{a.address.variable, int64(int32(a.address.constant)) &^ (bytes - 1)}
}

func (w window) compare(other window) int {
	return cmp.Or(cmp.Compare(w.variable, other.variable), cmp.Compare(w.index, other.index))
}

// fills reports whether the accesses in one window become one.
func fills(group []access, bytes int64, areStores bool) bool {
	if group[0].became != unassembled {
		// An access can be widened alone, by its neighbours in a loop that ptxas unrolls.
		return slices.ContainsFunc(group, func(a access) bool { return a.became == bytes && a.bytes < bytes })
	}
	narrowest := int64(4)
	if areStores && bytes < 16 {
		narrowest = 2
	}
	var filled uint64
	for _, a := range group {
		if a.bytes < narrowest || a.bytes >= bytes || int64(1)<<min(a.address.zeros, 8) < bytes {
			return false
		}
		filled |= (1<<a.bytes - 1) << (int64(a.address.constant) & (bytes - 1))
	}
	missing := (uint64(1)<<bytes - 1) &^ filled
	isOneWord := missing == 0xf || missing == 0xf0 || missing == 0xf00 || missing == 0xf000
	return missing == 0 || !areStores && bytes == 16 && isOneWord
}

func newWide(group []access, bytes int64) Wide {
	wide := Wide{Bytes: int(bytes)}
	for _, a := range group {
		wide.Sites = append(wide.Sites, a.site)
	}
	slices.Sort(wide.Sites)
	return wide
}
