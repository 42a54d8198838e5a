package views

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/cancelreader"

	"ptxview/views/internal/task"
)

// Exec gives the terminal to a command.
func (e *explorer) Exec(words []string, done func(error)) {
	command := exec.CommandContext(e.tasks.Context, words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = e.config.Keys, e.config.Screen, os.Stderr
	e.goAway(command.Run, done)
}

func (e *explorer) suspend() {
	e.goAway(stopJob, func(err error) {
		if err != nil {
			e.Fail(err)
		}
	})
}

// goAway leaves the terminal as it was found while something else runs. Keys wait until then.
func (e *explorer) goAway(run func() error, done func(error)) {
	source := e.keyboard.source
	source.pause()
	e.keyboard.away = true
	meanwhile := func() error {
		defer source.resume()
		return run()
	}
	e.tasks.Send(tea.Exec(errand(meanwhile), func(err error) tea.Msg {
		return task.Done(func() {
			e.keyboard.away = false
			e.tasks.Send(tea.EnableMouseCellMotion) // Bubble Tea does not turn the mouse back on
			done(err)
		})
	}))
}

// errand is a tea.ExecCommand that brings its own streams.
type errand func() error

func (run errand) Run() error      { return run() }
func (errand) SetStdin(io.Reader)  {}
func (errand) SetStdout(io.Writer) {}
func (errand) SetStderr(io.Writer) {}

// keySource is the terminal as Bubble Tea reads it. Given the file itself, Bubble Tea opens
// three descriptors to interrupt its reads each time it takes the terminal back, and
// never closes them. A keySource has no Name, which is how Bubble Tea knows a file, and
// interrupts the reads itself. A nil one does nothing.
type keySource struct {
	terminalFile
	file   *os.File
	mutex  sync.Mutex // held during a read
	reader cancelreader.CancelReader
}

type terminalFile interface {
	io.WriteCloser
	Fd() uintptr
}

// newKeySource returns nil where Bubble Tea has to read the file itself.
func newKeySource(file *os.File) *keySource {
	if runtime.GOOS == "windows" {
		return nil // Keys come there as the console's events.
	}
	reader, err := cancelreader.NewReader(file)
	if err != nil {
		return nil
	}
	return &keySource{terminalFile: file, file: file, reader: reader}
}

func (s *keySource) Read(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.reader.Read(p)
}

func (s *keySource) pause() {
	if s != nil {
		s.reader.Cancel()
	}
}

func (s *keySource) resume() {
	if s == nil {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_ = s.reader.Close() // It was only read.
	if reader, err := cancelreader.NewReader(s.file); err == nil {
		s.reader = reader
	}
}
