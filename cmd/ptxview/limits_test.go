//go:build linux && !race

package main

import (
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	build "ptxview/testdata/fixture/containertest"
)

// Go's own report of a failed allocation exits with code 2 as well, so the message counts.
func TestALimitOnAddressSpaceGivesAResultOrARefusal(t *testing.T) {
	const header = ".version 8.0\n.target sm_80\n.address_size 64\n"
	kernel := func(body string) string { return header + ".entry k()\n{\n" + body + "\n}\n" }
	var parameters strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&parameters, ".param .b8 p%d,", i)
	}
	packed := func(data []byte) string { return string(through(gzip.NewWriter)(data)) }
	noise := make([]byte, 2<<20) // It earns an allowance of 500 MB.
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	manyFiles := slices.Repeat([]build.File{build.Named(strings.Repeat("n", 60_000), "")}, 300)
	manyStrings := strings.Repeat(".version 8.0 and a little more text\x00", 300_000)
	hugeCubin := build.AsCubin(build.Entry(80, build.Zstd, "", string(build.Cubin("k", strings.Repeat("\n", 240<<20)))))
	for _, c := range []struct {
		name, command, text string
		code                int
		want                string
	}{
		{"a huge range", "stats", kernel(".reg .b32 %r<4000000000>; mov.b32 %r3999999999, 1;"), 0, "function"},
		{"open braces", "summary", kernel(strings.Repeat("{", 5e6)), 2, "braces nest more than"},
		{"tiny statements", "check", kernel(strings.Repeat("ret;", 5e6)), 2, "statements in one function"},
		{"padding", "export", kernel("ret;") + strings.Repeat("\x00", 6e7), 2, "before another function starts"},
		{"a zip of many files", "summary", string(build.Zip(manyFiles...)), 2, "list of files is past the limit"},
		{"a tar of many files", "summary", packed(build.Tar(manyFiles...)), 2, "list of files is past the limit"},
		{"a zip bomb", "check", string(build.Zip(build.Named("k.ptx", strings.Repeat("ret;", 2e7)))), 2, "expands past the limit"},
		{"many strings", "check", string(build.Object(build.Named(".rodata", manyStrings))), 2, "parts, which is the limit"},
		{"huge cubins", "summary", string(build.Fat(hugeCubin, hugeCubin)) + string(noise), 2, "limit"},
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
