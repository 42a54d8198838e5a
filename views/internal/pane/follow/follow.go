// Package follow leads from the name under the cursor to its declaration, its
// writes, its uses and its origins, and from a function to its calls.
package follow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

type follower struct{ host pane.Lister }

// New returns the feature. Its Enter takes every statement, so it comes after others that have one.
func New(host pane.Lister) pane.Feature {
	f := follower{host}
	on := func(key, name string, use func(subject)) pane.Action {
		run := func() { pane.WithAnalysis(host, host.Cursor(), func(c pane.Cursor) { f.withSubject(c, use) }) }
		return pane.Following.On(key, name, run).Only(pane.Mode.InCode)
	}
	onName := func(m pane.Mode) bool { return m.InListing() && host.Cursor().Subject() != scope.None }
	return pane.Feature{
		Actions: []pane.Action{
			on("d", "Go to its declaration", f.goToDeclaration),
			on("w", "List where it is written", f.listWrites),
			on("u", "List its uses", f.listUses).Hinted(3, "uses", onName),
			on("o", "Trace its value's origins", f.listOrigins),
			pane.Following.On("c", "List callers and callees", f.listCalls),
		},
		Enter: func(c pane.Cursor) bool {
			if c.Statement().Kind == model.Head && c.Sheet.Function() != nil {
				f.listCalls()
			} else {
				f.withSubject(c, func(s subject) { f.wayOn(s).take() })
			}
			return true
		},
		EnterHint: func(c pane.Cursor) string {
			if c.Statement().Kind == model.Head && c.Sheet.Function() != nil {
				return "calls"
			}
			if s, err := subjectOf(c); err == nil {
				return f.wayOn(s).hint
			}
			return ""
		},
	}
}

// subject is the symbol under a cursor on an analysed page.
type subject struct {
	pane.Cursor
	names  *scope.Names
	id     scope.ID
	symbol *scope.Symbol
}

var errNoSubject = errors.New("there is no name under the cursor: h and l step over a statement's parts")

func subjectOf(c pane.Cursor) (subject, error) {
	names, id := c.Page.Analysed().Names, c.Subject()
	if id == scope.None {
		return subject{}, errNoSubject
	}
	symbol := &names.Symbols[id]
	// A top-level sheet is resolved alone, so it takes its own variables for local ones.
	global := c.Page.Code.Module.Table().Lookup(symbol.Name)
	if global != nil && c.Sheet.Function() == nil && c.Statement().Kind == model.Declaration {
		symbol = global
	}
	return subject{c, names, id, symbol}, nil
}

func (f follower) withSubject(c pane.Cursor, use func(subject)) {
	s, err := subjectOf(c)
	if err != nil {
		f.host.Say(err.Error())
		return
	}
	use(s)
}

// ask lists the answer to a question about a subject, which is found again on each later snapshot of its page.
func (f follower) ask(s subject, question func(context.Context, subject) (widget.Builder, error)) {
	pane.AnswerBelow(f.host, s.Place, func(ctx context.Context, page *workspace.Page) (widget.Builder, error) {
		latest, err := subjectOf(s.On(page))
		if err != nil {
			return nil, err
		}
		return question(ctx, latest)
	})
}

// way is what enter does, and the footer's word for it.
type way struct {
	hint string
	take func()
}

// wayOn goes to where the subject leads, or from a declaration to its uses.
func (f follower) wayOn(s subject) way {
	statement, symbol := s.Statement(), s.symbol
	// On a whole row, a variable says more than the register that receives it.
	for _, ref := range s.names.In(s.Index) {
		if other := &s.names.Symbols[ref.Symbol]; s.Part == nil && symbol.IsRegister() && !other.IsRegister() && other.Line > 0 {
			symbol = other
		}
	}
	isInstruction := statement.Kind == model.Instruction
	isIndirectCall := isInstruction && statement.Op.Effects&isa.Call != 0 && symbol.Kind != scope.Function
	declares := slices.ContainsFunc(statement.Variables(), func(v model.Variable) bool { return v.Name == symbol.Name })
	switch {
	case symbol.Kind == scope.BranchTargets || symbol.Kind == scope.CallTargets:
		return way{"targets", func() { f.listTargets(s, symbol) }}
	case symbol.Kind == scope.Prototype || isIndirectCall && s.Part == nil:
		return way{"callees", f.listCalls}
	case isInstruction && symbol.IsRegister():
		return way{"origins", func() { f.listOrigins(s) }}
	case statement.Kind == model.LabelDef || statement.Kind == model.Parameter || declares:
		return way{"uses", func() { f.listUses(s) }}
	}
	hint := "declaration"
	if symbol.Kind == scope.Label || symbol.Kind == scope.Function {
		hint = "follow"
	}
	return way{hint, func() { f.goToSymbol(s.Page, symbol) }}
}

func (f follower) goToDeclaration(s subject) { f.goToSymbol(s.Page, s.symbol) }

func (f follower) goToSymbol(page *workspace.Page, symbol *scope.Symbol) {
	w := f.host.Workspace()
	at, defined := declarationOf(w.Snapshot, page, symbol)
	switch {
	case at != workspace.Nowhere:
		f.host.GoTo(at)
		if !defined && w.Caveat() != "" {
			f.host.Say("There is no definition of it" + w.Caveat() + ".")
		}
	case symbol.Kind == scope.Special:
		f.host.Say(symbol.Name + " is built in: the inspector explains it.")
	case page.Module.Partial:
		f.host.Say(symbol.Name + " is not declared so far.")
	default:
		f.host.Say(symbol.Name + " is not declared.")
	}
}

// declarationOf prefers a definition: through an alias, or in another open module.
func declarationOf(snapshot workspace.Snapshot, page *workspace.Page, symbol *scope.Symbol) (at workspace.Place, defined bool) {
	switch {
	case symbol.Item != nil:
	case symbol.Statement < 0:
		return workspace.Nowhere, false
	default:
		return page.Place(int(symbol.Statement)), true
	}
	if f := page.Code.Module.Table().Callee(symbol.Name); f != nil && f.Defined {
		return workspace.PlaceOf(page.Slot, f.Extent), true
	}
	isElsewhere := symbol.Function() != nil || symbol.Variable != nil && symbol.Variable.Linkage == "extern"
	if isElsewhere {
		tables := make([]*scope.Table, len(snapshot.Modules))
		for slot, m := range snapshot.Modules {
			tables[slot] = snapshot.Analysed(slot, m).Table()
		}
		table, definition := page.Code.Module.Table().Definition(symbol.Name, tables)
		if slot := slices.Index(tables, table); slot >= 0 {
			return workspace.PlaceOf(slot, definition.Item.Extent), true
		}
	}
	return workspace.PlaceOf(page.Slot, symbol.Item.Extent), !isElsewhere
}

func (f follower) listTargets(s subject, targets *scope.Symbol) {
	list := pane.NewList(f.host, "Targets of "+targets.Name)
	for i, ref := range s.names.In(int(targets.Statement)) {
		target := &s.names.Symbols[ref.Symbol]
		entry := widget.Entry{Line: paint.Dim(fmt.Sprintf(" %3d ", i)).Add(paint.Label, code.Readable(target.Name, nil, false))}
		if at, _ := declarationOf(f.host.Workspace().Snapshot, s.Page, target); at != workspace.Nowhere {
			entry.Place = &at
		}
		list.Add(entry)
	}
	f.host.ShowResults(list)
}
