//go:build linux

package main

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"ptxview/testdata/fixture"
)

func mixedArchive(t *testing.T) string { return fixture.Read(t, fixture.Sample("binaries/mixed.a")) }

// filesUnder lists the files in a folder and below it.
func filesUnder(t *testing.T, folder string) []string {
	t.Helper()
	var names []string
	err := filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, strings.TrimPrefix(path, folder+"/"))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestExtractKeepsHostileNamesInItsFolder(t *testing.T) {
	command := exec.Command("ptxview", "extract", "--arch", "sm_80", "-o", "a/b")
	command.Dir = t.TempDir()
	command.Stdin = strings.NewReader(strings.NewReplacer("nvcc13-none.o/", "../../../xy.o/", "nvcc13-rdc.o/", "-\x1b[2J;$(x).o/").Replace(mixedArchive(t)))
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	want := []string{"a/b/stdin.1.xy.sm_80.ptx", "a/b/stdin.3.nvcc12-default.sm_80.ptx", "a/b/stdin.5.__2J___x_.sm_80.ptx"}
	if got := filesUnder(t, command.Dir); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExtractLeavesNoPartOfAFile(t *testing.T) {
	command := exec.Command("sh", "-c", `ulimit -f 1; exec ptxview extract "$0" -o .`, fixture.Sample("binaries/mixed.a"))
	command.Dir = t.TempDir()
	output, _ := command.CombinedOutput()
	if left := filesUnder(t, command.Dir); command.ProcessState.ExitCode() != 2 || !bytes.Contains(output, []byte("file too large")) || len(left) > 0 {
		t.Errorf("%v left %v, and said %s", command.ProcessState, left, output)
	}
}

func TestExtractStopsAtASignalWhileItWaits(t *testing.T) {
	command := exec.Command("ptxview", "extract", fixture.Sample("saxpy.ptx"), "-", "-o", ".")
	command.Dir = t.TempDir()
	command.Env = append(os.Environ(), "XDG_CACHE_HOME="+command.Dir)
	stdin, _ := command.StdinPipe()
	stdout, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	written, _ := bufio.NewReader(stdout).ReadString('\n')
	// More than a pipe holds, so that the copy is under way; and it never ends.
	_, _ = io.WriteString(stdin, strings.Repeat(mixedArchive(t), 10))
	_ = command.Process.Signal(syscall.SIGTERM)
	_ = command.Wait()
	if left := filesUnder(t, command.Dir); command.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) || !slices.Equal(left, strings.Fields(written)) {
		t.Errorf("%v left %v after writing %q", command.ProcessState, left, written)
	}
}

func TestExtractSendsNoControlsToATerminal(t *testing.T) {
	terminal, tty, err := pty.Open()
	if err != nil {
		t.Skipf("needs a terminal: %v", err)
	}
	defer terminal.Close() //nolint:errcheck // only read
	command := exec.Command("ptxview", "extract", "--arch", "sm_80")
	command.Stdin, command.Stdout = strings.NewReader(strings.ReplaceAll(mixedArchive(t), ".visible", "\x1b]0;own\a")), tty
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	_ = tty.Close()
	shown, _ := io.ReadAll(terminal) // ends with EIO
	if err := command.Wait(); err != nil || bytes.ContainsAny(shown, "\x1b\a") || !bytes.Contains(shown, []byte(`\x1b]0;own\x07`)) {
		t.Errorf("%v: %q", err, shown)
	}
}
