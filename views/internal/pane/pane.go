// Package pane is what the explorer and its features know of each other. Each
// package below this one makes a [Feature], keeps its own state, and names in an
// interface the roles of the explorer that it needs. None imports another.
package pane

import (
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/markdown"
)

// Pane is one framed part of the screen. All of them move in the same way. Panes
// are told apart by ==, so implement it on a pointer.
type Pane interface {
	// Panel returns the content for an inner size, at a cost that follows the size.
	Panel(width, height int, focused bool) paint.Panel
	// Move moves the cursor by some rows, and Sideways moves within a row.
	Move(rows int)
	Sideways(step int)
	// Click puts the cursor on a cell of the last panel, and reports whether it was there already.
	Click(x, y int) (again bool)
	Enter()
	// PageRows is how many rows the last panel had.
	PageRows() int
}

// What a pane may do besides. The explorer asks the pane that is concerned.
type (
	// Placer is a report that stands for a place, which p, m, c and the like then act on.
	Placer interface {
		Place() (workspace.Place, bool)
	}
	// Inspectable is a main pane of statements, which has the inspector with it.
	Inspectable interface{ Statement() Statement }
	// Stepper is a report with its own n and N.
	Stepper interface{ Step(direction int) }
	// FunctionStepper is a main pane with its own ] and [.
	FunctionStepper interface{ StepFunction(direction int) }
	// Escaper is a main pane with something that esc can close. It reports whether it had.
	Escaper interface{ Escape() bool }
	// Selector is a pane with something of its own to export or copy. It returns nil if it has not.
	Selector interface{ Selection() *Selection }
	// Sharer is a pane that writes what it shows as Markdown, and says in a few words what that is.
	// Of any other pane, the rows that show are copied.
	Sharer interface {
		Share(*markdown.Document) (what string)
	}
	// Relater is a side pane that shades the statements which answer to its cursor.
	Relater interface {
		Related() func(statement int) bool
	}
	// EnterHinter is a pane that says what enter would do at its cursor, or "" for nothing.
	EnterHinter interface{ EnterHint() string }
	// Tabular is a report with a row for each function, which overlays add their columns to.
	Tabular interface{ SortByCursor() }
	// Refresher is a report that is told of more input, new figures, and its return to the screen.
	Refresher interface{ Refresh() }
	// Reopener is a report that comes back after a reload, where others close.
	Reopener interface{ Reopen() }
)

// Region is a part of the screen that can have the focus.
type Region uint8

// The regions, in the order that tab visits them.
const (
	Outline Region = iota
	Main
	Results
	Side
	Left // which tab visits before Main
)

// Mode is which panes are on the screen, and which has the keys.
type Mode struct {
	Report  Pane         // takes the screen; nil for the listing
	Side    Pane         // nil for the inspector
	Left    Pane         // the source, while a wide screen has another side pane too; or nil
	Results *widget.List // under the listing, or nil
	Focus   Region
	Zoomed  bool
}

// InCode reports whether the listing is the main pane.
func (m Mode) InCode() bool { return m.Report == nil }

// InListing reports whether the listing has the keys.
func (m Mode) InListing() bool { return m.InCode() && m.Focus == Main }

// Shows reports whether a pane is beside the listing.
func (m Mode) Shows(side Pane) bool { return m.InCode() && (m.Side == side || m.Left == side) }

// InSide reports whether a pane beside the listing has the keys.
func (m Mode) InSide(side Pane) bool {
	return m.InCode() && (m.Focus == Side && m.Side == side || m.Focus == Left && m.Left == side)
}

// InInspector reports whether the inspector has the keys.
func (m Mode) InInspector() bool { return m.Focus == Side && m.Side == nil }

// Is reports whether a report of type T takes the screen.
func Is[T any](m Mode) bool {
	_, ok := m.Report.(T)
	return ok
}

// FirstMet returns the element that is met first when moving in a direction.
func FirstMet[T any](list []T, direction int) T {
	if direction < 0 {
		return list[len(list)-1]
	}
	return list[0]
}
