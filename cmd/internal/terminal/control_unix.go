//go:build !windows

package terminal

import (
	"os/exec"
	"syscall"
)

// control makes the terminal on standard error the one that /dev/tty names.
func control(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 2}
}
