//go:build !windows

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"ptxview/cmd/internal/terminal"
	"ptxview/testdata/fixture"
)

// What a terminal sends for keys.
const (
	enter = "\r"
	ctrlE = "\x05"
)

// user drives the real binary on a terminal.
type user struct {
	*terminal.Session
	t *testing.T
}

func onTerminal(t *testing.T, cmd *exec.Cmd) user {
	t.Helper()
	if cmd.Dir == "" {
		cmd.Dir = t.TempDir()
	}
	session, err := terminal.Start(cmd, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return user{session, t}
}

func (u user) types(keys string) user {
	u.t.Helper()
	if err := u.Type(keys); err != nil {
		u.t.Fatal(err)
	}
	return u
}

func (u user) sees(text string) user {
	u.t.Helper()
	if _, err := u.WaitFor(text); err != nil {
		u.t.Fatal(err)
	}
	return u
}

// ends checks the exit code, and that the terminal is as it was.
func (u user) ends(want int) {
	u.t.Helper()
	if code, err := u.Wait(); err != nil || code != want {
		u.t.Fatalf("exit code %d, want %d: %v\n%s", code, want, err, u.Screen())
	}
	_, err := u.WaitUntil("the main screen", func(string) bool {
		raw := u.Raw()
		last := func(sequence string) int { return bytes.LastIndex(raw, []byte(sequence)) }
		return last(ansi.SetModeAltScreenSaveCursor) <= last(ansi.ResetModeAltScreenSaveCursor) &&
			last(ansi.HideCursor) <= last(ansi.ShowCursor) && last(ansi.SetModeMouseButtonEvent) <= last(ansi.ResetModeMouseButtonEvent)
	})
	if err != nil {
		u.t.Fatal(err)
	}
	fresh := onTerminal(u.t, exec.Command("sleep", "60"))
	got, _ := term.GetState(u.TTY.Fd())
	if cooked, _ := term.GetState(fresh.TTY.Fd()); !reflect.DeepEqual(got, cooked) {
		u.t.Fatalf("the terminal's modes are %+v, want %+v", got, cooked)
	}
}

func firstExported(t *testing.T, text string) (name string, instructions int) {
	t.Helper()
	var document struct {
		Modules []struct {
			Functions []struct {
				Name         string
				Instructions []any
			}
		}
	}
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	f := document.Modules[0].Functions[0]
	return f.Name, len(f.Instructions)
}

func TestOpenAFileAndExport(t *testing.T) {
	cmd := exec.Command("ptxview", fixture.Sample("saxpy.ptx"))
	u := onTerminal(t, cmd).sees("saxpy(int, float").types("/vecadd" + enter + "e" + enter).sees("Exported")
	if name, count := firstExported(t, fixture.Read(t, filepath.Join(cmd.Dir, "vector_add.json"))); name != "vector_add" || count != 22 {
		t.Errorf("exported %s with %d instructions", name, count)
	}
	if err := u.Resize(200, 50); err != nil {
		t.Fatal(err)
	}
	u.sees("22 instructions ╮╭").types("q").ends(0)
}

func TestASlowPipeShowsWhatHasComeAndTakesKeys(t *testing.T) {
	text := fixture.Read(t, fixture.Sample("saxpy.ptx"))
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("ptxview", "-")
	cmd.Stdin = reader
	u := onTerminal(t, cmd).sees("Waiting for the input")
	half := strings.Index(text, "st.global")
	_, _ = io.WriteString(writer, text[:half])
	u.sees("saxpy(int, float").sees("loading").types("/fma" + enter).sees("Multiply two floats")
	_, _ = io.WriteString(writer, text[half:])
	u.sees("2 kernels").types("q").ends(0) // with the pipe still open
	_ = writer.Close()
}

func TestAQueryOnASlowPipeGrows(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("ptxview", "-")
	cmd.Stdin = reader
	_, _ = io.WriteString(writer, fixture.Read(t, fixture.Sample("saxpy.ptx")))
	u := onTerminal(t, cmd).sees("2 kernels")
	u.types("fis:f64" + enter).sees("No instruction matches is:f64 so far.")
	_, _ = io.WriteString(writer, fixture.Read(t, fixture.Sample("smooth-before.ptx")))
	_ = writer.Close()
	u.sees("7 matches in 1 function ╮").types("q").ends(0)
}

func TestPickWritesDownAPipe(t *testing.T) {
	var picked bytes.Buffer
	cmd := exec.Command("ptxview", "--pick", fixture.Sample("saxpy.ptx")+":46")
	cmd.Stdout = &picked
	onTerminal(t, cmd).sees("fma.rn.f32").types("vje").ends(0)
	if name, count := firstExported(t, picked.String()); name != "_Z5saxpyifPKfPf" || count != 2 {
		t.Errorf("picked %s with %d instructions", name, count)
	}
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		u := onTerminal(t, exec.Command("ptxview", fixture.Sample("saxpy.ptx"))).sees("Outline")
		if err := u.Cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		u.sees("stopped by a signal").ends(128 + int(signal))
	}
}

// Bubble Tea would ask where the cursor is as it is imported, and wait for the answer.
func TestNothingWaitsForTheTerminal(t *testing.T) {
	u := onTerminal(t, exec.Command("ptxview", "--version")).sees("ptxview ")
	if u.ends(0); bytes.Contains(u.Raw(), []byte("\x1b")) {
		t.Errorf("--version wrote %q", u.Raw())
	}
}

func TestAnInputWithNoPTXEndsTheExplorer(t *testing.T) {
	onTerminal(t, exec.Command("ptxview", "missing.ptx")).sees("missing.ptx: error").ends(2)
	onTerminal(t, exec.Command("ptxview", fixture.Sample("README.md"))).sees("no PTX").ends(2)
	onTerminal(t, exec.Command("ptxview")).sees("name a PTX file").ends(2)
}

func TestNoColor(t *testing.T) {
	cmd := exec.Command("ptxview", fixture.Sample("saxpy.ptx"))
	cmd.Env = []string{"NO_COLOR=1"}
	u := onTerminal(t, cmd).sees("saxpy(int, float")
	for _, row := range u.Cells() {
		for _, cell := range row {
			if cell.Style.Fg != nil || cell.Style.Bg != nil {
				t.Fatalf("%q has a colour", cell.Content)
			}
		}
	}
}

func TestWatchAndTheEditor(t *testing.T) {
	folder := t.TempDir()
	editor := "#!/bin/sh\necho \"$@\" > arguments\nsed s/fma.rn/fma.rz/ \"$2\" > new && mv new \"$2\"\n"
	for name, text := range map[string]string{"-k $(x).ptx": fixture.Read(t, fixture.Sample("saxpy.ptx")), "editor": editor} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("ptxview", "--watch", "--", "-k $(x).ptx:46")
	cmd.Dir, cmd.Env = folder, []string{"EDITOR=./editor"}
	onTerminal(t, cmd).sees("›46").types(ctrlE).sees("fma.rz.f32").sees("›46").types("D").sees("-46 fma.rn.f32").types("q").ends(0)
	if got := fixture.Read(t, filepath.Join(folder, "arguments")); !strings.HasPrefix(got, "+46 /") || !strings.HasSuffix(got, "/-k $(x).ptx\n") {
		t.Errorf("the editor got %q", got)
	}
}

func TestSearchALibraryWhileItLoads(t *testing.T) {
	dump, err := os.Open(fixture.Large(t, "cusparse.ptx"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = dump.Close() }()
	cmd := exec.Command("ptxview")
	cmd.Stdin = io.MultiReader(dump) // a pipe, where the file itself would be seekable
	u := onTerminal(t, cmd).sees("Outline").types("/csrmv_v3_kernel" + enter + "e" + enter).sees("Exported").sees("139 modules")
	if name, count := firstExported(t, fixture.Read(t, filepath.Join(cmd.Dir, "csrmv_v3_kernel.json"))); !strings.Contains(name, "csrmv_v3_kernel") || count == 0 {
		t.Errorf("exported %s with %d instructions", name, count)
	}
	u.types("q").ends(0)
}
