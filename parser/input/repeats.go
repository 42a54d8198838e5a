package input

import (
	"context"
	"io"
	"slices"

	"ptxview/internal/ordered"
	"ptxview/parser/input/internal/container"
	"ptxview/parser/input/internal/ptxtext"
)

// repeats finds the PTX in a binary's cubins and strings that is listed already: as
// an entry of a fat binary, from another cubin, or as the file beside a cubin.
type repeats struct {
	ctx  context.Context
	data io.ReaderAt
	// Few binaries hold PTX twice, so these are read again only when one does.
	stored  map[string][]container.Entry // by target
	sibling func() []byte

	// listed has true for what stands for all copies of it, and false for what is itself a copy.
	listed   map[ptxtext.Digest]bool
	inMember map[memberCopy]bool
}

type memberCopy struct {
	member string
	digest ptxtext.Digest
}

func newRepeats(in *intake, f file, data io.ReaderAt) *repeats {
	r := &repeats{
		ctx: in.ctx, data: data, stored: map[string][]container.Entry{},
		listed: map[ptxtext.Digest]bool{}, inMember: map[memberCopy]bool{},
	}
	if f.sibling != nil {
		r.sibling = func() []byte { return f.sibling.bytes(&in.allowance, maxModule) }
	}
	return r
}

func (r *repeats) addStored(entry container.Entry, target string) {
	const most = 1 << 16 // Past that many for a target, a copy is listed too.
	if len(r.stored[target]) < most {
		entry.Source, entry.Options = "", ""
		r.stored[target] = append(r.stored[target], entry)
	}
}

// add reports whether a copy is the first of its module. Equal cubins in two members of
// an archive both count, as two objects do.
func (r *repeats) add(member string, m module) bool {
	r.digestOriginals(m.target)
	isOriginal, isListed := r.listed[m.digest]
	if isOriginal || isListed && m.linked || r.inMember[memberCopy{member, m.digest}] {
		return false
	}
	r.listed[m.digest] = false
	r.inMember[memberCopy{member, m.digest}] = true
	return true
}

func (r *repeats) digestOriginals(target string) {
	if r.sibling != nil {
		r.listed[ptxtext.DigestOf(r.sibling())] = true
		r.sibling = nil
	}
	if len(r.stored[target]) == 0 {
		return
	}
	pool := ordered.Pool[container.Entry, ptxtext.Digest]{
		Work: func(entry container.Entry) ptxtext.Digest {
			text, _ := container.Text(r.data, entry) // It has been read before.
			return ptxtext.DigestOf(text)
		},
		AheadPerCore: 8,
		Weight:       func(entry container.Entry) int64 { return int64(entry.Size) },
		Budget:       unpackedAhead(),
	}
	for digest := range pool.Map(r.ctx, slices.Values(r.stored[target])) {
		r.listed[digest] = true
	}
	delete(r.stored, target)
}
