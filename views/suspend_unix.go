//go:build unix

package views

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopJob stops the process, and returns once a shell has continued it. The system drops
// the signal where no shell could, as when tmux or ssh runs ptxview directly.
func stopJob() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
		return err
	}
	// The first wait runs out while the process is stopped, so only the second tells.
	for range 2 {
		select {
		case <-continued:
			return nil
		case <-time.After(100 * time.Millisecond):
		}
	}
	return errors.New("there is no shell to suspend to")
}
