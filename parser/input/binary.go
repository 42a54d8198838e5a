package input

import (
	"bytes"
	"fmt"
	"io"
	"iter"

	"ptxview/internal/ordered"
	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

// unpackedAhead is the memory for modules that wait to be read: 16 MB for each of 2 to 8 cores.
func unpackedAhead() int64 { return int64(min(max(ordered.Cores(), 2), 8)) * 16 << 20 }

// binary yields the modules in a container. It decompresses on all cores.
func (in *intake) binary(f file, data *io.SectionReader) {
	pool := ordered.Pool[piece, piece]{
		Work:         func(p piece) piece { return p.unpack(data) },
		AheadPerCore: 8,
		Weight:       piece.weight,
		Budget:       unpackedAhead(),
	}
	var (
		held     = contents{targets: map[string][]string{}}
		listed   = newRepeats(in, f, data)
		members  []file
		before   = in.modules + in.failures
		progress int64
	)
	for p := range pool.Map(in.ctx, in.piecesOf(data)) {
		origin := f.member(p.Member).origin
		switch {
		case p.Kind == container.Foreign:
			members = append(members, f.storedMember(p.Entry, data))
		case p.Kind == container.PTX:
			in.storedModule(f, p, listed)
		case p.err != nil:
			in.fail(origin, p.err)
		default:
			held.add(p.Entry)
			in.otherCode(f, p, listed)
		}
		if !in.running() {
			return
		}
		progress += int64(p.Stored)
		if f.depth == 0 {
			in.meter.reachShare(progress, data.Size())
		}
	}
	// They wait until here, so that only one pool holds modules at a time.
	for _, member := range members {
		in.member(member)
	}
	if in.modules+in.failures == before && !f.optional {
		in.fail(f.origin, held.explain())
	}
}

// piecesOf lists the entries of a container, within the limit on expansion. It runs on
// another goroutine.
func (in *intake) piecesOf(data *io.SectionReader) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for entry, err := range container.Entries(data, data.Size()) {
			p := piece{Entry: entry, wanted: in.Wanted, err: err}
			isText := entry.Kind == container.PTX || entry.Kind == container.Strings
			p.surveyed = !isText && entry.Kind != container.Foreign && in.Surveys != nil && in.Surveys()
			if isText && entry.Size > maxModule {
				p.err = fmt.Errorf("it claims %d bytes, past the limit of %d MiB for a module", entry.Size, maxModule>>20)
			}
			if entry.Compressed() {
				in.allowance.expanded.Add(p.weight())
			}
			if in.allowance.spent() {
				yield(piece{Entry: container.Entry{Member: entry.Member}, err: errBomb})
				return
			}
			if !yield(p) {
				return
			}
		}
	}
}

// storedModule yields a fat binary's PTX entry, which has its number whatever becomes of it.
func (in *intake) storedModule(f file, p piece, listed *repeats) {
	text := f.textOf(p, p.modules[0])
	if p.err == nil {
		listed.addStored(p.Entry, text.Target)
	}
	if p.err == nil || !in.wants(text.Target) {
		in.module(text, p.modules[0].text)
		return
	}
	in.fail(text.Origin, fmt.Errorf("module %d (%s): %w", in.modules, text.Target, withoutPath(p.err)))
	in.modules++
}

// otherCode yields the PTX in a cubin or a string that has not been listed yet.
func (in *intake) otherCode(f file, p piece, listed *repeats) {
	for _, m := range p.modules {
		if listed.add(p.Member, m) {
			in.module(f.textOf(p, m), m.text)
		}
	}
	origin := f.member(p.Member).origin
	switch {
	case p.damage != nil:
		in.fail(origin, notRead(origin, p.damage))
	case p.surveyed:
		code := p.code
		code.Origin, code.File, code.Target, code.Group = origin, f.path, p.Target, p.Group
		code.Alone = p.Offset == 0
		in.Survey(code)
	}
}

func (in *intake) wants(target string) bool { return in.Wanted == nil || in.Wanted(target) }

func (in *intake) module(text *Text, content []byte) {
	if in.wants(text.Target) {
		text.size, text.content = int64(len(content)), content
		in.emit(text, bytes.NewReader(content))
		return
	}
	in.modules++
	in.answered = in.answered || text.Folder != ""
	if in.Skipped != nil {
		in.Skipped(text.Origin, text.Target)
	}
}

func (f file) textOf(p piece, m module) *Text {
	text := &Text{Origin: f.member(p.Member).origin, Target: m.target, Source: p.Source, File: f.path, Group: p.Group}
	text.Embedded = true
	text.Unpacked = true
	text.Build = m.build
	return text
}

// member returns the file's member of a name, or for "" the file itself.
func (f file) member(name string) file {
	if name == "" {
		return f
	}
	member := file{path: f.path + "/" + name, depth: f.depth + 1, optional: true}
	member.origin = model.Origin{Input: f.origin.Input, Folder: f.origin.Folder, Modified: f.origin.Modified}
	// Each archive's member stands in parentheses after it: outer.a(inner.a(x.o)).
	open := len(f.origin.Member) - max(f.depth-1, 0)
	member.origin.Member = name
	if f.depth > 0 {
		member.origin.Member = f.origin.Member[:open] + "(" + name + ")" + f.origin.Member[open:]
	}
	return member
}

// storedMember returns a member of an ar archive that is no object.
func (f file) storedMember(entry container.Entry, data io.ReaderAt) file {
	member := f.member(entry.Member)
	member.library = f.path
	member.size = int64(entry.Stored)
	member.unpack = func() (io.Reader, error) { return container.Open(data, entry) }
	return member
}
