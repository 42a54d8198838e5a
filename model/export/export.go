package export

import (
	"context"
	"io"
	"iter"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/layout"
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
	m := analysis.New(s.Module)
	memory, err := loadMemory(ctx, m, s.Items)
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
			e.note(m.Visit(f, func(f *analysis.Function) { e.body(ctx, s, f) }))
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
func loadMemory(ctx context.Context, m *analysis.Module, items []*model.Item) (*layout.Memory, error) {
	var functions []*model.Function
	for _, item := range items {
		if item.Function != nil {
			functions = append(functions, item.Function)
		}
	}
	if len(functions) == 0 {
		return layout.NewMemory(m.Table(), nil), nil
	}
	return m.Memory(ctx, functions...)
}

func (e *exporter) body(ctx context.Context, s Selection, f *analysis.Function) {
	if s.Only == nil && f.Outline.Defined {
		e.record = appendJSON(e.record[:0], flowRecordOf(f))
		e.record[0] = ','
		e.bytes(e.record[:len(e.record)-1])
	}
	e.text(`,"instructions":[`)
	body, names, locations := f.Body, f.Names(), f.Source()
	first := true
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

var documentStart = lazy.Regexp(`\A\s*\{\s*"schema"\s*:\s*\d+\s*,\s*"modules"\s*:`)

// Recognize reports whether a file that starts with head is one that [Write] made.
func Recognize(head []byte) bool { return documentStart().Match(head) }
