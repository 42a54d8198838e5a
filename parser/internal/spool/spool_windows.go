package spool

import (
	"os"

	"golang.org/x/sys/windows"
)

func createIn(folder string) (*os.File, error) {
	return create(nameIn(folder), windows.O_FILE_FLAG_DELETE_ON_CLOSE)
}
