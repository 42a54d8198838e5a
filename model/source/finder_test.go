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
	write(t, filepath.Join(dir, "huge.cu"), "")
	if err := os.Truncate(filepath.Join(dir, "huge.cu"), 9<<20); err != nil {
		t.Fatal(err)
	}
	reasons := map[string]string{"folder": "not a regular file", "huge.cu": "larger than"}
	if exec.Command("mkfifo", filepath.Join(dir, "fifo")).Run() == nil {
		reasons["fifo"] = "not a regular file"
	}
	for name, want := range reasons {
		if _, err := new(source.Finder).Open(beside(dir), name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestFinderReadsOnlySourceCode(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "home/.ssh/id_dummy"), "key")
	write(t, filepath.Join(dir, "elsewhere/k.py"), "code")
	write(t, filepath.Join(dir, "build/k.ptx"), "")
	for link, target := range map[string]string{"key.cu": "../home/.ssh/id_dummy", "out.py": "../elsewhere/k.py"} {
		if err := os.Symlink(target, filepath.Join(dir, "build", link)); err != nil {
			t.Skip("needs links:", err)
		}
	}
	m := beside(filepath.Join(dir, "build"))
	for _, c := range []struct {
		path   string
		finder *source.Finder
		want   string
	}{
		{"../home/.ssh/id_dummy", &source.Finder{}, ""},
		{"../home/.ssh/id_dummy", &source.Finder{Dirs: []string{dir}}, ""},
		{"key.cu", &source.Finder{}, ""},
		{"../elsewhere/k.py", &source.Finder{}, "code"},
		{"../elsewhere/k.py", &source.Finder{Confined: true}, ""},
		{"out.py", &source.Finder{Confined: true}, ""},
		{"out.py", &source.Finder{Confined: true, Dirs: []string{dir}}, "code"},
	} {
		if file, err := c.finder.Open(m, c.path); file.Text(1) != c.want {
			t.Errorf("%s with %+v: read %q (%v)", c.path, c.finder, file.Text(1), err)
		}
	}
}

func TestFinderDoubtsANamesake(t *testing.T) {
	const path = "/build/thirdparty/util.h"
	dir := t.TempDir()
	write(t, filepath.Join(dir, "util.h"), "four")
	open := func(size int64) *source.File {
		m := beside(dir)
		m.Files = []model.SourceFile{{Path: path, Size: size}}
		file, _ := new(source.Finder).Open(m, path)
		return file
	}
	if unsized, same, other := open(0), open(4), open(5); !unsized.ByName || same.ByName || other != nil {
		t.Errorf("with no size %+v, with its size %+v, with another %+v", unsized, same, other)
	}
}
