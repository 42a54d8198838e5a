//go:build unix

package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"ptxview/testdata/fixture/renumber"
	"ptxview/views/style"
)

func (b *bench) ours(args ...string) command { return program(append([]string{b.ptxview}, args...)...) }

const gnuGrep = "`grep -c 'ld\\.global'`"

func (b *bench) gnuGrep() probe {
	return b.probe(program("grep", "-c", `ld\.global`, b.dump.Name()).answering())
}

func (b *bench) summary() error {
	r := row{work: "`summary`", peer: gnuGrep, targets: []target{within(3.5), underMemory(100 * megabyte)}}
	return b.race(r, b.probe(b.ours("summary", b.dump.Name())), b.gnuGrep())
}

func (b *bench) grep() error {
	r := row{work: "`grep --count 'ld global'`", peer: gnuGrep, targets: []target{within(4)}}
	return b.race(r, b.probe(b.ours("grep", "--count", "ld global", b.dump.Name()).answering()), b.gnuGrep())
}

func (b *bench) stats() error {
	costs, err := medians(b.probe(b.ours("stats", b.dump.Name())))
	if err != nil {
		return err
	}
	rate := float64(b.dump.size) / megabyte / costs[0].time.Seconds()
	b.add(row{work: "`stats`", ours: costs[0], note: fmt.Sprintf(", %.0f MB/s", rate), targets: []target{
		{text: "150 MB/s", met: func(row) bool { return rate >= 150 }}, underMemory(200 * megabyte)}})
	return nil
}

// check gives ptxas the module with a stray ")" at its end, so that it stops after parsing.
func (b *bench) check() error {
	module := func(name, end string) (string, error) {
		return b.write(name, func(w io.Writer) error {
			text := io.NewSectionReader(b.dump, b.dump.largest.Offset, int64(b.dump.largest.Size))
			_, err := io.Copy(w, io.MultiReader(text, strings.NewReader(end)))
			return err
		})
	}
	whole, err := module("largest.ptx", "\n")
	if err != nil {
		return err
	}
	spoilt, err := module("spoilt.ptx", "\n)\n")
	if err != nil {
		return err
	}
	ptxas := command{args: []string{"ptxas", "-arch=" + b.dump.target, spoilt, "-o", spoilt + ".cubin"}, worst: 255}
	r := row{work: "`check`, the largest module (" + megabytes(int64(b.dump.largest.Size)) + ")", peer: "`ptxas`, parsing only", targets: []target{faster(10)}}
	return b.race(r, b.probe(b.ours("check", whole).answering()), b.probe(ptxas))
}

const noLibrary = "no library given"

func (b *bench) extract() error {
	r := row{work: "`extract`, the library", peer: "`cuobjdump -ptx`", targets: []target{faster(5),
		{"a fifth of the memory", true, func(r row) bool { return 5*r.ours.memory <= r.theirs.memory }}}}
	if b.library == "" {
		return b.skip(r.work, noLibrary)
	}
	return b.race(r, b.probe(b.ours("extract", b.library)), b.probe(program("cuobjdump", "-ptx", b.library)))
}

func (b *bench) diffRenumbered() error {
	other, err := b.write("renumbered.ptx", func(w io.Writer) error { return renumber.Copy(w, b.dump.repeated(1)(), 1) })
	if err != nil {
		return err
	}
	r := row{work: "`diff` against a renumbered copy", peer: "`diff`", targets: []target{faster(10), underMemory(500 * megabyte)}}
	// Ours must find no change.
	return b.race(r, b.probe(b.ours("diff", b.dump.Name(), other)), b.probe(program("diff", b.dump.Name(), other).answering()))
}

func (b *bench) diffUnrelated() error {
	const size = 100_000
	one, err := b.kernel("one.ptx", size, arithmetic(1))
	if err != nil {
		return err
	}
	other, err := b.kernel("other.ptx", size, arithmetic(2))
	if err != nil {
		return err
	}
	r := row{work: "`diff` of two unrelated functions of " + style.Count(size) + " lines", targets: []target{under(10 * time.Second)}}
	return b.race(r, b.probe(b.ours("diff", one, other).answering()))
}

func (b *bench) growth() error {
	const loops = 1_000_000
	small, err := b.kernel("small.ptx", loops/10, loop)
	if err != nil {
		return err
	}
	large, err := b.kernel("large.ptx", loops, loop)
	if err != nil {
		return err
	}
	for _, name := range []string{"stats", "check", "export"} {
		costs, err := medians(b.probe(b.ours(name, large)), b.probe(b.ours(name, small)))
		if err != nil {
			return err
		}
		b.add(row{work: "`" + name + "`, one function of 3 million lines and a million loops", ours: costs[0],
			peer: "a tenth of it, in " + megabytes(costs[1].memory), theirs: costs[1], targets: []target{linear,
				{"in memory too", true, func(r row) bool { return r.ours.memory <= 12*r.theirs.memory }}}})
	}
	return nil
}

func (b *bench) longPipe() error {
	summary := func(times int) probe { return b.probe(b.ours("summary", "-").reading(b.dump.repeated(times))) }
	r := row{work: "`summary`, ten times the dump through a pipe", peer: "once", targets: []target{linear, underMemory(300 * megabyte)}}
	if err := b.race(r, summary(10), summary(1)); err != nil {
		return err
	}
	r.work, r.targets = "The explorer, ten times the dump through a pipe", []target{linear, underMemory(500 * megabyte)}
	return b.race(r, b.loadFromPipe(10), b.loadFromPipe(1))
}
