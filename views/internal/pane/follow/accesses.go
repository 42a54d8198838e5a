package follow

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
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// widestEntry is as much as is kept of a statement that is quoted before the width is known.
const widestEntry = 200

func (f follower) listUses(s subject) { f.listAccesses(s, "Uses of ", isa.ReadWrite) }

// listWrites goes straight to the only one.
func (f follower) listWrites(s subject) {
	if s.symbol.Item == nil && !s.Page.IsArriving() {
		if writes := flow.Statements(s.names, s.id, isa.Write); len(writes) == 1 && writes[0] != s.Index {
			f.host.GoTo(s.Page.Place(writes[0]))
			return
		}
	}
	f.listAccesses(s, "Writes to ", isa.Write)
}

func (f follower) listAccesses(s subject, heading string, ways isa.Access) {
	heading += code.Readable(s.symbol.Name, s.Sheet.Function(), false)
	if s.symbol.Item != nil {
		f.listAcrossModule(s, heading, ways)
		return
	}
	f.ask(s, func(_ context.Context, s subject) (widget.Builder, error) {
		statements := flow.Statements(s.names, s.id, ways)
		return func(l *widget.List, _ int) {
			l.Title, l.Corner, l.Empty = heading, paint.Dim(style.Count(len(statements))), "There are none."
			l.Start, _ = slices.BinarySearch(statements, s.Index)
			for _, statement := range statements {
				l.Add(pane.StatementEntry(f.host, s.Page, statement, 0))
			}
		}, nil
	})
}

// listAcrossModule finds a module's variable or function in all of its items.
func (f follower) listAcrossModule(s subject, heading string, ways isa.Access) {
	name, spelling := s.symbol.Name, f.host.Names()
	f.host.Say("Looking through the module…")
	pane.AnswerBelow(f.host, s.Place, func(ctx context.Context, page *workspace.Page) (widget.Builder, error) {
		var entries []widget.Entry
		total := 0
		for _, item := range page.Module.Items {
			found, err := accessesIn(page, item, name, ways, spelling)
			if err != nil || ctx.Err() != nil {
				return nil, errors.Join(err, ctx.Err())
			}
			if len(found) > 0 && item.Function != nil {
				entries = append(entries, widget.Entry{Line: paint.Title(" " + item.Function.Names().Short)})
			}
			entries = append(entries, found...)
			total += len(found)
		}
		return func(l *widget.List, _ int) {
			l.Title, l.Corner, l.Empty = heading, paint.Dim(style.Count(total)), "There are none in this module."
			l.Entries = entries
		}, nil
	})
}

// accessesIn quotes the accesses to a name in an item of the page's module, and keeps none of its text alive.
func accessesIn(page *workspace.Page, item *model.Item, name string, ways isa.Access, spelling code.Names) ([]widget.Entry, error) {
	if item.Kind != model.FunctionItem && item.Kind != model.VariableItem {
		return nil, nil
	}
	text, err := page.Module.Loader.Text(item.Extent)
	if err != nil || !strings.Contains(text, name) {
		return nil, err
	}
	body, err := page.Module.Body(item.Extent)
	if err != nil {
		return nil, err
	}
	f := page.Code.Module.Analyse(item.Function, body)
	names := f.Names()
	id := slices.IndexFunc(names.Symbols, func(s scope.Symbol) bool { return s.Name == name && s.Item != nil })
	if id < 0 {
		return nil, nil
	}
	var entries []widget.Entry
	for _, index := range flow.Statements(names, scope.ID(id), ways) {
		at := workspace.PlaceIn(page.Slot, body, index)
		line := paint.Dim(fmt.Sprint("   ", at.Line, " ")).Join(code.Line(spelling.Tokens(f, index, widestEntry)))
		entries = append(entries, widget.Entry{Line: line.Detach(), Place: &at})
	}
	return entries, nil
}
