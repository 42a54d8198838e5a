package screen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

var errNoSubject = errors.New("there is no name under the cursor: h and l step over a statement's parts")

// withSubject runs use on the symbol under the cursor, once the page is analysed.
func (e *Explorer) withSubject(use func(page *workspace.Page, id scope.ID, symbol *scope.Symbol)) {
	l := e.listing
	run := func() {
		if id := l.subject(); id != scope.None {
			use(l.page, id, &l.analysis().Names.Symbols[id])
		} else {
			e.say(errNoSubject.Error())
		}
	}
	if l.analysis().Names != nil {
		run()
		return
	}
	at, part := l.place(), l.part
	e.withPage(at, func(context.Context, *workspace.Page, *workspace.Analysis) (func(), error) {
		return func() { e.show(at, answerTask, func() { l.part = part; run() }) }, nil
	})
}

// enter follows what is under the cursor: to where it leads, or from a
// declaration to its uses.
func (l *listing) enter() {
	if l.page != nil && l.lines[l.cursor].kind == foldedRow {
		l.toggleFold()
		return
	}
	if l.page != nil && l.page.Body.Statements[l.statement()].Kind == model.Head && l.sheet.Function() != nil {
		l.listCalls()
		return
	}
	l.withSubject(func(page *workspace.Page, _ scope.ID, symbol *scope.Symbol) {
		s := &page.Body.Statements[l.statement()]
		names := l.analysis().Names
		// On a whole row, a variable says more than the register that receives it.
		for _, ref := range names.In(l.statement()) {
			if other := &names.Symbols[ref.Symbol]; l.part == wholeRow && symbol.IsRegister() && !other.IsRegister() && other.Line > 0 {
				symbol = other
			}
		}
		switch {
		case symbol.Kind == scope.BranchTargets || symbol.Kind == scope.CallTargets:
			l.listTargets(page, symbol)
		case symbol.Kind == scope.Prototype || s.Kind == model.Instruction && s.Op.Effects&isa.Call != 0 && l.part == wholeRow && symbol.Kind != scope.Function:
			l.listCalls()
		case s.Kind == model.Instruction && symbol.IsRegister():
			l.listOrigins()
		case s.Kind == model.LabelDef || s.Kind == model.Parameter || len(s.Variables()) > 0 && l.declares(symbol):
			l.listUses()
		default:
			l.goToSymbol(page, symbol)
		}
	})
}

func (l *listing) declares(symbol *scope.Symbol) bool {
	return slices.ContainsFunc(l.page.Body.Statements[l.statement()].Variables(), func(v model.Variable) bool { return v.Name == symbol.Name })
}

func (e *Explorer) goToDeclaration() {
	e.withSubject(func(page *workspace.Page, _ scope.ID, symbol *scope.Symbol) { e.goToSymbol(page, symbol) })
}

func (e *Explorer) goToSymbol(page *workspace.Page, symbol *scope.Symbol) {
	at, ok := e.declarationOf(page, symbol)
	switch {
	case ok:
		e.goTo(at)
	case symbol.Kind == scope.Special:
		e.say(symbol.Name + " is built in: the inspector explains it.")
	default:
		e.say(symbol.Name + " is not declared.")
	}
}

// declarationOf prefers a definition: through an alias, or in another open module.
func (e *Explorer) declarationOf(page *workspace.Page, symbol *scope.Symbol) (workspace.Place, bool) {
	if symbol.Item == nil {
		if symbol.Statement < 0 {
			return workspace.Place{}, false
		}
		return page.Place(int(symbol.Statement)), true
	}
	if f := page.Table.Callee(symbol.Name); f != nil && f.Defined {
		return workspace.PlaceOf(page.Slot, f.Extent), true
	}
	if f := symbol.Function(); f != nil || symbol.Variable != nil && symbol.Variable.Linkage == "extern" {
		tables := make([]*scope.Table, len(e.snapshot.Modules))
		for slot, m := range e.snapshot.Modules {
			tables[slot] = e.workspace.Table(slot, m)
		}
		if table, definition := page.Table.Definition(symbol.Name, tables); slices.Contains(tables, table) {
			return workspace.PlaceOf(slices.Index(tables, table), definition.Item.Extent), true
		}
	}
	return workspace.PlaceOf(page.Slot, symbol.Item.Extent), true
}

func (e *Explorer) listTargets(page *workspace.Page, list *scope.Symbol) {
	names := page.Analysed().Names
	results := e.newList("Targets of " + list.Name)
	for i, ref := range names.In(int(list.Statement)) {
		target := &names.Symbols[ref.Symbol]
		r := entry{line: faint(fmt.Sprintf(" %3d ", i)).Add(paint.Label, readableName(target.Name, nil, false))}
		if at, ok := e.declarationOf(page, target); ok {
			r.place = &at
		}
		results.add(r)
	}
	e.showResults(results)
}

func (e *Explorer) listWrites() { e.listAccesses("Writes to ", isa.Write) }
func (e *Explorer) listUses()   { e.listAccesses("Uses of ", isa.ReadWrite) }

func (e *Explorer) listAccesses(heading string, ways isa.Access) {
	e.withSubject(func(page *workspace.Page, id scope.ID, symbol *scope.Symbol) {
		heading += readableName(symbol.Name, page.Function(), false)
		if symbol.Item != nil {
			e.listAcrossModule(page, heading, symbol.Name, ways)
			return
		}
		statements := flow.Statements(page.Analysed().Names, id, ways)
		if len(statements) == 1 && ways == isa.Write && statements[0] != e.listing.statement() {
			e.goTo(page.Place(statements[0]))
			return
		}
		results := e.newList(heading)
		results.corner, results.empty = faint(style.Count(len(statements))), "There are none."
		for _, statement := range statements {
			results.add(e.statementEntry(page, statement, 0))
		}
		results.cursor, _ = slices.BinarySearch(statements, e.listing.statement())
		results.moveBy(0, len(statements))
		e.showResults(results)
	})
}

// listAcrossModule finds a module's variable or function in all of its sheets.
func (e *Explorer) listAcrossModule(from *workspace.Page, heading, name string, ways isa.Access) {
	m, slot, table, raw := from.Module, from.Slot, from.Table, e.raw
	results := e.newList(heading)
	e.say("Looking through the module…")
	e.background(answerTask, func(ctx context.Context) (func(), error) {
		total := 0
		for _, item := range m.Items {
			text, err := m.Loader.Text(item.Extent)
			if err != nil || ctx.Err() != nil {
				return nil, errors.Join(err, ctx.Err())
			}
			if item.Kind != model.FunctionItem && item.Kind != model.VariableItem || !strings.Contains(text, name) {
				continue
			}
			body, err := m.Body(item.Extent)
			if err != nil {
				return nil, err
			}
			names := table.Resolve(body)
			id := slices.IndexFunc(names.Symbols, func(s scope.Symbol) bool { return s.Name == name && s.Item != nil })
			if id < 0 {
				continue
			}
			for i, statement := range flow.Statements(names, scope.ID(id), ways) {
				if i == 0 && item.Function != nil {
					results.addLines(title(" " + item.Function.Names().Short))
				}
				s := &body.Statements[statement]
				line := faint(fmt.Sprint("   ", s.Line, " ")).Join(tokenizer{body: body, names: names, function: item.Function, index: statement, raw: raw}.whole(widestEntry))
				results.add(entry{line: line.Detach(), place: &workspace.Place{Slot: slot, Line: s.Line, Offset: item.Offset + int64(s.Span.Start)}})
				total++
			}
		}
		results.corner, results.empty = faint(style.Count(total)), "There are none in this module."
		return func() { e.notice = nil; e.showResults(results) }, nil
	})
}
