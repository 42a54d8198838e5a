package input

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ptxview/parser/compile"
)

const (
	// settleTime is how long the inputs must stay the same to count as written.
	settleTime = 100 * time.Millisecond
	// maxSettles ends the wait for a cache that fills without pause.
	maxSettles = 30

	// The system tells nothing of a folder above that is moved, of a link that is pointed
	// elsewhere, or of another machine's writes. So the watcher also looks unasked, after a
	// rest of so many times as long as a look takes.
	shortestRest = 400 * time.Millisecond
	restFactor   = 100
	// deafRestFactor is for when the system has no more watches to give.
	deafRestFactor = 10
)

// Watch signals whenever the files that paths stand for have been rewritten, replaced,
// added or removed, and have then stayed the same for a moment. With a compiler, the
// headers of a source count too. Call it before reading them, so that no change is
// missed. Signals that nobody has taken merge into one. The channel closes when ctx ends.
func Watch(ctx context.Context, paths []string, compiler *compile.Compiler) (<-chan struct{}, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == Stdin })
	if len(paths) == 0 {
		return nil, errors.New("standard input cannot be watched: name a file or a folder")
	}
	w := &watcher{paths: paths, options: Options{Compiler: compiler}, cues: newCues()}
	changes := make(chan struct{}, 1)
	go w.run(ctx, w.look(ctx), changes)
	return changes, nil
}

// A watcher takes events only as a cue to look: comparing what it sees is what tells
// an input's change from its neighbours', whichever way it was written.
type watcher struct {
	paths   []string
	options Options
	cues    *cues
	rest    time.Duration // until the next look, if no cue comes
}

// A sight is the state of the inputs at one moment.
type sight struct {
	files []file
	// headers stands for how the sources' headers differ from what was last compiled.
	headers string
}

func (s sight) same(other sight) bool {
	return s.headers == other.headers && slices.EqualFunc(s.files, other.files, sameVersion)
}

func sameVersion(a, b file) bool {
	if a.path != b.path || (a.info == nil) != (b.info == nil) || (a.origin.Cache == nil) != (b.origin.Cache == nil) {
		return false
	}
	if a.origin.Cache != nil && *a.origin.Cache != *b.origin.Cache {
		return false
	}
	return a.info == nil || a.size == b.size && a.info.ModTime().Equal(b.info.ModTime()) && os.SameFile(a.info, b.info)
}

// isNewsAfter is false where only a build has caught up with the headers.
func (s sight) isNewsAfter(signalled sight) bool {
	if s.headers == "" {
		signalled.headers = ""
	}
	return !s.same(signalled)
}

func (w *watcher) run(ctx context.Context, signalled sight, changes chan<- struct{}) {
	defer close(changes)
	defer w.cues.close()
	latest, settles := signalled, 0
	for w.cues.wait(ctx, w.rest) {
		seen := w.look(ctx)
		settles++
		if !seen.same(latest) && settles < maxSettles {
			latest, w.rest = seen, settleTime
			continue
		}
		if seen.isNewsAfter(signalled) && ctx.Err() == nil {
			select {
			case changes <- struct{}{}:
			default:
			}
		}
		latest, signalled, settles = seen, seen, 0
	}
}

// look lists the inputs, and asks for cues from every folder in which they could change.
// A file is watched through its folder, since compilers replace files.
func (w *watcher) look(ctx context.Context) sight {
	began := time.Now()
	l := list(ctx, w.paths, w.options)
	seen := sight{files: l.files}
	watched := slices.Clone(w.paths)
	for _, f := range l.files {
		watched = append(watched, realPath(f.path))
		if f.isSource(w.options) {
			seen.headers += w.options.Compiler.Changes(f.path)
			watched = append(watched, w.options.Compiler.Reads(f.path)...)
		}
	}
	folders := l.folders
	for _, path := range watched {
		folders = append(folders, filepath.Dir(filepath.Clean(path)))
	}
	grew, deaf := w.cues.listenTo(folders)

	factor := time.Duration(restFactor)
	if deaf {
		factor = deafRestFactor
	}
	w.rest = max(shortestRest, factor*time.Since(began))
	if grew {
		w.rest = settleTime // A folder may have filled between its listing and its watch.
	}
	return seen
}
