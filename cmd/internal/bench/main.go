//go:build unix

// Bench times ptxview beside the tools that people use for the same work, and
// prints a Markdown table. docs/contributing/benchmark.md has the method.
//
//	go run ./cmd/internal/bench [-only REGEXP] FILE.ptx [LIBRARY.so]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
)

// A trial adds one or more rows to the table.
type trial struct {
	name string
	run  func(*bench) error
}

// Commands come first: terminals and indexes swell this process, and a child's peak
// memory is never reported as less than its parent's.
var trials = []trial{
	{"summary", (*bench).summary},
	{"grep", (*bench).grep},
	{"stats", (*bench).stats},
	{"warps", (*bench).warps},
	{"warps-rate", (*bench).warpsRate},
	{"check", (*bench).check},
	{"cores", (*bench).cores},
	{"extract", (*bench).extract},
	{"export", (*bench).export},
	{"hot", (*bench).hot},
	{"launches", (*bench).manyLaunches},
	{"diff-renumbered", (*bench).diffRenumbered},
	{"diff-unrelated", (*bench).diffUnrelated},
	{"growth", (*bench).growth},
	{"pipe", (*bench).longPipe},
	{"first-frame", (*bench).firstFrame},
	{"library", (*bench).firstKernels},
	{"keys-loading", (*bench).keysWhileLoading},
	{"keys-longest", (*bench).keysInLongestFunction},
	{"keys-overlays", (*bench).keysWithOverlays},
	{"marks", (*bench).marks},
	{"sort", (*bench).sortTable},
	{"search", (*bench).search},
	{"search-text", (*bench).searchText},
	{"liveness", (*bench).liveness},
	{"liveness-rank", (*bench).livenessRank},
}

// bench is what the trials share.
type bench struct {
	ptxview string // the binary
	scratch string // a folder
	dump    dump
	library string // may be empty
	table   io.Writer
}

func main() {
	only := flag.String("only", "", "run only the trials whose name matches `REGEXP`")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/internal/bench [-only REGEXP] FILE.ptx [LIBRARY.so]")
		flag.PrintDefaults()
		fmt.Fprint(os.Stderr, "The trials:")
		for _, t := range trials {
			fmt.Fprint(os.Stderr, " ", t.name)
		}
		fmt.Fprintln(os.Stderr)
	}
	if flag.Parse(); flag.NArg() < 1 || flag.NArg() > 2 {
		flag.Usage()
		os.Exit(2)
	}
	// Feeding a pipe must not keep this process from reading the terminal.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	if err := run(os.Stdout, *only, flag.Arg(0), flag.Arg(1)); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(table io.Writer, only, path, library string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	b := &bench{library: library, table: table}
	if b.dump, err = survey(path); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if b.scratch, err = os.MkdirTemp("", "ptxview-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch) //nolint:errcheck // the table is what matters
	b.ptxview = filepath.Join(b.scratch, "ptxview")
	build := exec.Command("go", "build", "-o", b.ptxview, "ptxview/cmd/ptxview")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as it is released
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}

	b.printf("`%s`, %s, on %d cores with %s for %s/%s:\n\n", filepath.Base(path), megabytes(b.dump.size), runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	b.printf("| Work | ptxview | Peak memory | Compared with | Ratio | Target | Met |\n| --- | --- | --- | --- | --- | --- | --- |\n")
	var failures []error
	for _, t := range trials {
		if !wanted.MatchString(t.name) {
			continue
		}
		if err := t.run(b); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", t.name, err))
		}
	}
	return errors.Join(failures...)
}
