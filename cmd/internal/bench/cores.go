//go:build unix

package main

import (
	"fmt"
	"runtime"
)

// cores times the commands that read a whole input on one core, on two, and on all if there are more.
func (b *bench) cores() error {
	if runtime.NumCPU() < 2 {
		return b.skip("The gain from a second core", "this machine has one")
	}
	for _, name := range []string{"summary", "stats", "check", "warps"} {
		on := func(cores int) probe {
			return b.probe(program("env", fmt.Sprint("GOMAXPROCS=", cores), b.ptxview, name, b.dump.Name()).answering())
		}
		r := row{work: "`" + name + "` on two cores", peer: "on one", targets: []target{faster(1.75)}}
		if name == "summary" {
			r.targets = nil
		}
		if err := b.race(r, on(2), on(1)); err != nil {
			return err
		}
		if runtime.NumCPU() == 2 {
			continue
		}
		r.work, r.targets = fmt.Sprintf("`%s` on %d cores", name, runtime.NumCPU()), nil
		if runtime.NumCPU() >= 16 {
			r.targets = []target{faster(8)}
		}
		if err := b.race(r, on(runtime.NumCPU()), on(1)); err != nil {
			return err
		}
	}
	return nil
}
