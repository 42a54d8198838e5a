// Package views is the explorer: a Bubble Tea program over modules that load in
// the background.
package views

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/views/internal/screen"
	"ptxview/views/internal/workspace"
)

// Loading is one reading of some inputs.
type Loading struct {
	// Modules yields what parser.Modules does with Partial set, for each input in
	// turn, and goes on after an input's error.
	Modules iter.Seq2[*model.Module, error]
	// Progress returns the bytes read and their total, which is 0 if unknown.
	Progress func() (done, total int64)
}

// Config says what to explore, and how. Only Load, Keys and Screen are required.
type Config struct {
	Keys, Screen *os.File // the terminal

	// Load starts to read the inputs, and stops when its context ends.
	Load func(context.Context) Loading
	// Changes receives when the inputs should be read again.
	Changes <-chan struct{}
	// Baseline, when set, reads an earlier build, and the explorer opens on what changed since.
	Baseline func(context.Context) Loading
	// Keep picks the functions to show.
	Keep func(*model.Function) bool
	// Input and Line say where to open, when Line is not 0.
	Input string
	Line  int

	Theme      string // "dark", "light", or "" to ask the terminal
	Color      string // "always", "never", or "" to go by the environment
	SourceDirs []string
	Assembler  ptxas.Options
	Assemble   bool // at once, and not only when asked

	// Pick makes the export key end the explorer, and return the selection.
	Pick bool
	// Save writes a file. Unless replace is set, it fails with fs.ErrExist on one that exists.
	Save func(path string, replace bool, fill func(io.Writer) error) error
}

// Result is what a run of the explorer leaves.
type Result struct {
	// Picked writes the JSON of what the user picked. It is nil if nothing was.
	Picked func(context.Context, io.Writer) error
	// Failures are the errors of the inputs that could not be read.
	Failures []error
}

// framesPerSecond is Bubble Tea's highest. A key waits half a frame on average.
const framesPerSecond = 120

// Run runs the explorer until the user quits, ctx ends, or the inputs turn out to
// hold no module. The terminal is restored, and no child process is left.
func Run(ctx context.Context, config Config) (Result, error) {
	work, stop := context.WithCancel(ctx)
	defer stop()
	width, height, _ := term.GetSize(config.Screen.Fd())
	explorer := screen.New(work, screen.Config{
		Output: config.Screen, Width: width, Height: height, Profile: colorProfile(config.Color), Theme: config.Theme,
		Load: opener(config.Load, config.Keep), Baseline: opener(config.Baseline, config.Keep), Changes: config.Changes,
		Input: config.Input, Line: config.Line, SourceDirs: config.SourceDirs,
		Assembler: config.Assembler, Assemble: config.Assemble, Pick: config.Pick, Save: config.Save,
	})
	var err error
	if explorer.Prepare() {
		_, err = tea.NewProgram(explorer, tea.WithInput(config.Keys), tea.WithOutput(config.Screen), tea.WithContext(ctx),
			tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler()).Run()
	}
	stop()
	picked, failures := explorer.Finish()
	if errors.Is(err, tea.ErrProgramKilled) && ctx.Err() != nil {
		err = ctx.Err()
	}
	return Result{picked, failures}, err
}

func opener(load func(context.Context) Loading, keep func(*model.Function) bool) screen.Opener {
	if load == nil {
		return nil
	}
	return func(ctx context.Context) (*workspace.Workspace, func() (done, total int64)) {
		loading := load(ctx)
		return workspace.Load(workspace.Source(loading.Modules), keep), loading.Progress
	}
}

// colorProfile goes by the environment alone: termenv's own choice drops colour
// whenever CI is set or standard output is a pipe, as it is with --pick.
func colorProfile(when string) termenv.Profile {
	if when == "never" || when != "always" && os.Getenv("NO_COLOR") != "" {
		return termenv.Ascii
	}
	switch profile := colorprofile.Env(os.Environ()); {
	case profile == colorprofile.TrueColor:
		return termenv.TrueColor
	case profile == colorprofile.ANSI:
		return termenv.ANSI
	case profile == colorprofile.ANSI256 || when == "always":
		return termenv.ANSI256
	}
	return termenv.Ascii
}
