package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/internal/untrusted"
	"ptxview/model"
)

// A file is one thing to read, or the reason why it cannot be.
type file struct {
	path  string
	info  fs.FileInfo // nil for standard input and with err
	err   error
	cache *model.CacheEntry
	// folder is the named one that the file was found in, or "".
	folder string
	// optional says that the file may turn out to hold no PTX, which is then no error.
	optional bool
	// endsFolder marks the place after a named folder's last file. It is no file itself.
	endsFolder bool
}

func (f file) regular() bool { return f.info != nil && f.info.Mode().IsRegular() }

func (f file) size() int64 {
	if !f.regular() {
		return 0
	}
	return f.info.Size()
}

func (f file) origin() model.Origin {
	origin := model.Origin{Input: f.path, Cache: f.cache, Folder: f.folder}
	if f.regular() {
		origin.Modified = f.info.ModTime()
	}
	return origin
}

// A listing is what a list of paths stands for at one moment.
type listing struct {
	files   []file
	folders []string

	ctx     context.Context
	options Options
	root    string          // the named folder that is being walked
	seen    map[string]bool // real paths, true for the folders being walked
}

func list(ctx context.Context, paths []string, options Options) *listing {
	l := &listing{ctx: ctx, options: options}
	for _, path := range paths {
		if path == Stdin {
			l.files = append(l.files, file{path: path})
			continue
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			l.files = append(l.files, file{path: path, err: err})
		case info.IsDir():
			l.tree(path)
		default:
			l.files = append(l.files, file{path: path, info: info, cache: cacheEntry(path)})
		}
	}
	return l
}

// tree lists the inputs under a folder: kernels in a Triton cache first, newest
// first, and then the rest by name.
func (l *listing) tree(path string) {
	first := len(l.files)
	l.root = path
	l.seen = map[string]bool{}
	l.folder(path, realPath(path))
	slices.SortStableFunc(l.files[first:], func(a, b file) int {
		switch {
		case a.cache != nil && b.cache != nil:
			return b.info.ModTime().Compare(a.info.ModTime())
		case a.cache != nil:
			return -1
		case b.cache != nil:
			return 1
		}
		return 0
	})
	l.files = append(l.files, file{path: path, folder: path, endsFolder: true})
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

func (l *listing) folder(path, resolved string) {
	l.seen[resolved] = true
	defer func() { l.seen[resolved] = false }()
	l.folders = append(l.folders, path)
	entries, err := os.ReadDir(path)
	if err != nil {
		l.files = append(l.files, file{path: path, err: err})
	}
	inCache := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), tritonGroupPrefix) })
	for _, entry := range entries {
		if l.ctx.Err() != nil {
			return
		}
		name := entry.Name()
		isStage := inCache && !entry.IsDir() && isTritonStage(name, entries)
		if name != ".git" && !isStage {
			l.entry(filepath.Join(path, name), filepath.Join(resolved, name), entry)
		}
	}
}

var (
	errLoop    = fmt.Errorf("%w: the link loops back to a folder above it", ErrSkipped)
	errOutside = errors.New("the link leads out of the folder: name it as an input to follow it")
	errPipe    = errors.New("a pipe or a device is read only when named as an input")
)

func (l *listing) entry(path, resolved string, entry fs.DirEntry) {
	f := file{path: path, folder: l.root}
	info, err := os.Stat(path)
	isLink := entry.Type()&fs.ModeSymlink != 0
	if err == nil && isLink {
		resolved = realPath(resolved)
	}
	walking, seen := l.seen[resolved]
	switch {
	case err != nil && namedAsPTX(path):
		f.err = err
	case errors.Is(err, fs.ErrNotExist) && (!isLink || !namedAsCode(path)):
		return // a compiler's temporary files come and go
	case err != nil:
		f.err = notRead(f.origin(), err)
	case walking:
		f.err = errLoop
	case seen:
		return // libx.so and libx.so.1 are one library
	case isLink && l.options.StayInside && !untrusted.Within(l.root, resolved):
		f.err = notRead(f.origin(), errOutside)
	case info.IsDir():
		l.folder(path, resolved)
		return
	case info.Mode().IsRegular():
		f.info = info
		l.regular(f, resolved)
		return
	case namedAsPTX(path):
		f.err = notRead(f.origin(), errPipe)
	default:
		return
	}
	l.files = append(l.files, f)
}

// regular lists a file if its name or its content says that it matters.
func (l *listing) regular(f file, resolved string) {
	found, err := l.look(f)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return
	case err != nil:
		f.err = notRead(f.origin(), err)
	case found == nothing, found == machineCode && !l.options.Thorough:
		return
	default:
		l.seen[resolved] = false
		f.optional = found != holdsPTX
		f.cache = cacheEntry(f.path)
	}
	l.files = append(l.files, f)
}

func (l *listing) look(f file) (content, error) {
	if namedAsPTX(f.path) {
		return holdsPTX, nil
	}
	data, err := os.Open(f.path)
	if err != nil {
		return nothing, err
	}
	defer data.Close() //nolint:errcheck // only read
	return sniff(f.path, io.NewSectionReader(data, 0, f.size()), l.options.Thorough)
}
