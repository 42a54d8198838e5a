// Package spool makes scratch files that never outlive the program.
package spool

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
)

// Create returns an empty file that the system deletes when it is closed, or
// when the process dies. The user's cache folder comes first, because the
// temporary one is often memory.
func Create() (*os.File, error) {
	if cache, err := os.UserCacheDir(); err == nil && os.MkdirAll(cache, 0o700) == nil {
		if file, err := createIn(cache); err == nil {
			return file, nil
		}
	}
	file, err := createIn(os.TempDir())
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch file: %w", err)
	}
	return file, nil
}

func create(path string, flags int) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|flags, 0o600)
}

func nameIn(folder string) string { return filepath.Join(folder, "ptxview-"+rand.Text()) }
