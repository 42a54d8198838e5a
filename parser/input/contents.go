package input

import (
	"maps"
	"slices"
	"strings"

	"ptxview/parser/input/internal/container"
)

// contents is what a binary holds besides PTX.
type contents struct {
	targets map[string][]string // for each sort of code
	last    string
	cubin   bool
}

func (c *contents) add(entry container.Entry) {
	const mostListed = 32
	if entry.Group == 0 {
		c.cubin = c.cubin || entry.Kind == container.SASS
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
	case c.cubin && len(c.targets) == 0:
		return noPTX("it holds only machine code (SASS); a cubin keeps its PTX when nvcc is given -lineinfo")
	case len(c.targets) == 0:
		return noPTX("the binary holds no GPU code")
	}
	var parts []string
	for _, sort := range slices.Sorted(maps.Keys(c.targets)) {
		parts = append(parts, sort+" for "+strings.Join(c.targets[sort], ", "))
	}
	virtual := strings.Replace(c.last, "sm_", "compute_", 1)
	const advice = "nvcc keeps the PTX with -gencode arch=%s,code=%[2]s, or with -lineinfo"
	return noPTX("it holds only %s; "+advice, strings.Join(parts, " and "), virtual)
}
