package pane

import (
	"context"

	"ptxview/model/figure"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// Feature is what a package adds to the explorer. Any field may be left out. The
// functions run on the screen's goroutine, and must fit in a frame.
type Feature struct {
	Actions []Action
	// Follow is told what has changed.
	Follow func(Change)
	// Status is shown at the right of the header.
	Status func() paint.Line

	// Marks says how to mark an analysed page in the listing. It is asked at each
	// new page, and again at the changes in MarksAfter.
	Marks      func(*workspace.Page) Marking
	MarksAfter Change
	// Enter may take that key in the listing, and reports whether it did. The page is analysed.
	Enter func(Cursor) bool
	// EnterHint says in a word or two what Enter would do there, for the footer, or returns "".
	EnterHint func(Cursor) string
	// Inspect adds to the inspector's explanation, at each frame.
	Inspect func(Statement, *widget.Reading)
	// Profile gives a section of the profile of an analysed function, whenever that is built.
	Profile func(*workspace.Page) Section
	// Remarks gives what is to lead the profile's "Worth a look".
	Remarks func(*workspace.Page) []Remark
	// OpenFigure may take enter on a function's figure in the table, and reports whether it did.
	OpenFigure func(*figure.Column, workspace.Place) bool
	// SelectResults may say what e takes of a list under the listing, in place of the statements that it leads to.
	SelectResults func(*widget.List) *Selection

	// Close runs as the program ends.
	Close func()
}

// Change is a set of things that have changed.
type Change uint16

// The changes.
const (
	Modules     Change = 1 << iota // more of the input has come, or the last of it, or a reload
	Figures                        // of an overlay, such as the assembler's
	Spelling                       // raw or demangled names
	Page                           // the listing has a new page
	Analysis                       // and that page's analysis is there
	Jumped                         // the listing's cursor has jumped
	AtFunction                     // to the start of a function, which the outline follows even with the focus
	ModeChanged                    // announced by the explorer itself
	Found                          // what n and N step through
	SourceFiles                    // they should be read again
	Pipelines                      // those in the workspace
)

// Has reports whether any of some changes is in the set.
func (c Change) Has(some Change) bool { return c&some != 0 }

// Marking is how one feature marks a page.
type Marking struct {
	// Find returns the marks in the order of their statements. It may run in the
	// background, so it reads only what it was given. It is nil for no marks.
	Find func(context.Context) []Mark
	// Slow keeps Find in the background on a small page too.
	Slow bool
	// Label, when set, stands on the listing's bottom edge with the number of marks.
	Label string
}

// Mark is what a feature has to say about one statement. Where it has several
// for one, the listing shows the first, and the inspector every Alert.
type Mark struct {
	Statement int
	Sign      paint.Span // one column, before the line number, which takes its colour
	Margin    paint.Line // after the line number, in a column as wide as the feature's widest
	Folded    paint.Line // on a loop's label, the Margin of the loop while it is folded
	Note      paint.Line // after the statement
	Alert     paint.Line // at the top of the inspector
	Shade     paint.Shade
	Urgent    bool // its sign and its note displace those of other features
}

// Remark is something about a function that is worth a look.
type Remark struct {
	Label, Detail string
	Open          func() // at enter; never nil
}

// Section is a part of a function's profile. Those of lower rank come first.
type Section struct {
	Rank  int
	Build widget.Builder // nil for none
}

// The ranks of the sections that every profile has.
const (
	NotesRank  = 100
	CountsRank = 200
)
