//go:build !linux

package cli

// addressRoom returns 0: only Linux enforces a limit on address space.
func addressRoom() int64 { return 0 }
