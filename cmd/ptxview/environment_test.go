//go:build !windows

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

const ctrlZ = "\x1a"

func TestSuspendWithNoShellComesBack(t *testing.T) {
	u := onTerminal(t, exec.Command("ptxview", fixture.Sample("saxpy.ptx"))).sees("Outline")
	u.types(ctrlZ).sees("no shell to suspend to").types("q").ends(0)
}

func TestSuspendToAShell(t *testing.T) {
	shell := exec.Command(fixture.Tool(t, "bash"), "--norc", "-i")
	shell.Env = []string{"HISTFILE=", "SAMPLE=" + fixture.Sample("saxpy.ptx")}
	u := onTerminal(t, shell).types(`ptxview "$SAMPLE"` + enter).sees("Outline")
	u.types(ctrlZ).sees("Stopped").types("fg" + enter).sees("Outline").types("/vecadd" + enter).sees("22 instructions")
}

func TestTheEditorLeavesNothingBehind(t *testing.T) {
	folder, scratch := t.TempDir(), t.TempDir()
	editor := filepath.Join(folder, "editor")
	if err := os.WriteFile(editor, []byte("#!/bin/sh\necho \"$2\" >> opened\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("ptxview", fixture.Sample("binaries/library.so"))
	cmd.Dir, cmd.Env = folder, []string{"VISUAL=" + editor, "EDITOR=false", "TMPDIR=" + scratch}
	u := onTerminal(t, cmd).sees("Outline")
	descriptors := func() int {
		open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", cmd.Process.Pid))
		return len(open)
	}
	u.types(ctrlE + "?").sees("Keys").types("?").sees("Outline")
	before := descriptors()
	u.types(strings.Repeat(ctrlE, 4) + "?").sees("Keys")
	if after := descriptors(); after > before {
		t.Errorf("%d descriptors became %d", before, after)
	}
	// An editor with a window reads its file after its command has returned.
	opened := strings.Fields(fixture.Read(t, filepath.Join(folder, "opened")))
	if len(opened) != 5 || !strings.Contains(fixture.Read(t, opened[0]), ".version") {
		t.Errorf("the editor got %q", opened)
	}
	u.types("\x03").ends(0)
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name())
	}
}

func TestADumbTerminalGetsTheSummary(t *testing.T) {
	cmd := exec.Command("sh", "-c", `TERM=dumb exec ptxview "$0"`, fixture.Sample("saxpy.ptx"))
	u := onTerminal(t, cmd).sees("vector_add")
	if u.ends(0); bytes.Contains(u.Raw(), []byte("\x1b")) {
		t.Errorf("it wrote %q", u.Raw())
	}
}

func TestTheEnvironmentChoosesColour(t *testing.T) {
	cmd := exec.Command("ptxview", "summary", fixture.Sample("saxpy.ptx"))
	cmd.Env = []string{"CLICOLOR=0"}
	u := onTerminal(t, cmd).sees("vector_add")
	if u.ends(0); bytes.Contains(u.Raw(), []byte("\x1b")) {
		t.Errorf("with CLICOLOR=0 it wrote %q", u.Raw())
	}
	for settings, want := range map[string]bool{"CLICOLOR_FORCE=1": true, "CLICOLOR_FORCE=0": false, "CLICOLOR_FORCE=1 NO_COLOR=1": false} {
		piped := exec.Command("ptxview", "summary", fixture.Sample("saxpy.ptx"))
		piped.Env = strings.Fields(settings)
		if output, err := piped.Output(); err != nil || bytes.Contains(output, []byte("\x1b")) != want {
			t.Errorf("%s gave %q and %v", settings, output, err)
		}
	}
}

// A last line of ":0" lets the shell complete files, which it does if it is offered nothing else.
func TestTheFirstWordCompletesToAFile(t *testing.T) {
	folder := t.TempDir()
	plant(t, filepath.Join(folder, "stencil.ptx"), nil)
	for typed, want := range map[string]string{"ker": ":0\n", "st": "stencil.ptx\n:0\n"} {
		if _, output := exitOf(folder, "__complete", typed); !strings.Contains(output, want) {
			t.Errorf("%s gave %q", typed, output)
		}
	}
}
