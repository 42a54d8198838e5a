package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

// A file is one thing to read, or the reason why it cannot be.
type file struct {
	path  string
	info  fs.FileInfo // nil for standard input and with err
	err   error
	cache *model.CacheEntry
}

func (f file) regular() bool { return f.info != nil && f.info.Mode().IsRegular() }

func (f file) size() int64 {
	if !f.regular() {
		return 0
	}
	return f.info.Size()
}

func (f file) origin() model.Origin {
	origin := model.Origin{Input: f.path, Cache: f.cache}
	if f.regular() {
		origin.Modified = f.info.ModTime()
	}
	return origin
}

// A listing is what a list of paths stands for at one moment.
type listing struct {
	files   []file
	folders []string

	ctx  context.Context
	seen map[string]bool // real paths, true for the folders being walked
}

func list(ctx context.Context, paths []string) *listing {
	l := &listing{ctx: ctx}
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
	if !slices.ContainsFunc(l.files[first:], func(f file) bool { return !errors.Is(f.err, ErrSkipped) }) {
		l.files = append(l.files, file{path: path, err: noPTX("the folder holds no PTX file and no binary with PTX")})
	}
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
	// Beside a Triton kernel lie only the earlier stages of its compilation.
	inCache := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), tritonGroupPrefix) })
	for _, entry := range entries {
		if l.ctx.Err() != nil {
			return
		}
		if name := entry.Name(); name != ".git" && (!inCache || entry.IsDir() || namedAsPTX(name)) {
			l.entry(filepath.Join(path, name), filepath.Join(resolved, name), entry)
		}
	}
}

func (l *listing) entry(path, resolved string, entry fs.DirEntry) {
	named := namedAsPTX(path)
	info, err := os.Stat(path)
	if err == nil && entry.Type()&fs.ModeSymlink != 0 {
		resolved = realPath(resolved)
	}
	walking, seen := l.seen[resolved]
	switch {
	case err != nil:
	case walking:
		err = skipped(errors.New("the link loops back to a folder above it"))
	case seen:
		return // libx.so and libx.so.1 are one library
	case info.IsDir():
		l.folder(path, resolved)
		return
	case !info.Mode().IsRegular() && named:
		err = skipped(errors.New("a pipe or a device is read only when named as an input"))
	case !info.Mode().IsRegular():
		return
	case !named:
		var holds bool
		if holds, err = holdsPTX(path, info.Size()); err == nil && !holds {
			return
		}
	}
	switch {
	case err == nil:
		l.seen[resolved] = false
		l.files = append(l.files, file{path: path, info: info, cache: cacheEntry(path)})
	case named || errors.Is(err, ErrSkipped):
		l.files = append(l.files, file{path: path, err: err})
	case !errors.Is(err, fs.ErrNotExist): // a compiler's temporary files come and go
		l.files = append(l.files, file{path: path, err: skipped(err)})
	}
}

func namedAsPTX(path string) bool {
	path = strings.ToLower(path)
	for _, format := range compressions {
		path = strings.TrimSuffix(path, format.extension)
	}
	return strings.HasSuffix(path, ".ptx")
}

// holdsPTX looks into a file whose name does not tell.
func holdsPTX(path string, size int64) (bool, error) {
	const sniffed = 4096
	data, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer data.Close() //nolint:errcheck // only read
	head, err := io.ReadAll(io.LimitReader(data, min(size, sniffed)))
	if err != nil || !container.Recognize(head) {
		return textStart().Match(head), err
	}
	for entry, err := range container.Entries(data, size) {
		if entry.Kind == container.PTX || err != nil && !errors.Is(err, container.ErrCubin) && !errors.Is(err, container.ErrWindows) {
			return true, nil // reading it reports the damage
		}
	}
	return false, nil
}
