package input

import (
	"os"
	"path/filepath"
	"testing"
)

// At the system's limit on watches, fsnotify.NewWatcher or Add fails.
func TestWatchNeedsNoEvents(t *testing.T) {
	path := filepath.Join(t.TempDir(), "k.ptx")
	w := &watcher{paths: []string{path}, cues: &cues{}}
	changes := make(chan struct{}, 1)
	go w.run(t.Context(), w.look(t.Context()), changes)
	if err := os.WriteFile(path, []byte("ret;"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, open := <-changes; !open {
		t.Error("no signal came")
	}
}
