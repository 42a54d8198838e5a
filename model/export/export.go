package export

import (
	"context"
	"io"
	"iter"

	"ptxview/model"
	"ptxview/model/layout"
	"ptxview/model/scope"
	"ptxview/model/source"
)

// Selection is the part of a module to export.
type Selection struct {
	Module *model.Module
	Items  []*model.Item // in file order: Module.Items for the whole of it

	NoInstructions bool
	// Only, when set, picks the instructions. Their functions then go without
	// their labels, blocks, loops and calls.
	Only func(*model.Body, *model.Statement) bool
}

// Write writes one document with a module for each selection, and the syntax
// errors in what is selected.
func Write(ctx context.Context, w io.Writer, selections iter.Seq[Selection]) error {
	e := exporter{Document: NewDocument(w)}
	var diagnostics []Diagnostic
	e.List("modules")
	for s := range selections {
		if err := e.module(ctx, s); err != nil {
			return err
		}
		for _, d := range s.Diagnostics() {
			diagnostics = append(diagnostics, DiagnosticOf(s.Module, d))
		}
	}
	e.List("diagnostics")
	for _, d := range diagnostics {
		e.Add(d)
	}
	return e.Close()
}

// Diagnostics returns the module's diagnostics that lie in the selected items.
func (s Selection) Diagnostics() []model.Diagnostic {
	if len(s.Items) == len(s.Module.Items) {
		return s.Module.Diagnostics
	}
	var selected []model.Diagnostic
	items := s.Items
	for _, d := range s.Module.Diagnostics {
		for len(items) > 0 && items[0].EndLine < d.Line {
			items = items[1:]
		}
		if len(items) > 0 && items[0].Line <= d.Line {
			selected = append(selected, d)
		}
	}
	return selected
}

type exporter struct {
	*Document
	instructions instructionEncoder
	record       []byte
}

func (e *exporter) module(ctx context.Context, s Selection) error {
	table := scope.NewTable(s.Module)
	memory, err := loadMemory(ctx, table, s.Items)
	if err != nil {
		return err
	}
	e.element(e.empty)
	e.empty = false
	e.open(moduleRecordOf(s))
	e.text(`,"functions":[`)
	first := true
	for _, item := range s.Items {
		f := item.Function
		if f == nil {
			continue
		}
		e.element(first)
		first = false
		e.open(functionRecordOf(s.Module, f, memory))
		if !s.NoInstructions {
			e.note(s.Module.Visit(f, func(body *model.Body) { e.body(ctx, s, f, table.Resolve(body)) }))
		}
		e.text("}")
		if e.note(ctx.Err()); e.err != nil {
			return e.err
		}
	}
	e.text("]}")
	e.note(e.w.Flush())
	return e.err
}

// loadMemory lays out the memory of the selected functions.
func loadMemory(ctx context.Context, table *scope.Table, items []*model.Item) (*layout.Memory, error) {
	var functions []*model.Function
	for _, item := range items {
		if item.Function != nil {
			functions = append(functions, item.Function)
		}
	}
	if len(functions) == 0 {
		return layout.NewMemory(table, nil), nil
	}
	return layout.Load(ctx, table, functions...)
}

func (e *exporter) body(ctx context.Context, s Selection, f *model.Function, names *scope.Names) {
	defer names.Release()
	if s.Only == nil && f.Defined {
		e.record = appendJSON(e.record[:0], flowRecordOf(f, names))
		e.record[0] = ','
		e.bytes(e.record[:len(e.record)-1])
	}
	e.text(`,"instructions":[`)
	body, first := names.Body, true
	locations := source.Locate(s.Module, body)
	for i := range body.Statements {
		if statement := &body.Statements[i]; statement.Kind != model.Instruction || s.Only != nil && !s.Only(body, statement) {
			continue
		}
		e.element(first)
		first = false
		e.record = e.instructions.open(e.record[:0], names, i)
		e.record = append(e.instructions.appendSource(e.record, locations.At(i)), '}')
		if e.bytes(e.record); e.err != nil || ctx.Err() != nil {
			return
		}
	}
	e.text("]")
}
