//go:build !linux

package ptxas

import (
	"os"
	"os/exec"

	"ptxview/internal/cudatool"
)

// A scratch is a file for a tool.
type scratch struct{ *os.File }

func newScratch(name string) (*scratch, error) {
	file, err := os.CreateTemp("", "ptxview-*-"+name)
	return &scratch{file}, err
}

// path names the file for a tool that is run with files.
func (s *scratch) path(...*scratch) string { return s.Name() }

func (s *scratch) discard() {
	_ = s.Close()
	_ = os.Remove(s.Name())
}

func runTethered(command *exec.Cmd, _ []*scratch) error { return cudatool.Run(command) }
