//go:build !windows

package parser

import "os"

// createNameless returns a file that disappears when it is closed.
func createNameless(folder string) (*os.File, error) {
	file, err := os.CreateTemp(folder, "ptxview-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
