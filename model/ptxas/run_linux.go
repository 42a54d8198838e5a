package ptxas

import (
	"os"
	"os/exec"
	"slices"
	"strconv"

	"ptxview/internal/cudatool"

	"golang.org/x/sys/unix"
)

// A scratch is a file for a tool. It has no name on any disk, so not even SIGKILL
// can leave it behind.
type scratch struct{ *os.File }

func newScratch(name string) (*scratch, error) {
	descriptor, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return &scratch{os.NewFile(uintptr(descriptor), name)}, nil
}

// path names the file for a tool that is run with files.
func (s *scratch) path(files ...*scratch) string {
	const firstExtra = 3
	return "/dev/fd/" + strconv.Itoa(firstExtra+slices.Index(files, s))
}

func (s *scratch) discard() { _ = s.Close() }

// runTethered runs a command that dies with its context, its own children too,
// and with this process.
func runTethered(command *exec.Cmd, files []*scratch) error {
	for _, file := range files {
		command.ExtraFiles = append(command.ExtraFiles, file.File)
	}
	return cudatool.Run(command)
}
