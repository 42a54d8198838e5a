// Package cudatool finds the programs of the user's CUDA toolkit, and runs them so that
// none outlives its context.
package cudatool

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Locate returns the path of a tool. named is what the user gave to --NAME-path: the
// program or its folder, or "" to search. Its errors say what to do.
func Locate(name, named string) (string, error) {
	if named == "" {
		if found, ok := Search(name); ok {
			return found, nil
		}
		return "", fmt.Errorf("%s is not %s: install the CUDA toolkit, or name it with --%[1]s-path", name, Searched)
	}
	// As in a shell, a bare name means PATH and never a program in the working folder.
	found, lookErr := exec.LookPath(named)
	if lookErr == nil {
		return filepath.Abs(found)
	}
	if info, err := os.Stat(named); err == nil && info.IsDir() {
		if found, ok := LookIn(named, name); ok {
			return found, nil
		}
		return "", fmt.Errorf("--%s-path: there is no %[1]s in %s", name, named)
	}
	return "", fmt.Errorf("--%s-path: cannot run %s: %w", name, named, RootCause(lookErr))
}

// RootCause returns the innermost error, without the tool's name that exec puts around it.
func RootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
