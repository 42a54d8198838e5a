package pane

import (
	"context"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/scope"
	"ptxview/views/internal/code"
	"ptxview/views/internal/workspace"
)

// Cursor is where the listing is, at one moment. A task may keep it.
type Cursor struct {
	Sheet workspace.Sheet // its Module is nil until some input has come
	Place workspace.Place
	Page  *workspace.Page // nil while it is being read
	Index int             // of the statement in Page
	Part  *code.Token     // a token of that statement, or nil for the whole of it
}

// On returns the cursor on a page that holds its place, such as a later snapshot of its own.
func (c Cursor) On(page *workspace.Page) Cursor {
	if c.Page == nil || c.Page.Body.Extent.Offset != page.Body.Extent.Offset {
		c.Part = nil
	}
	c.Sheet, c.Page, c.Index = page.Sheet, page, page.StatementAt(c.Place)
	return c
}

// Statement returns the one under the cursor. The page must be there.
func (c Cursor) Statement() *model.Statement { return &c.Page.Body.Statements[c.Index] }

// Subject returns the symbol under the cursor, once the page is analysed. On a whole
// statement that is what it branches to, calls or declares, or else its first operand.
func (c Cursor) Subject() scope.ID {
	if c.Page == nil || c.Page.Analysed() == nil || c.Page.Analysed().Names == nil {
		return scope.None
	}
	names, s := c.Page.Analysed().Names, c.Statement()
	if c.Part != nil {
		if id := names.At(c.Index, c.Part.Span.Start); id != scope.None {
			return id
		}
	}
	switch variables := s.Variables(); {
	case s.Kind == model.LabelDef:
		return names.At(c.Index, s.Span.Start)
	case s.Kind == model.Head:
		return names.At(c.Index, s.Span.End-1)
	case len(variables) > 0:
		return names.At(c.Index, variables[0].Span.Start)
	}
	first := scope.None
	for _, ref := range names.In(c.Index) {
		switch names.Symbols[ref.Symbol].Kind {
		case scope.Label, scope.Function, scope.BranchTargets:
			return ref.Symbol
		}
		if first == scope.None && ref.Operand != scope.Guard {
			first = ref.Symbol
		}
	}
	return first
}

// Statement is what the inspector explains: a statement with what is known around it.
type Statement struct {
	Code  *analysis.Function // with its names resolved; nil when there is nothing to explain yet
	Index int
	// The rest is the listing's alone, and may be nil.
	Graph *flow.Graph
	Part  *code.Token
	Marks []Mark
}

// Syntax returns the statement itself.
func (s Statement) Syntax() *model.Statement { return &s.Code.Body.Statements[s.Index] }

// Matches is the result of a search or a query: it is marked in the listing, and
// n and N step through it. Its functions run in the background.
type Matches struct {
	Label string
	// May says from the outline whether a sheet can hold any.
	May func(workspace.Snapshot, workspace.Sheet) bool
	In  func(*workspace.Page) []int
	// Slow says that In may outlast a frame, however small the page.
	Slow bool
	// Select, if set, returns them all to export. It runs on the screen's goroutine.
	Select func() *Selection
}

// WithAnalysis runs use on a cursor once its page is analysed. Keys wait for it.
func WithAnalysis(host Inputs, c Cursor, use func(Cursor)) {
	if c.Sheet.Module == nil {
		return
	}
	if c.Page != nil && c.Page.Analysed() != nil && c.Page.Analysed().Err == nil {
		use(c)
		return
	}
	w := host.Workspace()
	store := w.Store
	w.Tasks.Answer(func(context.Context) (func(), error) {
		page, err := store.Analyse(c.Sheet)
		return func() { use(c.On(page)) }, err
	})
}
