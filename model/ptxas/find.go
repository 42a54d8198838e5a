// Package ptxas runs NVIDIA's assembler, the only thing that knows a kernel's
// registers, spills and machine code.
//
// No shell is involved, and a call leaves no process or file behind, whether it
// finishes or its context ends.
package ptxas

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"ptxview/internal/cudatool"
	"ptxview/internal/lazy"
	"ptxview/model/isa"
)

// Options say which ptxas to run, and how.
type Options struct {
	// Path names ptxas or its folder. When empty, it is looked for on PATH, and
	// then wherever toolkits and Python packages install it.
	Path string
	// Arch, such as "sm_90", is the GPU to assemble for. When empty, it is each
	// module's own target.
	Arch string
	// Flags are passed on, one argument each, on top of those that a module records.
	Flags []string
}

// Assembler is an installed ptxas. It is safe for concurrent use.
type Assembler struct {
	Version string // "13.2.51"; empty if it did not say

	path  string
	arch  isa.Target
	flags []string

	mutex     sync.Mutex
	supported []isa.Target
}

var versionText = lazy.Regexp(`release [\d.]+, V([\d.]+)`)

// Find locates ptxas and checks that it runs. Its errors say what to do.
func Find(ctx context.Context, options Options) (*Assembler, error) {
	a := &Assembler{flags: slices.Clone(options.Flags)}
	var ok bool
	if a.arch, ok = isa.ParseTarget(options.Arch); !ok && options.Arch != "" {
		return nil, fmt.Errorf("cannot assemble for %q: a GPU is written like sm_90 or sm_90a", options.Arch)
	}
	var err error
	if a.path, err = cudatool.Locate("ptxas", options.Path); err != nil {
		return nil, err
	}
	output, err := run(ctx, a.path, []string{"--version"})
	if err != nil {
		return nil, output.explain(a.path, err)
	}
	if match := versionText().FindStringSubmatch(output.log()); match != nil {
		a.Version = match[1]
	}
	return a, nil
}

// Disassembler returns the path of nvdisasm, and prefers the one that came with this ptxas.
func (a *Assembler) Disassembler() (string, error) { return findDisassembler(a.path) }

// findDisassembler takes the path of ptxas, or "" if there is none.
func findDisassembler(assembler string) (string, error) {
	installed, err := filepath.EvalSymlinks(assembler)
	if err != nil {
		installed = assembler
	}
	if path, ok := cudatool.LookIn(filepath.Dir(installed), "nvdisasm"); ok && assembler != "" {
		return path, nil
	}
	if path, ok := cudatool.Search("nvdisasm"); ok {
		return path, nil
	}
	return "", errors.New("nvdisasm is not beside ptxas, " + cudatool.Searched + ": install it from the CUDA toolkit")
}

// name is how messages call this ptxas.
func (a *Assembler) name() string {
	if a.Version == "" {
		return "ptxas"
	}
	return "ptxas " + a.Version
}

var quotedArch = lazy.Regexp(`'(sm_\d+[a-z]?)'`)

// successor returns the oldest GPU that this ptxas knows and that runs code for a
// target which it has dropped.
func (a *Assembler) successor(ctx context.Context, target isa.Target) (isa.Target, bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.supported == nil {
		// CUDA 12 has no --list-arch. Without a list there is just no successor.
		help, _ := run(ctx, a.path, []string{"--help"})
		for _, match := range quotedArch().FindAllStringSubmatch(help.log(), -1) {
			if arch, ok := isa.ParseTarget(match[1]); ok {
				a.supported = append(a.supported, arch)
			}
		}
		slices.SortFunc(a.supported, isa.Target.Compare)
	}
	// PTX 9.0 renamed sm_101 to sm_110, and sm_82 runs only from sm_90 on.
	oldest := target.Number
	switch oldest {
	case 82:
		oldest = 90
	case 101:
		oldest = 110
	}
	for _, arch := range a.supported {
		if arch.Number >= oldest && arch.Suffix == target.Suffix && arch.Includes(target) {
			return arch, arch != target
		}
	}
	return target, false
}
