package input

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

const keepPTX = "nvcc keeps PTX with -gencode arch=compute_%[1]s,code=compute_%[1]s"

// binary yields the modules in a container, and tells reach how far it has come.
func (r *reader) binary(f file, data io.ReaderAt, size int64, reach func(offset int64)) {
	queue := r.startUnpacking(data, reach)
	defer queue.close()
	var (
		held     contents
		modules  int
		damaged  bool
		expanded int64
	)
	for entry, err := range container.Entries(data, size) {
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
		case isBomb(size, expanded+int64(entry.Size)):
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
	sass, lto []string // targets
	cubin     bool
}

func (c *contents) add(entry container.Entry) {
	const mostListed = 32
	targets := &c.sass
	if entry.Kind == container.LTO {
		targets = &c.lto
	}
	if len(*targets) < mostListed && !slices.Contains(*targets, entry.Target) {
		*targets = append(*targets, entry.Target)
	}
}

func (c *contents) explain() error {
	var parts []string
	if len(c.sass) > 0 {
		parts = append(parts, "machine code (SASS) for "+strings.Join(c.sass, ", "))
	}
	if len(c.lto) > 0 {
		parts = append(parts, "LTO IR for "+strings.Join(c.lto, ", "))
	}
	switch {
	case c.cubin:
		return noPTX("it is a cubin, which holds only machine code (SASS); nvcc -ptx writes the PTX")
	case len(parts) == 0:
		return noPTX("the binary holds no GPU code")
	}
	targets := slices.Concat(c.lto, c.sass)
	return noPTX("it holds only %s; %s", strings.Join(parts, " and "), fmt.Sprintf(keepPTX, strings.TrimPrefix(targets[len(targets)-1], "sm_")))
}
