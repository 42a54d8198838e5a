package input

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// cues are the system's events, as far as it gives them.
type cues struct {
	system *fsnotify.Watcher // nil if it gives none
	events <-chan fsnotify.Event
	lost   <-chan error
}

func newCues() *cues {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return &cues{}
	}
	return &cues{system, system.Events, system.Errors}
}

func (c *cues) close() {
	if c.system != nil {
		_ = c.system.Close() // Nothing is left to do.
	}
}

// wait returns after the rest, or once a cue has had time to settle. It reports false if ctx ended.
func (c *cues) wait(ctx context.Context, rest time.Duration) bool {
	due, cued := time.After(rest), rest <= settleTime
	for {
		select {
		case <-ctx.Done():
			return false
		case <-due:
			return true
		case <-c.events:
		case <-c.lost:
		}
		if !cued {
			due, cued = time.After(settleTime), true
		}
	}
}

// listenTo reports whether any folder is new, and whether any cannot be listened to.
func (c *cues) listenTo(folders []string) (grew, deaf bool) {
	if c.system == nil {
		return false, true
	}
	watched := map[string]bool{}
	for _, folder := range c.system.WatchList() {
		watched[folder] = true
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		folder = realPath(nearestExisting(folder))
		if watched[folder] {
			continue
		}
		watched[folder] = true
		err := c.system.Add(folder)
		grew = grew || err == nil
		deaf = deaf || err != nil && !errors.Is(err, fs.ErrNotExist)
	}
	return grew, deaf
}

// nearestExisting returns a folder or the nearest above it: a clean build removes
// whole folders, and makes them again.
func nearestExisting(folder string) string {
	for {
		parent := filepath.Dir(folder)
		if _, err := os.Stat(folder); err == nil || parent == folder {
			return folder
		}
		folder = parent
	}
}
