//go:build unix

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"time"
)

// cost is the wall-clock time and the peak resident memory of some work.
type cost struct {
	time   time.Duration
	memory int64
}

// A probe does some work once.
type probe func() (cost, error)

// medians runs the probes in turn, so that each meets the same machine, and returns
// the median time and the highest memory of each. Slow probes get fewer rounds. A
// program that is not installed costs zero.
func medians(probes ...probe) ([]cost, error) {
	const (
		mostRounds = 15
		enough     = 5 * time.Second
	)
	samples := make([][]cost, len(probes))
	for i, spent := 0, make([]time.Duration, len(probes)); i < mostRounds*len(probes); i++ {
		p := i % len(probes)
		if spent[p] >= enough {
			continue
		}
		sample, err := probes[p]()
		if err != nil && !errors.Is(err, exec.ErrNotFound) {
			return nil, err
		}
		samples[p], spent[p] = append(samples[p], sample), spent[p]+sample.time
	}
	costs := make([]cost, len(probes))
	for p, list := range samples {
		costs[p].time = percentile(list, 50)
		for _, sample := range list {
			costs[p].memory = max(costs[p].memory, sample.memory)
		}
	}
	return costs, nil
}

func percentile(samples []cost, percent int) time.Duration {
	slices.SortFunc(samples, func(a, b cost) int { return cmp.Compare(a.time, b.time) })
	return samples[len(samples)*percent/100].time
}

// race adds a row with the cost of ours, and of theirs if there is one.
func (b *bench) race(r row, ours probe, theirs ...probe) error {
	costs, err := medians(append([]probe{ours}, theirs...)...)
	if err != nil {
		return err
	}
	if r.ours = costs[0]; len(theirs) > 0 {
		r.theirs = costs[1]
	}
	b.add(r)
	return nil
}

// command is a program's run, which fails with any exit code above worst.
type command struct {
	args  []string
	stdin func() io.Reader
	worst int
}

func program(args ...string) command { return command{args: args} }

// answering lets the exit code say no, as grep's and diff's do.
func (c command) answering() command {
	c.worst = 1
	return c
}

func (c command) reading(stdin func() io.Reader) command {
	c.stdin = stdin
	return c
}

// probe sends the output to a file: grep stops at its first match for /dev/null.
func (b *bench) probe(c command) probe {
	return func() (cost, error) {
		path := filepath.Join(b.scratch, "output")
		output, err := os.Create(path)
		if err != nil {
			return cost{}, err
		}
		defer os.Remove(path) //nolint:errcheck // the folder goes at the end
		defer output.Close()  //nolint:errcheck // nobody reads it
		var messages bytes.Buffer
		cmd := exec.Command(c.args[0], c.args[1:]...)
		cmd.Stdout, cmd.Stderr = output, &messages
		if c.stdin != nil {
			cmd.Stdin = c.stdin()
		}
		shrink()
		start := time.Now()
		err = cmd.Run()
		elapsed := time.Since(start)
		if code := cmd.ProcessState.ExitCode(); code < 0 || code > c.worst {
			return cost{}, fmt.Errorf("%s: %w\n%.1000s", cmd, err, messages.Bytes())
		}
		return cost{elapsed, peakMemory(cmd.ProcessState)}, nil
	}
}

// shrink lowers this process's peak memory to what it needs now, since Linux starts
// a child's peak from its parent's.
func shrink() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

func peakMemory(state *os.ProcessState) int64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return int64(usage.Maxrss) //nolint:unconvert // not on every platform
	}
	return int64(usage.Maxrss) << 10 //nolint:unconvert // not on every platform
}
