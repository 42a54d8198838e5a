package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"ptxview/internal/ordered"
	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

// unpackedAhead is the memory for modules that wait to be read.
const unpackedAhead = 32 << 20

// packed is a module in a binary, or the error in its place.
type packed struct {
	text    *Text
	entry   container.Entry
	skipped bool // it is for another target
	content []byte
	err     error
}

// binary yields the modules in a container, which took stored bytes as it was
// given to us, and tells reach how far it has come. It decompresses on all cores.
func (r *reader) binary(f file, data *io.SectionReader, stored int64, reach func(offset int64)) {
	pool := ordered.Pool[packed, packed]{
		Work:         func(p packed) packed { return unpack(data, p) },
		AheadPerCore: 8,
		Weight:       packed.weight,
		Budget:       unpackedAhead,
	}
	for p := range pool.Map(r.ctx, packedIn(f.origin(), data, stored, r.Arch)) {
		switch {
		case p.err != nil:
			r.fail(p.text.Origin, p.err)
		case !p.skipped:
			r.emit(p.text, bytes.NewReader(p.content), func() {})
		case r.Skipped != nil:
			r.Skipped(p.entry.Target)
		}
		if !r.running() {
			return
		}
		reach(p.entry.Offset + int64(p.entry.Stored))
	}
}

func (p packed) weight() int64 {
	if p.skipped || p.err != nil {
		return 0
	}
	return int64(p.entry.Size)
}

func unpack(data io.ReaderAt, p packed) packed {
	if p.skipped || p.err != nil {
		return p
	}
	var err error
	p.content, err = container.Text(data, p.entry)
	if err != nil {
		p.err = p.text.errorf("%w", withoutPath(err))
	}
	return p
}

// packedIn lists the modules of a container, within the limits on expansion.
func packedIn(origin model.Origin, data *io.SectionReader, stored int64, arch string) iter.Seq[packed] {
	return func(yield func(packed) bool) {
		var (
			held     = contents{targets: map[string][]string{}}
			modules  int
			damaged  bool
			expanded int64
		)
		for entry, err := range container.Entries(data, data.Size()) {
			text := &Text{Origin: origin, Index: modules, Target: entry.Target, Source: entry.Source}
			text.Member = entry.Member
			text.Embedded = true
			p := packed{text: text, entry: entry, err: err}
			switch {
			case errors.Is(err, container.ErrCubin):
				held.cubin = true
				continue
			case err != nil:
				damaged = true
			case entry.Kind != container.PTX:
				held.add(entry)
				continue
			case !model.MatchesArch(entry.Target, arch):
				p.skipped = true
			case entry.Size > maxModule:
				p.err = text.errorf("it claims %d bytes, past the limit of %d MiB for a module", entry.Size, maxModule>>20)
			case isBomb(stored, expanded+int64(entry.Size)):
				p.err = text.errorf("the binary expands past the limit of %d MiB and %d times its size", freeExpansion>>20, maxRatio)
				yield(p)
				return
			}
			if err == nil {
				modules++
			}
			expanded += p.weight()
			if !yield(p) {
				return
			}
		}
		if modules == 0 && !damaged {
			yield(packed{text: &Text{Origin: origin}, err: held.explain()})
		}
	}
}

func (t *Text) errorf(format string, args ...any) error {
	return fmt.Errorf("module %d (%s): %w", t.Index, t.Target, fmt.Errorf(format, args...))
}

// contents is what a binary holds besides PTX.
type contents struct {
	targets map[string][]string // for each sort of code
	last    string
	cubin   bool
}

func (c *contents) add(entry container.Entry) {
	const mostListed = 32
	sort := "another kind of code"
	switch entry.Kind {
	case container.SASS:
		sort = "machine code (SASS)"
	case container.LTO:
		sort = "LTO IR"
	}
	if listed := c.targets[sort]; len(listed) < mostListed && !slices.Contains(listed, entry.Target) {
		c.targets[sort], c.last = append(listed, entry.Target), entry.Target
	}
}

func (c *contents) explain() error {
	switch {
	case c.cubin:
		return noPTX("%v", container.ErrCubin)
	case len(c.targets) == 0:
		return noPTX("the binary holds no GPU code")
	}
	var parts []string
	for _, sort := range slices.Sorted(maps.Keys(c.targets)) {
		parts = append(parts, sort+" for "+strings.Join(c.targets[sort], ", "))
	}
	virtual := strings.Replace(c.last, "sm_", "compute_", 1)
	return noPTX("it holds only %s; nvcc keeps the PTX with -gencode arch=%s,code=%[2]s", strings.Join(parts, " and "), virtual)
}
