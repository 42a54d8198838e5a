package main

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ptxview/testdata/fixture"
	"ptxview/testdata/fixture/madeup"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ptxview": main, "ptxview-counting": mainCounting})
}

// In a script, $SAMPLES is the project's testdata folder, and "exits CODE
// COMMAND..." runs a command that must end with that exit code. "reports" writes
// those of package madeup.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLES", fixture.Sample(""))
			env.Setenv("XDG_CACHE_HOME", env.WorkDir+"/.cache")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"reports": func(ts *testscript.TestScript, _ bool, _ []string) { madeup.Write(t, ts.Getenv("WORK")) },
		},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE COMMAND...")
	}
	code := 0
	if err, exit := ts.Exec(args[1], args[2:]...), new(exec.ExitError); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
