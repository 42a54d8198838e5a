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

// packed is one entry of a binary, or the error in its place.
type packed struct {
	text    *Text
	entry   container.Entry
	skipped bool // it is PTX for another target
	err     error

	content []byte      // of PTX
	code    MachineCode // of anything else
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
	for p := range pool.Map(r.ctx, r.packedIn(f, data, stored)) {
		switch {
		case p.err != nil:
			r.fail(p.text.Origin, p.err)
		case p.skipped:
			r.skip(p.text)
		case p.entry.Kind == container.PTX:
			r.emit(p.text, bytes.NewReader(p.content), func() {})
		case p.entry.Kind != container.Foreign:
			r.Survey(p.code)
		}
		if !r.running() {
			return
		}
		reach(p.entry.Offset + int64(p.entry.Stored))
	}
}

func (r *reader) skip(text *Text) {
	r.answered = r.answered || text.Folder != ""
	if r.Skipped != nil {
		r.Skipped(text.Origin, text.Target)
	}
}

func (p packed) weight() int64 {
	if p.skipped || p.err != nil {
		return 0
	}
	return int64(min(p.entry.Size, maxModule))
}

func unpack(data io.ReaderAt, p packed) packed {
	switch {
	case p.skipped || p.err != nil:
	case p.entry.Kind == container.PTX:
		var err error
		p.content, err = container.Text(data, p.entry)
		if err != nil {
			p.err = p.text.errorf("%w", withoutPath(err))
		}
	case p.entry.Kind == container.Foreign:
		p.err = foreignMember(data, p.text.Origin, p.entry)
	default:
		p.code = machineCodeOf(data, p.text.Origin, p.entry)
	}
	return p
}

// packedIn lists the entries of a container that are wanted, within the limits on
// expansion. It reads only the reader's options, which never change.
func (r *reader) packedIn(f file, data *io.SectionReader, stored int64) iter.Seq[packed] {
	return func(yield func(packed) bool) {
		var (
			held     = contents{targets: map[string][]string{}}
			modules  int
			damaged  bool
			expanded int64
		)
		for entry, err := range container.Entries(data, data.Size()) {
			p := packed{text: textOf(f, entry, modules), entry: entry, err: err}
			switch {
			case errors.Is(err, container.ErrWindows) && f.optional:
				p.err = notRead(f.origin(), err)
			case err != nil:
				damaged = true
			case entry.Kind != container.PTX:
				held.add(entry)
				if !r.looksInto(entry) {
					continue
				}
			case r.Wanted != nil && !r.Wanted(entry.Target):
				p.skipped = true
			case entry.Size > maxModule:
				p.err = p.text.errorf("it claims %d bytes, past the limit of %d MiB for a module", entry.Size, maxModule>>20)
			}
			if entry.Kind == container.PTX {
				modules++
			}
			expanded += p.weight()
			if isBomb(stored, expanded) {
				p.err = p.text.errorf("the binary expands past the limit of %d MiB and %d times its size", freeExpansion>>20, maxRatio)
				yield(p)
				return
			}
			if !yield(p) {
				return
			}
		}
		if modules == 0 && !damaged && !f.optional {
			yield(packed{text: &Text{Origin: f.origin()}, err: held.explain()})
		}
	}
}

func (r *reader) looksInto(entry container.Entry) bool {
	if entry.Kind == container.Foreign {
		return r.Thorough
	}
	return r.Surveys != nil && r.Surveys()
}

func textOf(f file, entry container.Entry, index int) *Text {
	text := &Text{Origin: f.origin(), Index: index, Target: entry.Target, Source: entry.Source, Group: entry.Group}
	text.Member = entry.Member
	text.Embedded = true
	text.Build = &model.Build{Options: strings.Fields(entry.Options)}
	return text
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
	if entry.Group == 0 {
		c.cubin = c.cubin || entry.Kind == container.SASS && entry.Member == ""
		return
	}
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
		return noPTX("it is a cubin, which holds only machine code (SASS); nvcc -ptx writes the PTX")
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
