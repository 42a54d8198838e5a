package views

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/pane/inspector"
	"ptxview/views/internal/pane/listing"
	"ptxview/views/internal/pane/outline"
	"ptxview/views/internal/task"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// explorer is the Bubble Tea model. It plays the roles that the features ask for,
// and knows nothing of what they show.
type explorer struct {
	widget.Footer
	config   Config
	terminal terminal
	keyboard keyboard
	tasks    *task.Group // those that outlast a load

	load     *workspace.Workspace
	reloader reloader

	features  []pane.Feature
	actions   []pane.Action
	outline   *outline.Outline
	listing   *listing.Listing
	inspector *inspector.Inspector

	mode    pane.Mode
	names   code.Names
	matches *pane.Matches
	areas   []area // of the last frame, for the mouse

	changed  pane.Change // what the features have not been told yet
	toldMode pane.Mode

	showChanges func()
	picked      pane.Writer
}

// newExplorer starts to load the inputs.
func newExplorer(ctx context.Context, config Config, t terminal) *explorer {
	e := &explorer{config: config, terminal: t}
	e.terminal.setDark(config.Theme == "dark" || config.Theme == "" && !lightByEnvironment())
	e.keyboard.altIsText = runtime.GOOS == "windows"
	e.tasks = (&task.Loop{Fail: e.Fail}).NewGroup(ctx)
	e.load = e.open(config.Inputs.Paths)
	e.load.Sources = new(workspace.Sources).Anew(config.SourceDirs...)
	e.outline, e.listing, e.inspector = outline.New(e), listing.New(e), inspector.New(e)
	e.features = e.newFeatures()
	e.actions = pane.Actions(e.features)
	e.resize(cmp.Or(t.width, 80), cmp.Or(t.height, 24))
	return e
}

// close waits for the work that leaves processes or files behind, once the context has ended.
func (e *explorer) close() {
	e.tasks.Wait()
	for _, f := range e.features {
		if f.Close != nil {
			f.Close()
		}
	}
}

// Init implements tea.Model.
func (e *explorer) Init() tea.Cmd {
	e.start()
	e.tell()
	// The renderer's first frame would wait for its first tick. It starts from the
	// top left, and clears nothing.
	first := strings.ReplaceAll(e.View(), "\n", "\r\n") + ansi.CursorHomePosition
	if e.config.Theme == "" && e.terminal.profile < termenv.ANSI {
		first += ansi.RequestBackgroundColor
	}
	_, _ = io.WriteString(e.terminal.output, first)
	e.load.Resume()
	return e.tasks.Flush()
}

// Update implements tea.Model.
func (e *explorer) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		e.resize(msg.Width, msg.Height)
	case tea.KeyMsg:
		e.receiveKey(msg)
	case tea.MouseMsg:
		e.mouse(msg)
	case task.Done:
		msg()
	}
	e.tell()
	e.replayKeys()
	return e, e.tasks.Flush()
}

// tell passes on what has changed, until the features have nothing more to announce.
func (e *explorer) tell() {
	for e.changed != 0 || e.mode != e.toldMode {
		change := e.changed
		if e.mode != e.toldMode {
			change |= pane.ModeChanged
		}
		e.changed, e.toldMode = 0, e.mode
		for _, f := range e.features {
			if f.Follow != nil {
				f.Follow(change)
			}
		}
		if change.Has(pane.Modules | pane.Figures | pane.Spelling) {
			e.refreshLists()
		}
		if p := e.Prompt(); change.Has(pane.Modules) && p != nil && p.Refresh != nil {
			p.Refresh()
		}
	}
}

func (e *explorer) refreshLists() {
	if report, ok := e.mode.Report.(pane.Refresher); ok {
		report.Refresh()
	}
	if e.mode.Results != nil {
		e.mode.Results.Refresh()
	}
}

func (e *explorer) Announce(change pane.Change)     { e.changed |= change }
func (e *explorer) Features() []pane.Feature        { return e.features }
func (e *explorer) Workspace() *workspace.Workspace { return e.load }
func (e *explorer) Names() code.Names               { return e.names }
func (e *explorer) Quit()                           { e.tasks.Send(tea.Quit) }
