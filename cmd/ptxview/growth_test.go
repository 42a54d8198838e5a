package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"ptxview/cmd/ptxview/internal/cli"
	"ptxview/testdata/fixture/shapes"
)

// mainCounting is ptxview, and leaves the bytes that it allocated in a file of that name.
func mainCounting() {
	code := 0
	bytes := shapes.Allocated(func() { code = cli.Run(os.Args[1:]) })
	_ = os.WriteFile("allocated", []byte(fmt.Sprint(bytes)), 0o600)
	os.Exit(code)
}

// costOf runs a command in a folder, and returns the bytes that it allocated and its output.
func costOf(t *testing.T, folder, command string) (allocated int64, output string) {
	t.Helper()
	cmd := exec.Command("ptxview-counting", strings.Fields(command)...)
	cmd.Dir = folder
	cmd.Env = append(os.Environ(), "GOGC=100") // The usual tuning allocates once, at a moment of its own.
	printed, _ := cmd.CombinedOutput()
	count, _ := os.ReadFile(folder + "/allocated")
	allocated, err := strconv.ParseInt(string(count), 10, 64)
	if code := cmd.ProcessState.ExitCode(); err != nil || code > 1 && !strings.Contains(string(printed), "past the limit") {
		t.Fatalf("%s: exit code %d, %v:\n%.500s", command, code, err, printed)
	}
	return allocated, string(printed)
}

// twoBuilds returns a folder with a.ptx, and b.ptx which differs from it a little.
func twoBuilds(t *testing.T, text string) string {
	folder := t.TempDir()
	changed := strings.Replace(strings.Replace(text, "ret;", "exit;", 1), "1};", "2};", 1)
	for name, text := range map[string]string{"a.ptx": text, "b.ptx": changed} {
		if err := os.WriteFile(folder+"/"+name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestCommandsGrowWithTheirInput(t *testing.T) {
	commands := []string{
		"summary a.ptx", "stats a.ptx", "check a.ptx", "check a.ptx --forbid is:f64 --function ^k",
		"export a.ptx --function ^k1?$", "diff a.ptx b.ptx", "diff a.ptx b.ptx --function ^k", "warps a.ptx --json",
		"grep in:loop|add a.ptx", "extract a.ptx --slice --function ^k", "explain --module a.ptx", "search k a.ptx",
	}
	for _, shape := range shapes.All {
		t.Run(shape.Name, func(t *testing.T) {
			t.Parallel()
			small, large := twoBuilds(t, shape.Text(shape.Size)), twoBuilds(t, shape.Text(shapes.Factor*shape.Size))
			for _, command := range commands {
				allocated, output := costOf(t, small, command)
				moreAllocated, moreOutput := costOf(t, large, command)
				shapes.Linear(t, command+" allocates", allocated, moreAllocated)
				shapes.Linear(t, command+" prints", int64(len(output)), int64(len(moreOutput)))
			}
		})
	}
}

// Each kernel's record lists all that it can call, or all their shared variables.
func TestAnExportThatIsQuadraticByNatureIsRefusedAtOnce(t *testing.T) {
	for _, shape := range shapes.All[:2] {
		text := shape.Text(2000)
		allocated, output := costOf(t, twoBuilds(t, text), "export a.ptx")
		if !strings.Contains(output, "past the limit of 1048576") || len(output) > 1000 || allocated > 200*int64(len(text)) {
			t.Errorf("%s: %d bytes allocated, and %d printed:\n%.500s", shape.Name, allocated, len(output), output)
		}
	}
}

func TestADiffMarksOneValueOfAHugeInitialiserInLittleMemory(t *testing.T) {
	text := ".version 8.0\n.target sm_80\n.global .b8 t[] = {" + strings.Repeat("1,", 2e6) + "1};\n"
	allocated, output := costOf(t, twoBuilds(t, text), "diff a.ptx b.ptx")
	if !strings.Contains(output, "2}") || allocated > 80*int64(len(text)) {
		t.Errorf("%d bytes allocated:\n%.1000s", allocated, output)
	}
}
