// Package views is the explorer: a Bubble Tea program over modules that load in
// the background. It lays the panes out and routes keys to them. The panes are
// packages of their own, listed in features.go.
package views

import (
	"context"
	"errors"
	"io"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/term"

	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/warp"
	"ptxview/parser/load"
)

// Config says what to explore, and how. Only Inputs, Keys and Screen are required.
type Config struct {
	Keys, Screen *os.File // the terminal

	// Inputs says what to read. Its Paths, its Selection and the memory to parse in count.
	Inputs load.Request
	// Changes receives when the inputs should be read again.
	Changes <-chan struct{}
	// Baseline, when set, is the paths of an earlier build, and the explorer opens on what changed since.
	Baseline []string
	// Compare steers a comparison, apart from its Keep. SortChangesBy may be nil.
	Compare       diff.Options
	SortChangesBy *figure.Column
	// Input and Line say where to open, when Line is not 0.
	Input string
	Line  int

	Theme      string // "dark", "light", or "" to ask the terminal
	Color      string // "always", "never", or "" to go by the environment
	SourceDirs []string
	Assembler  ptxas.Options
	Assemble   bool // at once, and not only when asked

	// Launch is what the warps are followed under, until the user sets another.
	Launch warp.Launch

	// Pick makes the export key end the explorer, and return the selection.
	Pick bool
}

// Result is what a run of the explorer leaves.
type Result struct {
	// Picked writes the JSON of what the user picked. It is nil if nothing was.
	Picked func(context.Context, io.Writer) error
	// Failures are the errors of the inputs that could not be read, and any gaps that left nothing to show.
	Failures []error
	// Untaken is set if no kernel of the whole input takes one of the launch's arguments.
	Untaken error
}

// framesPerSecond is Bubble Tea's highest. A key waits half a frame on average.
const framesPerSecond = 120

// Run runs the explorer until the user quits, ctx ends, or the inputs turn out to
// hold no module. The terminal is restored, and no child process is left.
func Run(ctx context.Context, config Config) (Result, error) {
	work, stop := context.WithCancel(ctx)
	defer stop()
	width, height, _ := term.GetSize(config.Screen.Fd())
	e := newExplorer(work, config, terminal{output: config.Screen, width: width, height: height, profile: colorProfile(config.Color)})
	var err error
	if e.prepare() {
		var keys io.Reader = config.Keys
		if source := newKeySource(config.Keys); source != nil {
			keys, e.keyboard.source = source, source
			defer source.pause()
		}
		_, err = tea.NewProgram(e, tea.WithInput(keys), tea.WithOutput(config.Screen), tea.WithContext(ctx),
			tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler()).Run()
	}
	stop()
	e.close()
	if errors.Is(err, tea.ErrProgramKilled) && ctx.Err() != nil {
		err = ctx.Err()
	}
	return Result{e.picked, e.load.Errors(), e.load.Untaken(&e.config.Launch)}, err
}
