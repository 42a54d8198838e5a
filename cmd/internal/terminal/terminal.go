// Package terminal runs a program on a pseudo-terminal and reads its screen. The
// tests, the benchmark and the screenshots share it.
//
// The terminal is bare: it answers no query, as some real ones do not.
package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience is generous because no result depends on it, only a failure's report.
const patience = time.Minute

// Session is a program on a terminal.
type Session struct {
	Cmd     *exec.Cmd
	Started time.Time
	// TTY is the program's end, for reading the terminal's modes.
	TTY *os.File

	pty     *os.File
	changed chan struct{}
	exited  chan struct{}

	mutex   sync.Mutex
	screen  *vt.Emulator
	raw     []byte
	arrived time.Time // when the latest output did
}

// Start runs cmd with the terminal on those of its standard streams that are
// nil, of which standard error must be one.
func Start(cmd *exec.Cmd, width, height int) (*Session, error) {
	s := &Session{Cmd: cmd, screen: vt.NewEmulator(width, height), changed: make(chan struct{}, 1), exited: make(chan struct{})}
	var err error
	if s.pty, s.TTY, err = pty.Open(); err != nil {
		return nil, err
	}
	if err := s.Resize(width, height); err != nil {
		return nil, err
	}
	if cmd.Stdin == nil {
		cmd.Stdin = s.TTY
	}
	if cmd.Stdout == nil {
		cmd.Stdout = s.TTY
	}
	cmd.Stderr = s.TTY
	cmd.Env = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor"}, withoutLookSettings(cmd)...)
	control(cmd)
	s.Started = time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(io.Discard, s.screen) }() // its answers to queries
	go s.read()
	go func() {
		_ = cmd.Wait()
		close(s.exited)
	}()
	return s, nil
}

// withoutLookSettings keeps a caller's explicit settings, and drops inherited ones.
func withoutLookSettings(cmd *exec.Cmd) (env []string) {
	for _, setting := range os.Environ() {
		switch name, _, _ := strings.Cut(setting, "="); name {
		case "TERM", "COLORTERM", "NO_COLOR", "COLORFGBG", "PTXVIEW_THEME", "TMUX", "CLICOLOR", "CLICOLOR_FORCE", "VISUAL":
		default:
			env = append(env, setting)
		}
	}
	return append(env, cmd.Env...)
}

func (s *Session) read() {
	buffer := make([]byte, 64<<10)
	for {
		n, err := s.pty.Read(buffer)
		s.mutex.Lock()
		s.arrived, s.raw = time.Now(), append(s.raw, buffer[:n]...)
		_, _ = s.screen.Write(buffer[:n])
		s.mutex.Unlock()
		select {
		case s.changed <- struct{}{}:
		default:
		}
		if err != nil {
			return
		}
	}
}

// Type sends keys, as the bytes that a terminal would.
func (s *Session) Type(keys string) error {
	_, err := s.pty.WriteString(keys)
	return err
}

// Resize changes the terminal's size.
func (s *Session) Resize(width, height int) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.screen.Resize(width, height)
	return pty.Setsize(s.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

// Screen returns the text that shows.
func (s *Session) Screen() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.screen.String()
}

// Cells returns the screen with its colours, by row.
func (s *Session) Cells() [][]uv.Cell {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	rows := make([][]uv.Cell, s.screen.Height())
	for y := range rows {
		for x := range s.screen.Width() {
			rows[y] = append(rows[y], *s.screen.CellAt(x, y))
		}
	}
	return rows
}

// Raw returns every byte that the program has written.
func (s *Session) Raw() []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return bytes.Clone(s.raw)
}

// WaitFor waits until the screen shows text, and returns when that output arrived.
func (s *Session) WaitFor(text string) (time.Time, error) {
	return s.WaitUntil(fmt.Sprintf("%q", text), func(screen string) bool { return strings.Contains(screen, text) })
}

// WaitUntil is WaitFor with any condition, which what describes.
func (s *Session) WaitUntil(what string, holds func(screen string) bool) (time.Time, error) {
	deadline, exited := time.After(patience), s.exited
	for {
		s.mutex.Lock()
		screen, arrived := s.screen.String(), s.arrived
		s.mutex.Unlock()
		if holds(screen) {
			return arrived, nil
		}
		select {
		case <-s.changed:
		case <-exited:
			deadline, exited = time.After(2*time.Second), nil // for its last output
		case <-deadline:
			return arrived, fmt.Errorf("the screen never showed %s:\n%s", what, screen)
		}
	}
}

// Wait returns the program's exit code, or -1 if a signal killed it.
func (s *Session) Wait() (int, error) {
	select {
	case <-s.exited:
		return s.Cmd.ProcessState.ExitCode(), nil
	case <-time.After(patience):
		return 0, fmt.Errorf("the program did not end:\n%s", s.Screen())
	}
}

// Close ends the program if it still runs, and frees the terminal.
func (s *Session) Close() {
	_ = s.Cmd.Process.Kill()
	<-s.exited
	_ = s.TTY.Close()
	_ = s.pty.Close()
}
