package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	build "ptxview/testdata/fixture/containertest"
)

// Modules are worked on side by side, and a small one ends before the large one ahead of it.
func TestResultsAndMessagesKeepTheOrderOfTheInputs(t *testing.T) {
	module := func(number int) string {
		filler := strings.Repeat("add.s32 %r1, %r1, 1;\n", number%5*number%7*500)
		return fmt.Sprintf(".version 8.0\n.target sm_80\n.entry k%d() {\n.reg .b32 %%r1;\n%sadd.s32 %%r1, ;\n}\n", number, filler)
	}
	folder := t.TempDir()
	var want []string
	for i := 100; i < 160; i += 2 {
		name, text := fmt.Sprint(i, ".ptx"), []byte(module(i)+module(i+1))
		if i%3 == 0 {
			name, text = fmt.Sprint(i, ".fatbin"), build.Fat(build.Entry(80, build.Zstd, "", module(i)), build.Entry(80, build.Zstd, "", module(i+1)))
		}
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
		want = append(want, name, name)
	}
	for _, command := range []string{"summary", "stats", "check", "warps"} {
		cmd := exec.Command("ptxview", command, ".")
		cmd.Dir = folder
		output, _ := cmd.CombinedOutput()
		var got []string
		for line := range strings.Lines(string(output)) {
			if end := strings.IndexAny(line, "#:"); strings.Contains(line, ": error: ") && line[:end] != "ptxview" {
				got = append(got, line[:end])
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s reports on %v, want %v", command, got, want)
		}
	}
}
