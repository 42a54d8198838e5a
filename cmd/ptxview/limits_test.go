//go:build linux && !race

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Go's own report of a failed allocation exits with code 2 as well, so the message counts.
func TestALimitOnAddressSpaceGivesAResultOrARefusal(t *testing.T) {
	const header = ".version 8.0\n.target sm_80\n.address_size 64\n"
	kernel := func(body string) string { return header + ".entry k()\n{\n" + body + "\n}\n" }
	var parameters strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&parameters, ".param .b8 p%d,", i)
	}
	for _, c := range []struct {
		name, command, text string
		code                int
		want                string
	}{
		{"a huge range", "stats", kernel(".reg .b32 %r<4000000000>; mov.b32 %r3999999999, 1;"), 0, "function"},
		{"open braces", "summary", kernel(strings.Repeat("{", 5e6)), 2, "braces nest more than"},
		{"tiny statements", "check", kernel(strings.Repeat("ret;", 5e6)), 2, "statements in one function"},
		{"padding", "export", kernel("ret;") + strings.Repeat("\x00", 6e7), 2, "before another function starts"},
		{"outlines that add up", "summary", header + strings.Repeat(".entry k("+parameters.String()+".param .b8 last) {}\n", 100), 2, "`ulimit -v`"},
	} {
		path := filepath.Join(t.TempDir(), "hostile.ptx")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("sh", "-c", `ulimit -v 2097152 && exec ptxview "$@"`, "sh", c.command, path)
		output, _ := cmd.CombinedOutput()
		if code := cmd.ProcessState.ExitCode(); code != c.code || !strings.Contains(string(output), c.want) {
			t.Errorf("%s: exit code %d, want %d and %q:\n%.500s", c.name, code, c.code, c.want, output)
		}
	}
}
