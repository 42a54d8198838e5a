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
		return "", fmt.Errorf("%s is not on PATH, or under CUDA_HOME or CUDA_PATH: "+
			"install the CUDA toolkit, or name it with --%[1]s-path", name)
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

// Search looks for a tool on PATH, and then under CUDA_HOME and CUDA_PATH.
func Search(name string) (string, bool) {
	if path, err := exec.LookPath(name); err == nil {
		return path, true
	}
	for _, variable := range []string{"CUDA_HOME", "CUDA_PATH"} {
		if folder := os.Getenv(variable); folder != "" {
			if path, ok := LookIn(folder, name); ok {
				return path, true
			}
		}
	}
	return "", false
}

// LookIn looks for a tool in a folder, or in the bin folder there.
func LookIn(folder, name string) (string, bool) {
	folder, _ = filepath.Abs(folder)
	for _, path := range []string{filepath.Join(folder, "bin", name), filepath.Join(folder, name)} {
		if path, err := exec.LookPath(path); err == nil {
			return path, true
		}
	}
	return "", false
}

// RootCause returns the innermost error, without the tool's name that exec puts around it.
func RootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
