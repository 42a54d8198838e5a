package terminal

import "os/exec"

// control is never reached: Start fails on Windows, which has no such terminals.
func control(*exec.Cmd) {}
