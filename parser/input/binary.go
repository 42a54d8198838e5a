package input

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

// binary yields the modules in a container, which took stored bytes as it was
// given to us, and tells reach how far it has come.
func (r *reader) binary(f file, data *io.SectionReader, stored int64, reach func(offset int64)) {
	queue := r.startUnpacking(data, reach)
	defer queue.close()
	var (
		held     = contents{targets: map[string][]string{}}
		modules  int
		damaged  bool
		expanded int64
	)
	for entry, err := range container.Entries(data, data.Size()) {
		text := &Text{Origin: f.origin(), Index: modules, Target: entry.Target, Source: entry.Source}
		text.Member, text.Embedded = entry.Member, true
		switch {
		case !r.running():
			return
		case errors.Is(err, container.ErrCubin):
			held.cubin = true
			continue
		case err != nil:
			damaged = true
			queue.fail(text.Origin, err)
			continue
		case entry.Kind != container.PTX:
			held.add(entry)
			continue
		}
		modules++
		switch {
		case !model.MatchesArch(entry.Target, r.Arch):
			if r.Skipped != nil {
				r.Skipped(entry.Target)
			}
		case entry.Size > maxModule:
			queue.fail(text.Origin, text.errorf("it claims %d bytes, past the limit of %d MiB for a module", entry.Size, maxModule>>20))
		case isBomb(stored, expanded+int64(entry.Size)):
			queue.fail(text.Origin, text.errorf("the binary expands past the limit of %d MiB and %d times its size", freeExpansion>>20, maxRatio))
			queue.drain()
			return
		default:
			expanded += int64(entry.Size)
			queue.add(text, entry)
		}
	}
	queue.drain()
	if modules == 0 && !damaged {
		r.fail(f.origin(), held.explain())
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
