// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates path with what fill writes. If anything fails, path is as it was
// and nothing is left beside it. Unless replace is set, a path that exists gives
// an error that wraps [fs.ErrExist]. A device or a pipe is written directly.
func Write(path string, replace bool, fill func(io.Writer) error) error {
	err := write(path, replace, fill)
	// The user never named the temporary file.
	if cause := new(fs.PathError); errors.As(err, &cause) && filepath.Ext(cause.Path) == suffix {
		return &fs.PathError{Op: "cannot write", Path: path, Err: cause.Err}
	}
	return err
}

const suffix = ".ptxview-partial"

func write(path string, replace bool, fill func(io.Writer) error) error {
	exists := &fs.PathError{Op: "cannot write", Path: path, Err: fs.ErrExist}
	if _, err := os.Lstat(path); err == nil && !replace {
		return exists
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return fillFile(path, 0, 0, fill)
		}
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temporary := filepath.Join(filepath.Dir(path), "."+rand.Text()+suffix)
	defer func() { _ = os.Remove(temporary) }()
	if err := fillFile(temporary, os.O_CREATE|os.O_EXCL, mode, fill); err != nil {
		return err
	}
	if !replace {
		// A link fails if the name was taken meanwhile. Not every file system has links.
		switch err := os.Link(temporary, path); {
		case err == nil:
			return nil
		case errors.Is(err, fs.ErrExist):
			return exists
		}
	}
	return os.Rename(temporary, path)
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
