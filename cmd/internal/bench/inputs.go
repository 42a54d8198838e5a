//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"

	"ptxview/model"
	"ptxview/parser"
)

// dump is the PTX file under test, and what the trials need to know of it.
type dump struct {
	*os.File
	size      int64
	functions int

	first, longest model.Extent // functions
	largest        model.Extent // a module
	target         string       // of that module

	typical *model.Function // the kernel that is nearest to typicalSize
}

func survey(path string) (d dump, err error) {
	if d.File, err = os.Open(path); err != nil {
		return d, err
	}
	if d.size, err = d.Seek(0, io.SeekEnd); err != nil {
		return d, err
	}
	for m, err := range parser.Modules(context.Background(), d.repeated(1)(), parser.Options{OutlineOnly: true}) {
		if err != nil {
			return d, err
		}
		if m.Extent().Size > d.largest.Size {
			d.largest, d.target = m.Extent(), m.Target()
		}
		for _, f := range m.Functions {
			if !f.Defined {
				continue
			}
			if d.functions++; d.functions == 1 {
				d.first = f.Extent
			}
			if lines(f.Extent) > lines(d.longest) {
				d.longest = f.Extent
			}
			if isMoreTypical(f, d.typical) {
				d.typical = f
			}
		}
	}
	if d.functions == 0 {
		return d, errors.New("no function has a body")
	}
	return d, nil
}

func lines(e model.Extent) int { return e.EndLine - e.Line + 1 }

// repeated gives the dump several times over, which a command gets through a pipe.
func (d dump) repeated(times int) func() io.Reader {
	return func() io.Reader {
		copies := make([]io.Reader, times)
		for i := range copies {
			copies[i] = io.NewSectionReader(d.File, 0, d.size)
		}
		return io.MultiReader(copies...)
	}
}

// write makes a scratch file, and returns its path.
func (b *bench) write(name string, fill func(io.Writer) error) (string, error) {
	file, err := os.Create(filepath.Join(b.scratch, name))
	if err != nil {
		return "", err
	}
	w := bufio.NewWriter(file)
	return file.Name(), errors.Join(fill(w), w.Flush(), file.Close())
}

// kernel writes a module with one kernel, whose body is so many steps.
func (b *bench) kernel(name string, steps int, step func(i int) string) (string, error) {
	return b.write(name, func(w io.Writer) error {
		// The writer keeps its first error for the last write.
		_, _ = io.WriteString(w, ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k()\n{\n.reg .pred %p<2>;\n.reg .b32 %r<1000>;\n")
		for i := range steps {
			_, _ = io.WriteString(w, step(i))
		}
		_, err := io.WriteString(w, "ret;\n}\n")
		return err
	})
}

func loop(i int) string {
	return fmt.Sprintf("$L__BB0_%d:\nadd.s32 %%r1, %%r1, 1;\n@%%p1 bra $L__BB0_%[1]d;\n", i)
}

func arithmetic(seed uint64) func(int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	mnemonics := []string{"add.s32", "sub.s32", "mul.lo.s32", "min.s32", "max.u32", "and.b32", "or.b32", "xor.b32", "shl.b32"}
	return func(int) string {
		return fmt.Sprintf("%s %%r%d, %%r%d, %%r%d;\n", mnemonics[random.IntN(len(mnemonics))], random.IntN(1000), random.IntN(1000), random.IntN(1000))
	}
}
