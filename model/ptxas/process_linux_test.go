package ptxas_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/testdata/fixture"
)

// standIn writes a script that answers --version as ptxas does, and else runs body
// in its own folder.
func standIn(t *testing.T, body string) (root string) {
	t.Helper()
	root = filepath.Join(t.TempDir(), "cuda $HOME; 1")
	must(t, os.MkdirAll(filepath.Join(root, "bin"), 0o700))
	script := "#!/bin/sh\nPATH=/usr/bin:/bin\n[ \"$1\" = --version ] && echo 'release 12.4, V12.4.99' && exit\ncd \"${0%/bin/*}\"\n" + body
	must(t, os.WriteFile(filepath.Join(root, "bin", "ptxas"), []byte(script), 0o700))
	return root
}

func TestFindLooksInEachPlace(t *testing.T) {
	root := standIn(t, "")
	for variable, value := range map[string]string{"PATH": root + "/bin", "CUDA_HOME": root, "CUDA_PATH": root, "NOWHERE": ""} {
		for _, name := range []string{"PATH", "CUDA_HOME", "CUDA_PATH"} {
			t.Setenv(name, "")
		}
		t.Setenv(variable, value)
		assembler, err := ptxas.Find(t.Context(), ptxas.Options{})
		if value == "" && !strings.Contains(fmt.Sprint(err), "--ptxas-path") || value != "" && (err != nil || assembler.Version != "12.4.99") {
			t.Errorf("%s: got %+v and %v", variable, assembler, err)
		}
	}
	for path, want := range map[string]string{root: "<nil>", root + "/bin/ptxas": "<nil>", root + "/absent": "no such file", t.TempDir(): "there is no ptxas in"} {
		if _, err := ptxas.Find(t.Context(), ptxas.Options{Path: path}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	if _, err := ptxas.Find(t.Context(), ptxas.Options{Path: root, Arch: "90 -o x"}); err == nil {
		t.Error("a bad GPU's name passed")
	}
}

func TestTheLogIsReadWithoutCUDA(t *testing.T) {
	root := standIn(t, `cat >&2 <<END
ptxas warning : Stack size for entry function 'k' cannot be statically determined
ptxas info    : Compiling entry function 'k' for 'sm_80'
ptxas info    : Function properties for f
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Function properties for k
    24 bytes stack frame, 20 bytes spill stores, 16 bytes spill loads
ptxas info    : Used 32 registers, 40 bytes cumulative stack size, 2112 bytes smem, 368 bytes cmem[0]
ptxas info    : Function properties for g
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
END`)
	result, err := find(t, ptxas.Options{Path: root}).Assemble(t.Context(), parse(t, header+".entry k() { ret; }"))
	must(t, err)
	want := ptxas.Resources{Registers: 32, StackBytes: 24, SpillStoreBytes: 20, SpillLoadBytes: 16, SharedBytes: 2112}
	if len(result.Kernels) != 1 || result.Kernels["k"] != want || len(result.Diagnostics) != 1 || result.Diagnostics[0].Line != 4 {
		t.Errorf("got %+v", result)
	}
}

func TestACrashIsNoVerdict(t *testing.T) {
	_, err := find(t, ptxas.Options{Path: standIn(t, "kill -KILL $$")}).Assemble(t.Context(), parse(t, header))
	if errors.Is(err, ptxas.ErrRejected) || !strings.Contains(fmt.Sprint(err), "signal: killed") {
		t.Errorf("got %v", err)
	}
}

func TestNamesNeverActAsOptions(t *testing.T) {
	root := standIn(t, `echo "$@" > arguments`)
	kernel := &model.Function{Name: "k,--options-file=x", Defined: true}
	_, err := find(t, ptxas.Options{Path: root}).Assemble(t.Context(), parse(t, header), kernel)
	must(t, err)
	if arguments := fixture.Read(t, filepath.Join(root, "arguments")); strings.Contains(arguments, "options-file") {
		t.Errorf("the arguments were %s", arguments)
	}
}

func TestCancellingEndsEveryChild(t *testing.T) {
	root, scratch := standIn(t, "(echo; exec sleep 1000) > alive & wait"), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	must(t, syscall.Mkfifo(filepath.Join(root, "alive"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	assembler, m, done := find(t, ptxas.Options{Path: root}), parse(t, header), make(chan error)
	go func() {
		_, err := assembler.Assemble(ctx, m)
		done <- err
	}()
	alive, err := os.Open(filepath.Join(root, "alive"))
	must(t, err)
	defer alive.Close() //nolint:errcheck // only read
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("SIGKILL would leave %v", left)
	}
	cancel()
	// The pipe ends only when the script's own child has.
	_, err = io.Copy(io.Discard, alive)
	must(t, err)
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
