package input

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime is how long the inputs must stay the same to count as written.
	settleTime = 100 * time.Millisecond
	// maxSettles ends the wait for a cache that fills without pause.
	maxSettles = 30
)

// Watch signals whenever the files that paths stand for have been rewritten,
// replaced, added or removed, and have then stayed the same for a moment. Call it
// before reading them, so that no change is missed. Signals that nobody has taken
// merge into one. The channel closes when ctx ends.
func Watch(ctx context.Context, paths []string) (<-chan struct{}, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == Stdin })
	if len(paths) == 0 {
		return nil, errors.New("standard input cannot be watched: name a file or a folder")
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &watcher{paths: paths, events: events}
	files, _, err := w.survey(ctx)
	if err != nil {
		_ = events.Close()
		return nil, err
	}
	changes := make(chan struct{}, 1)
	go w.run(ctx, files, changes)
	return changes, nil
}

// A watcher takes events only as a cue to look: comparing listings is what tells
// an input's change from its neighbours', whichever way it was written.
type watcher struct {
	paths  []string
	events *fsnotify.Watcher
}

func (w *watcher) run(ctx context.Context, signalled []file, changes chan<- struct{}) {
	defer close(changes)
	defer w.events.Close() //nolint:errcheck // nothing is left to do
	// Folders may have filled between their listing and their watch.
	latest, settles, look := signalled, 0, time.After(settleTime)
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.events.Events:
		case <-w.events.Errors: // events were lost
		case <-look:
			// A folder that cannot be watched any more does not stop the others.
			files, grew, _ := w.survey(ctx)
			settled := slices.EqualFunc(files, latest, sameVersion)
			latest, settles = files, settles+1
			if (settled || settles >= maxSettles) && ctx.Err() == nil {
				if !slices.EqualFunc(files, signalled, sameVersion) {
					select {
					case changes <- struct{}{}:
					default:
					}
				}
				signalled, settles = files, 0
			}
			if look = nil; settled && !grew {
				continue
			}
		}
		if look == nil {
			look = time.After(settleTime)
		}
	}
}

// survey lists the inputs and watches every folder in which they could change. A
// file is watched through its folder, since compilers replace files.
func (w *watcher) survey(ctx context.Context) (files []file, grew bool, err error) {
	l := list(ctx, w.paths, Options{})
	wanted := l.folders
	for _, path := range w.paths {
		wanted = append(wanted, existingParent(path))
	}
	for _, f := range l.files {
		wanted = append(wanted, existingParent(realPath(f.path)))
	}
	watched := map[string]bool{}
	for _, folder := range w.events.WatchList() {
		watched[folder] = true
	}
	slices.Sort(wanted)
	for _, folder := range slices.Compact(wanted) {
		if folder = realPath(folder); watched[folder] {
			continue
		}
		watched[folder] = true
		switch failure := w.events.Add(folder); {
		case failure == nil:
			grew = true
		case !errors.Is(failure, fs.ErrNotExist) && !errors.Is(failure, fs.ErrPermission):
			err = fmt.Errorf("cannot watch %s: %w", folder, failure)
		}
	}
	return l.files, grew, err
}

// existingParent returns the nearest folder above path: a clean build removes
// whole folders, and makes them again.
func existingParent(path string) string {
	for {
		parent := filepath.Dir(filepath.Clean(path))
		if _, err := os.Stat(parent); err == nil || parent == path {
			return parent
		}
		path = parent
	}
}

func sameVersion(a, b file) bool {
	if a.path != b.path || (a.info == nil) != (b.info == nil) || (a.origin.Cache == nil) != (b.origin.Cache == nil) {
		return false
	}
	return a.info == nil || a.size == b.size && a.info.ModTime().Equal(b.info.ModTime()) && os.SameFile(a.info, b.info)
}
