package pane

import (
	"ptxview/model"
	"ptxview/model/sass"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// The roles of the explorer. Only the screen's goroutine may call them, so a task
// takes what it needs before it starts.
type (
	// Inputs is what is open.
	Inputs interface {
		// Workspace returns the current load. Do not keep it: a reload swaps it.
		Workspace() *workspace.Workspace
		// Await runs attempt now, and again as more is loaded, until it succeeds or was
		// told that nothing more will come. Keys wait for it.
		Await(attempt func(last bool) bool)
		Names() code.Names
	}

	// Footer is the bottom row: see [widget.Footer].
	Footer interface {
		Say(text string)
		Fail(err error)
		Notify(line paint.Line)
		Ask(label, placeholder string) *widget.Prompt
		Confirm(question string, answered func(yes bool))
	}

	// Navigator is where the user is in the code.
	Navigator interface {
		// Cursor returns the listing's.
		Cursor() Cursor
		// Here returns the place that the main pane stands for, which may be [workspace.Nowhere].
		Here() workspace.Place
		// CanShow reports whether a place is in the open build, and otherwise says why not.
		CanShow(at workspace.Place) bool
		// GoTo jumps to a place in the listing, as a step that back undoes.
		GoTo(at workspace.Place)
		// Preview shows a place that a cursor passes over, and holds no key up.
		Preview(at workspace.Place)
	}

	// Stage is which panes show.
	Stage interface {
		Mode() Mode
		// ShowReport gives the screen to a pane, as a step that back undoes. ReplaceReport is no such step.
		ShowReport(report Pane)
		ReplaceReport(report Pane)
		// ShowResults opens a list under the listing, which follows its cursor.
		ShowResults(results *widget.List)
		// ToggleSide puts a pane beside the listing, or gives its place back to the inspector.
		ToggleSide(side Pane)
	}

	// Announcer tells every feature of a change, once the key or the task at hand is done.
	Announcer interface{ Announce(Change) }

	// Disassembler has the machine code of functions, wherever it comes from. It is no role of the
	// explorer: a feature offers it to others, and announces [Figures] when code has come.
	Disassembler interface {
		// Code returns that of a function with a caption for it, or nil with the reason.
		Code(*model.Function) (code *sass.Code, words string)
		// Fetch gets the code of a sheet's function in the background.
		Fetch(workspace.Sheet)
		// Await is Fetch for a key, and then calls then, whether or not there is code.
		Await(sheet workspace.Sheet, then func())
	}

	// Registry is for the panes that others add to.
	Registry interface{ Features() []Feature }
)
