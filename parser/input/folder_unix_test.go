//go:build unix

package input_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"ptxview/parser/input"
)

func TestLinksAndPipesInAFolder(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "a", "k.ptx"), []byte(module))
	for link, target := range map[string]string{
		"a/up":        "..",
		"again":       "a",
		"broken.ptx":  "nowhere",
		"dangling":    "nowhere",
		"outside.ptx": write(t, filepath.Join(t.TempDir(), "k.ptx"), []byte(module)),
		"same.ptx":    "a/k.ptx",
		"self.ptx":    "self.ptx",
	} {
		must(t, os.Symlink(target, filepath.Join(folder, link)))
	}
	for _, name := range []string{"fifo", "fifo.ptx", "a/k.json"} {
		must(t, unix.Mkfifo(filepath.Join(folder, name), 0o600))
	}
	want := []string{"a/k.ptx", "a/up skipped", "broken.ptx failed", "fifo.ptx not read", "outside.ptx", "self.ptx failed"}
	if got := names(folder, read(t, input.Options{}, folder)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestANamedPipeIsReadUntilTheContextEnds(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	must(t, unix.Mkfifo(fifo, 0o600))
	go func() { _ = os.WriteFile(fifo, []byte(module), 0o600) }()
	if got := read(t, input.Options{}, fifo); len(got) != 1 || got[0].content != module {
		t.Errorf("got %v", got)
	}

	// Now nobody writes, so even opening it blocks.
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	var last error
	for _, err := range input.Texts(ctx, []string{fifo}, input.Options{}) {
		last = err
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("got %v", last)
	}
}

func TestWatchFollowsALink(t *testing.T) {
	target := write(t, filepath.Join(t.TempDir(), "k.ptx"), []byte(module))
	link := filepath.Join(t.TempDir(), "link.ptx")
	must(t, os.Symlink(target, link))
	expect := watch(t, link)
	write(t, target, []byte(module+module))
	expect("a write to the link's target")
}
