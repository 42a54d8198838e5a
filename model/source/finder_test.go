package source_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/source"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func beside(dir string) *model.Module {
	return &model.Module{Origin: model.Origin{Input: filepath.Join(dir, "k.ptx")}}
}

func TestFinderLooksInOrder(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"real/a.cu", "real/b.cu", "build/a.cu", "build/c.cu", "build/src/d.cu", "named/b.cu", "named/e.cu", "named/src/e.cu", "up.cu"} {
		write(t, filepath.Join(root, name), name)
	}
	finder := &source.Finder{Dirs: []string{filepath.Join(root, "named")}}
	for path, want := range map[string]string{
		filepath.Join(root, "real/a.cu"): "real/a.cu",
		filepath.Join(root, "real/b.cu"): "named/b.cu",
		"/gone/c.cu":                     "build/c.cu",
		`C:\gone\src\d.cu`:               "build/src/d.cu",
		"/gone/src/e.cu":                 "named/src/e.cu",
		"../up.cu":                       "up.cu",
	} {
		if file, err := finder.Open(beside(filepath.Join(root, "build")), path); file.Text(1) != want {
			t.Errorf("%s: read %q (%v), want %s", path, file.Text(1), err, want)
		}
	}
	if _, err := finder.Open(beside(root), "/gone/z.cu"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestFinderSplitsLines(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "k.cu"), "\uFEFFa\r\n\nb")
	file, err := new(source.Finder).Open(beside(dir), "k.cu")
	if err != nil || !slices.Equal(file.Lines, []string{"a", "", "b"}) || file.Text(0)+file.Text(4) != "" {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestFinderRefusesWhatIsNoSourceFile(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "folder/x"), "")
	write(t, filepath.Join(dir, "huge"), "")
	if err := os.Truncate(filepath.Join(dir, "huge"), 9<<20); err != nil {
		t.Fatal(err)
	}
	reasons := map[string]string{"folder": "not a regular file", "huge": "larger than"}
	if exec.Command("mkfifo", filepath.Join(dir, "fifo")).Run() == nil {
		reasons["fifo"] = "not a regular file"
	}
	for name, want := range reasons {
		if _, err := new(source.Finder).Open(beside(dir), name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
