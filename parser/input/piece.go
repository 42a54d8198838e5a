package input

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"ptxview/internal/cubin"
	"ptxview/model"
	"ptxview/parser/input/internal/container"
	"ptxview/parser/input/internal/ptxtext"
)

// A piece is one entry of a binary, or the error in its place.
type piece struct {
	container.Entry
	surveyed bool // its machine code is asked about
	// wanted is [Options.Wanted], or nil.
	wanted func(target string) bool
	err    error

	// The rest is what unpacking finds.
	modules []module // exactly one for a PTX entry, even with an error
	code    MachineCode
	damage  error // why a cubin that stands alone cannot be searched
}

// A module is PTX from a binary.
type module struct {
	text    []byte
	target  string
	build   *model.Build
	digest  ptxtext.Digest // only of one that may repeat another
	linked  bool           // it may be the copy of one in another object
	section string         // of the cubin that it is in, if any
}

// opened reports whether the piece's bytes are looked at.
func (p piece) opened() bool {
	if p.err != nil || p.Size > maxModule {
		return false
	}
	return p.Kind == container.PTX || p.Kind == container.Strings || p.MayHoldPTX() || p.Kind == container.SASS && p.surveyed
}

func (p piece) weight() int64 {
	if !p.opened() {
		return 0
	}
	return int64(p.Size)
}

// unpack runs on any goroutine.
func (p piece) unpack(data io.ReaderAt) piece {
	// The header says only what fatbinary was told, so the module's own .target decides.
	if p.opened() && p.Kind == container.PTX && p.wanted != nil && !p.wanted(p.Target) {
		if target := ptxtext.Target(container.Head(data, p.Entry)); target != "" && !p.wanted(target) {
			p.modules = []module{{target: target}}
			return p
		}
	}
	var text []byte
	if p.opened() && p.Kind != container.SASS {
		text, p.err = container.Text(data, p.Entry)
	}
	switch p.Kind {
	case container.PTX:
		target := cmp.Or(ptxtext.Target(text), p.Target)
		p.modules = []module{{text: text, target: target, build: &model.Build{Options: strings.Fields(p.Options)}}}
	case container.Strings:
		for _, text := range ptxtext.Modules(text) {
			p.modules = append(p.modules, copyOf(text))
		}
	default:
		p.unpackCode(data)
	}
	return p
}

func copyOf(text []byte) module {
	return module{text: text, target: ptxtext.Target(text), digest: ptxtext.DigestOf(text)}
}

var errCubin = errors.New("it is a cubin whose sections are damaged, cut off or too large")

func (p *piece) unpackCode(data io.ReaderAt) {
	var opened *cubin.File
	if p.opened() {
		opened = openCubin(data, p.Entry)
	}
	sound := opened != nil
	if sound && p.MayHoldPTX() {
		p.modules, sound = modulesIn(opened)
	}
	if !sound && p.Kind == container.SASS && p.Group == 0 {
		p.damage = errCubin
	}
	if p.surveyed {
		p.code.describe(data, p.Entry, opened)
	}
}

func openCubin(data io.ReaderAt, entry container.Entry) *cubin.File {
	content, err := container.Open(data, entry)
	if err != nil {
		return nil
	}
	opened, err := cubin.Open(content)
	if err != nil {
		return nil
	}
	return &opened
}

func modulesIn(opened *cubin.File) (modules []module, sound bool) {
	kept, err := opened.PTX()
	if len(kept) == 0 {
		return nil, err == nil
	}
	options, recorded := opened.Options()
	for _, one := range kept {
		m := copyOf(one.Text)
		m.linked, m.section = one.Relocatable(), one.Section
		switch gpu := cubin.Target(&opened.Header); {
		case recorded && !model.MatchesArch(m.target, gpu):
			m.build = &model.Build{Options: append([]string{"-arch=" + gpu}, options...)}
		case recorded:
			m.build = &model.Build{Options: options}
		case m.linked:
			m.build = &model.Build{Options: []string{"--compile-only"}}
		}
		modules = append(modules, m)
	}
	return modules, err == nil
}
