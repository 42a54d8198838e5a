//go:build !windows

package spool

import "os"

func createIn(folder string) (*os.File, error) {
	file, err := create(nameIn(folder), 0)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
