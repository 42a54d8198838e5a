//go:build !windows

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

func withNvcc(t *testing.T, files map[string]string) (folder string) {
	fixture.Tool(t, "nvcc")
	t.Parallel()
	folder = t.TempDir()
	for name, text := range files {
		plant(t, filepath.Join(folder, name), []byte(text))
	}
	return folder
}

func TestCheckPutsAMistakeInInlineAsmAtItsSourceLine(t *testing.T) {
	folder := withNvcc(t, map[string]string{"k.cu": "__global__ void k(int* p) {\n  *p = 1;\n  asm(\"ld.globl.u32 %0, [%1];\" : \"=r\"(p[1]) : \"l\"(p));\n}\n"})
	if code, output := exitOf(folder, "check", "k.cu"); code != 1 || !strings.HasPrefix(output, "k.cu:3: error: ") {
		t.Errorf("exit code %d: %s", code, output)
	}
}

func TestDiffCompilesBothSources(t *testing.T) {
	folder := withNvcc(t, nil)
	code, output := exitOf(folder, "diff", fixture.Sample("src/smooth_before.cu"), fixture.Sample("src/smooth_after.cu"))
	if code != 1 || !strings.Contains(output, "f64") {
		t.Errorf("exit code %d: %s", code, output)
	}
}

// nvcc itself gives the path of its input to a shell.
func TestASourcesNameStaysText(t *testing.T) {
	const source = "#include \"h.h\"\n__global__ void k(int* p) { *p = N; }\n"
	folder := withNvcc(t, map[string]string{
		"h.h": "#define N 1", "$(touch ran).cu": source, "-o.cu": source, "a\";touch ran;\".cu": source,
		"`touch ran`/h.h": "#define N 1", "`touch ran`/k.cu": source,
	})
	for _, test := range []struct {
		in, name string
		code     int
	}{{".", "$(touch ran).cu", 0}, {".", "-o.cu", 0}, {"`touch ran`", "k.cu", 0}, {".", "a\";touch ran;\".cu", 2}} {
		code, output := exitOf(filepath.Join(folder, test.in), "summary", "--", test.name)
		if _, err := os.Stat(filepath.Join(folder, test.in, "ran")); code != test.code || err == nil {
			t.Errorf("%s: exit code %d, and the name ran: %v\n%s", test.name, code, err == nil, output)
		}
	}
}

func TestWatchFollowsASourceAndItsHeaders(t *testing.T) {
	folder := withNvcc(t, map[string]string{"k.cu": "#include \"n.h\"\n__global__ void k(int* p) { *p = N; }\n"})
	header := func(text string) { plant(t, filepath.Join(folder, "include", "n.h"), []byte(text)) }
	cmd := exec.Command("ptxview", "--watch", "k.cu", "--nvcc-flag", "-Iinclude")
	scratch := t.TempDir()
	cmd.Dir, cmd.Env = folder, []string{"TMPDIR=" + scratch}
	u := onTerminal(t, cmd).sees("n.h: No such file")
	if err := u.Resize(120, 50); err != nil {
		t.Fatal(err)
	}
	header("#define N 111")
	u.sees(", 111;")
	header("#define N unknown")
	u.sees(`"unknown" is undefined`).sees(", 111;")
	header("#define N 2222")
	u.sees(", 2222;").types("D").sees(", 111;")
	header("#define N 33333")
	u.sees("reloading").types("q").ends(0)
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name())
	}
}
