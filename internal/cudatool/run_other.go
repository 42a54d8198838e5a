//go:build !linux

package cudatool

import "os/exec"

// Run runs a command that dies with its context.
func Run(command *exec.Cmd) error { return command.Run() }
