// Package untrusted is the one way to read a file whose path comes from an input.
// Such a path can name anything: a key, a device, or a link to either.
package untrusted

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Policy says which files may be read. It is judged with all links resolved.
type Policy struct {
	Kind       string   // what is wanted, as in "a source file"
	Extensions []string // in lower case, with their dots
	MaxBytes   int64
	// Folders, unless it is nil, holds those that the file must lie in or under.
	Folders []string
}

// ErrOutside is for a file that lies in none of a policy's folders.
var ErrOutside = errors.New("outside the folders that may be read")

// Read returns a file's content. The error wraps [fs.ErrNotExist] if there is none.
func (p Policy) Read(path string) ([]byte, error) {
	// Merely looking at \\host\share makes Windows log in to that host.
	if len(filepath.VolumeName(path)) > len("C:") && !p.holds(path) {
		return nil, fmt.Errorf("%s is %w", path, ErrOutside)
	}
	resolved, err := Resolve(path)
	if errors.Is(err, syscall.ENOTDIR) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, err
	}
	// Opening a device can act on it, so look first.
	info, err := os.Stat(resolved)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case !slices.Contains(p.Extensions, strings.ToLower(filepath.Ext(resolved))):
		return nil, fmt.Errorf("%s does not have the extension of %s", path, p.Kind)
	case p.Folders != nil && !p.holds(resolved):
		return nil, fmt.Errorf("%s is %w", path, ErrOutside)
	case info.Size() > p.MaxBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, p.MaxBytes>>20)
	}
	// The path may have become a FIFO since.
	file, err := os.OpenFile(resolved, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	// Files under /proc claim to be regular and empty, and some never end.
	return io.ReadAll(io.LimitReader(file, info.Size()))
}

func (p Policy) holds(resolved string) bool {
	return slices.ContainsFunc(p.Folders, func(folder string) bool { return Within(folder, resolved) })
}

// Resolve returns the absolute path of a file, without links.
func Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		folder, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// Join would drop a ".." along with the link before it.
		path = folder + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}

// Within reports whether a resolved path lies in or under a folder.
func Within(folder, resolved string) bool {
	folder, err := Resolve(folder)
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(folder, resolved)
	return err == nil && filepath.IsLocal(relative)
}
