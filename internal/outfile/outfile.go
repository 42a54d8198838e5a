// Package outfile is the one way to write a file: never over an input, and whole or
// not at all.
package outfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"ptxview/internal/lazy"
)

// ErrInput is for a path that leads to one of the inputs. Nothing overrides it.
var ErrInput = errors.New("it is an input")

// Options say what may be replaced.
type Options struct {
	// IsInput reports whether a file that exists is one of the inputs.
	IsInput func(fs.FileInfo) bool
	// Force replaces any other file.
	Force bool
	// IsEarlier, if set, tells from its first bytes that a file is an earlier result of
	// the same kind. That, or an empty file, is replaced without Force unless it is read-only.
	IsEarlier func(head []byte) bool
}

// Write creates path with what fill writes. If anything fails, path is as it was and
// nothing is left beside it. A file that may not be replaced gives an error that wraps
// [ErrInput] or [fs.ErrExist], before fill is called. A device, a pipe or an open
// descriptor such as /dev/stdout is appended to.
func Write(path string, options Options, fill func(io.Writer) error) error {
	err := write(path, options, fill)
	// The user never named the temporary file.
	if cause := new(fs.PathError); errors.As(err, &cause) && filepath.Ext(cause.Path) == suffix {
		return refusal(path, cause.Err)
	}
	return err
}

const suffix = ".ptxview-partial"

func refusal(path string, cause error) error {
	return &fs.PathError{Op: "cannot write", Path: path, Err: cause}
}

func write(path string, options Options, fill func(io.Writer) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return create(path, options.Force, fill)
	}
	if info.Mode().IsRegular() && options.IsInput(info) {
		return refusal(path, ErrInput)
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, _ := stream.Stat(); os.SameFile(own, info) {
			return fill(stream)
		}
	}
	if !info.Mode().IsRegular() || isDescriptor(path) {
		return fillFile(path, os.O_APPEND, 0, fill)
	}
	if !options.Force && !options.mayReplace(path, info) {
		return refusal(path, fs.ErrExist)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return beside(target, info.Mode().Perm(), fill, func(temporary string) error { return os.Rename(temporary, target) })
}

func (o Options) mayReplace(path string, info fs.FileInfo) bool {
	const writable = 0o200
	if o.IsEarlier == nil || info.Mode()&writable == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // only read
	head, err := io.ReadAll(io.LimitReader(file, 4096))
	return err == nil && (len(head) == 0 || o.IsEarlier(head))
}

var descriptorFolder = lazy.Regexp(`^(/dev|/proc/.+)/fd$`)

// isDescriptor reports whether a path leads to a file through a descriptor that the
// shell has opened. What the file holds is then the shell's to keep or drop.
func isDescriptor(path string) bool {
	const mostLinks = 40
	for range mostLinks {
		folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
		if descriptorFolder().MatchString(folder) {
			return true
		}
		target, err := os.Readlink(path)
		if err != nil {
			return false
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return false
}

// create writes a file where there is none, or only a broken link.
func create(path string, force bool, fill func(io.Writer) error) error {
	if _, err := os.Lstat(path); err == nil && !force {
		return refusal(path, fs.ErrExist)
	}
	return beside(path, 0o666, fill, func(temporary string) error {
		// A link fails if the name was taken meanwhile. Not every file system has links.
		err := os.Link(temporary, path)
		switch {
		case err == nil:
			return nil
		case errors.Is(err, fs.ErrExist) && !force:
			return refusal(path, fs.ErrExist)
		}
		return os.Rename(temporary, path)
	})
}

// beside fills a temporary file next to path, and lets finish put it in place.
func beside(path string, mode fs.FileMode, fill func(io.Writer) error, finish func(temporary string) error) error {
	temporary := filepath.Join(filepath.Dir(path), "."+rand.Text()+suffix)
	defer func() { _ = os.Remove(temporary) }()
	if err := fillFile(temporary, os.O_CREATE|os.O_EXCL, mode, fill); err != nil {
		return err
	}
	return finish(temporary)
}

func fillFile(path string, flags int, mode fs.FileMode, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	if err := fill(file); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}
