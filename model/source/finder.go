package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"ptxview/model"
)

// A path in PTX can name anything, so what is read and kept is bounded.
const (
	maxFileBytes   = 8 << 20
	maxCachedBytes = 64 << 20
	maxPathParts   = 64
)

// File is the text of a source file.
type File struct {
	Path  string   // where it was found
	Lines []string // without their endings
}

// Text returns a line by its number, or "" when the file is nil or has no such line.
func (f *File) Text(number int) string {
	if f == nil || number < 1 || number > len(f.Lines) {
		return ""
	}
	return f.Lines[number-1]
}

// Finder finds source files and remembers them. It is safe for concurrent use.
// Make a new one to see files that have changed.
type Finder struct {
	Dirs []string // folders that the user named, which are searched first

	mu     sync.Mutex
	found  map[request]outcome
	cached int
}

type request struct{ input, path string }

type outcome struct {
	file *File
	err  error
}

// Open reads the file that a module names by path. It looks under each of Dirs,
// then at the path itself, then beside the module's input. In a folder it tries
// each suffix of the path, from the longest, since sources move between
// machines. The error wraps [fs.ErrNotExist] when there is no such file.
func (f *Finder) Open(m *model.Module, path string) (*File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := request{m.Input, path}
	result, ok := f.found[key]
	if !ok {
		result.file, result.err = readFirst(path, f.candidates(key))
		if f.found == nil || f.cached > maxCachedBytes {
			f.found, f.cached = map[request]outcome{}, 0
		}
		f.found[key] = result
		f.cached += len(path) + result.file.size()
	}
	return result.file, result.err
}

func (f *File) size() (bytes int) {
	if f != nil {
		for _, line := range f.Lines {
			bytes += len(line) + 16
		}
	}
	return bytes
}

func (f *Finder) candidates(r request) []string {
	parts := strings.FieldsFunc(r.path, func(c rune) bool { return c == '/' || c == '\\' })
	parts = parts[max(0, len(parts)-maxPathParts):]
	var paths []string
	under := func(dir string) {
		for i := range parts {
			if suffix := filepath.Join(parts[i:]...); filepath.IsLocal(suffix) {
				paths = append(paths, filepath.Join(dir, suffix))
			}
		}
	}
	for _, dir := range f.Dirs {
		under(dir)
	}
	beside := filepath.Dir(r.input)
	if !filepath.IsAbs(r.path) {
		paths = append(paths, filepath.Join(beside, r.path))
	}
	paths = append(paths, r.path)
	under(beside)
	under(filepath.Join(beside, "src"))
	return paths
}

// readFirst returns the first candidate that can be read, or else the first
// reason that is more than "not there".
func readFirst(path string, candidates []string) (*File, error) {
	var refusal error
	for _, candidate := range candidates {
		file, err := read(candidate)
		if err == nil {
			return file, nil
		}
		if refusal == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			refusal = err
		}
	}
	if refusal != nil {
		return nil, refusal
	}
	return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
}

func read(path string) (*File, error) {
	// Opening a device can act on it, so look first.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	switch {
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFileBytes>>20)
	}
	// The path may have become a FIFO since.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	// Files under /proc claim to be regular and empty, and some never end.
	data, err := io.ReadAll(io.LimitReader(file, info.Size()))
	if err != nil {
		return nil, err
	}
	found := &File{Path: path}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		found.Lines = append(found.Lines, strings.TrimRight(line, "\r\n"))
	}
	return found, nil
}
