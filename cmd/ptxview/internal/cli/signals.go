package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// interrupted is the cause of a context that a signal ended.
type interrupted struct{ signal syscall.Signal }

func (i interrupted) Error() string { return "stopped by a signal: " + i.signal.String() }

// signalGrace is how long a command has to clean up, should it be stuck in a write.
const signalGrace = 3 * time.Second

// watchSignals ends the context at a signal, until the returned function is called.
func watchSignals(stop context.CancelCauseFunc) (release func()) {
	// With SIGPIPE caught, a write to a closed pipe fails and the command cleans up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	done := make(chan struct{})
	go func() {
		select {
		case <-done:
		case s := <-signals:
			number, _ := s.(syscall.Signal)
			stop(interrupted{number})
			time.AfterFunc(signalGrace, func() { os.Exit(exitSignal + int(number)) })
		}
	}()
	return func() { close(done) }
}
