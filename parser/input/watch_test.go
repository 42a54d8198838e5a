package input_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ptxview/parser/input"
)

// watch returns a function that waits for the next signal.
func watch(t *testing.T, path string) (expect func(what string)) {
	t.Helper()
	t.Parallel()
	changes, err := input.Watch(t.Context(), []string{path}, nil)
	must(t, err)
	return func(what string) {
		t.Helper()
		select {
		case <-changes:
		case <-time.After(time.Minute):
			t.Fatalf("no signal for %s", what)
		}
	}
}

func TestWatchSeesEveryWayToWriteAFile(t *testing.T) {
	build := filepath.Join(t.TempDir(), "build", "gpu")
	path := write(t, filepath.Join(build, "k.ptx"), []byte(module))
	expect := watch(t, path)
	write(t, path, []byte(module+module))
	expect("a rewrite")
	for range 2 {
		must(t, os.Rename(write(t, path+".tmp", []byte(module)), path))
		expect("a rename")
	}
	must(t, os.RemoveAll(filepath.Dir(build)))
	expect("a clean")
	write(t, path, []byte(module))
	expect("a build after a clean")
}

func TestWatchFollowsThePathAndNotTheFolder(t *testing.T) {
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	write(t, in("one/x/y/k.ptx"), []byte(module))
	write(t, in("two/x/y/k.ptx"), []byte(module+module))
	if os.Symlink("one", in("build")) != nil {
		t.Skip("needs links")
	}
	expect := watch(t, in("build/x/y/k.ptx"))
	must(t, os.Symlink("two", in("next")))
	must(t, os.Rename(in("next"), in("build")))
	expect("a link that is pointed elsewhere")
	must(t, os.Rename(in("two/x"), in("two/old")))
	expect("a folder above that is moved")
	for _, text := range []string{module, module + module} {
		write(t, in("two/x/y/k.ptx"), []byte(text))
		expect("a build in its place")
	}
}

func TestWatchSeesNewKernelsInACache(t *testing.T) {
	cache := t.TempDir()
	expect := watch(t, cache)
	path := addKernel(t, cache, "AAA", 4)
	expect("a new folder")
	write(t, path, []byte(module+module))
	expect("a rewrite in the new folder")
}

func TestWatchIgnoresOtherFilesAndEnds(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	path := write(t, filepath.Join(folder, "k.ptx"), []byte(module))
	ctx, cancel := context.WithTimeout(t.Context(), 600*time.Millisecond)
	defer cancel()
	changes, err := input.Watch(ctx, []string{path, folder}, nil)
	must(t, err)
	write(t, filepath.Join(folder, "export.json"), []byte("{}"))
	for range changes {
		t.Error("a signal came for a file that is no input")
	}
	if _, err := input.Watch(ctx, []string{input.Stdin}, nil); err == nil {
		t.Error("standard input was watched")
	}
}
