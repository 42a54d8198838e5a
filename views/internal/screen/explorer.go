// Package screen is the explorer's Bubble Tea model. Each pane has a file and a
// state of its own; [Explorer] owns them, lays them out and routes keys to them.
package screen

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
)

// Opener starts to load some inputs, and returns how to follow the progress.
type Opener func(context.Context) (w *workspace.Workspace, progress func() (done, total int64))

// Config is views.Config with the terminal's facts filled in.
type Config struct {
	Output        io.Writer
	Width, Height int
	Profile       termenv.Profile
	Theme         string

	Load, Baseline Opener
	Changes        <-chan struct{}
	Input          string
	Line           int

	SourceDirs []string
	Assembler  ptxas.Options
	Assemble   bool
	Pick       bool
	Save       func(path string, replace bool, fill func(io.Writer) error) error
}

// Explorer is the whole screen.
type Explorer struct {
	config        Config
	theme         *paint.Theme
	width, height int
	tasks         tasks
	keyboard      keyboard

	workspace *workspace.Workspace
	snapshot  workspace.Snapshot
	progress  func() (done, total int64)
	stalled   bool // a pipe is open, and has gone quiet
	// previous is the build before this one: the baseline, or the one before a reload.
	previous *workspace.Workspace
	stale    bool // the inputs have changed into something that cannot be shown

	outline   *outline
	listing   *listing
	inspector *inspector
	sources   *sourcePane
	machine   *machinePane
	table     *table // nil until it is first opened
	assembler assembler
	problems  problems

	view
	history history
	prompt  *prompt  // takes the keys while it is open
	finding *finding // what n and N step through
	notice  paint.Line
	raw     bool // names and operands as the file has them
	zoomed  bool
	areas   []area // of the last frame, for the mouse

	picked  func(context.Context, io.Writer) error
	scratch string // a file that the editor has open
}

// view is which panes are on the screen.
type view struct {
	main    pane  // the listing, or something that takes the whole screen
	side    pane  // the inspector, the source or the machine code
	results *list // under the listing, or nil
	focus   pane
}

// New starts to load the inputs.
func New(ctx context.Context, config Config) *Explorer {
	e := &Explorer{config: config, width: config.Width, height: config.Height}
	if e.width <= 0 || e.height <= 0 {
		e.width, e.height = 80, 24
	}
	e.tasks.ctx = ctx
	e.theme = paint.NewTheme(config.Profile, config.Theme == "dark" || config.Theme == "" && !lightByEnvironment())
	e.outline, e.listing, e.inspector = newOutline(e), newListing(e), &inspector{Explorer: e}
	e.sources, e.machine = newSourcePane(e), &machinePane{Explorer: e}
	e.view = view{main: e.listing, side: e.inspector, focus: e.outline}
	e.workspace, e.progress = config.Load(ctx)
	e.snapshot.Loading = true
	return e
}

// lightByEnvironment reads COLORFGBG, which ends in the background's ANSI colour.
func lightByEnvironment() bool {
	colors := os.Getenv("COLORFGBG")
	return strings.HasSuffix(colors, ";7") || strings.HasSuffix(colors, ";15")
}

// firstWait is how long the first frame may wait for something to show.
const firstWait = 50 * time.Millisecond

// Prepare waits a moment for the first function, and reports whether there is, or
// may yet be, anything to show.
func (e *Explorer) Prepare() bool {
	for deadline := time.After(firstWait); e.snapshot.Kernels+e.snapshot.Functions == 0 && e.snapshot.Loading; {
		select {
		case <-e.workspace.Changed:
			e.snapshot = e.workspace.Snapshot()
		case <-deadline:
			return true
		}
	}
	return len(e.snapshot.Modules) > 0
}

// Finish waits for the work that leaves processes or files behind, once the
// context has ended, and returns what was picked and the inputs' errors.
func (e *Explorer) Finish() (picked func(context.Context, io.Writer) error, failures []error) {
	e.tasks.lasting.Wait()
	e.removeScratch()
	return e.picked, e.snapshot.Failures
}

// Init implements tea.Model.
func (e *Explorer) Init() tea.Cmd {
	e.start()
	// The renderer's first frame would wait for its first tick. It starts from the
	// top left, and clears nothing.
	first := strings.ReplaceAll(e.View(), "\n", "\r\n") + ansi.CursorHomePosition
	if e.config.Theme == "" && e.config.Profile < termenv.ANSI {
		first += ansi.RequestBackgroundColor
	}
	_, _ = io.WriteString(e.config.Output, first)
	e.workspace.Resume()
	return e.tasks.flush()
}

// Update implements tea.Model.
func (e *Explorer) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			e.width, e.height = msg.Width, msg.Height
			e.listing.rewrap()
		}
	case tea.KeyMsg:
		e.receiveKey(msg)
	case tea.MouseMsg:
		e.mouse(msg)
	case outcome:
		e.tasks.finish(msg)
	}
	e.replayKeys()
	return e, e.tasks.flush()
}

func (e *Explorer) quit() { e.tasks.add(tea.Quit) }

// say shows a message in the footer until the next key.
func (e *Explorer) say(text string) { e.notice = paint.Text(paint.Plain, text) }

func (e *Explorer) fail(err error) { e.notice = paint.Text(paint.Error, err.Error()) }

func (e *Explorer) setDark(dark bool) { e.theme = paint.NewTheme(e.config.Profile, dark) }
