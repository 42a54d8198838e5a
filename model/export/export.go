package export

import (
	"context"
	"io"
	"iter"
	"slices"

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
	// Only, when set, picks the statements of each function, in order. The functions
	// then go without their labels, blocks, loops and calls.
	Only func(*analysis.Function) []int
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
	var functions []*model.Function
	for _, item := range s.Items {
		if item.Function != nil {
			functions = append(functions, item.Function)
		}
	}
	memory, err := loadMemory(ctx, m, functions)
	if err != nil {
		return err
	}
	if err := checkRepeats(ctx, m, functions, memory, !s.NoInstructions && s.Only == nil); err != nil {
		return err
	}
	record, err := moduleRecordOf(s)
	if err != nil {
		return err
	}
	e.element(e.empty)
	e.empty = false
	e.open(record)
	e.text(`,"functions":[`)
	if s.NoInstructions {
		e.outlines(ctx, m, functions, memory)
	} else {
		e.wholes(ctx, m, functions, memory, s.Only)
	}
	e.text("]}")
	e.note(e.w.Flush())
	return e.err
}

// outlines writes functions without their instructions. It reads them on all cores.
func (e *exporter) outlines(ctx context.Context, m *analysis.Module, functions []*model.Function, memory *layout.Memory) {
	encode := func(f *analysis.Function) []byte { return appendJSON(nil, functionRecordOf(f, memory)) }
	first := true
	for record, err := range analysis.Map(ctx, m, functions, encode) {
		e.note(err)
		if e.err != nil {
			return
		}
		e.element(first)
		e.bytes(record)
		first = false
	}
}

// wholes writes each function as it is read, since one can run to gigabytes.
func (e *exporter) wholes(ctx context.Context, m *analysis.Module, functions []*model.Function, memory *layout.Memory, only picker) {
	for i, outline := range functions {
		e.element(i == 0)
		e.note(m.Visit(outline, func(f *analysis.Function) {
			e.open(functionRecordOf(f, memory))
			e.body(ctx, f, only)
			e.text("}")
		}))
		e.note(ctx.Err())
		if e.err != nil {
			return
		}
	}
}

type picker = func(*analysis.Function) []int

// Where makes a [Selection.Only] that picks the statements for which something holds.
func Where(holds func(*model.Body, *model.Statement) bool) func(*analysis.Function) []int {
	return func(f *analysis.Function) (picked []int) {
		for i := range f.Body.Statements {
			if holds(f.Body, &f.Body.Statements[i]) {
				picked = append(picked, i)
			}
		}
		return picked
	}
}

// loadMemory lays out the memory of the selected functions.
func loadMemory(ctx context.Context, m *analysis.Module, functions []*model.Function) (*layout.Memory, error) {
	if len(functions) == 0 {
		return layout.NewMemory(m.Table(), nil), nil
	}
	return m.Memory(ctx, functions...)
}

func (e *exporter) body(ctx context.Context, f *analysis.Function, only picker) {
	if only == nil && f.Outline.Defined {
		e.record = appendJSON(e.record[:0], flowRecordOf(f))
		e.record[0] = ','
		e.bytes(e.record[:len(e.record)-1])
	}
	var picked []int
	if only != nil {
		picked = only(f)
	}
	e.text(`,"instructions":[`)
	names, locations, registers := f.Names(), f.Source(), newRegisterEncoder(f)
	first := true
	for i := range f.Body.Statements {
		_, isPicked := slices.BinarySearch(picked, i)
		if f.Body.Statements[i].Kind != model.Instruction || only != nil && !isPicked {
			continue
		}
		e.element(first)
		first = false
		e.record = e.instructions.open(e.record[:0], names, i)
		e.record = registers.append(e.record, i)
		e.record = append(e.instructions.appendSource(e.record, locations.At(i)), '}')
		e.bytes(e.record)
		if e.err != nil || ctx.Err() != nil {
			return
		}
	}
	e.text("]")
}

var documentStart = lazy.Regexp(`\A\s*\{\s*"schema"\s*:\s*\d+\s*,\s*"modules"\s*:`)

// Recognize reports whether a file that starts with head is one that [Write] made.
func Recognize(head []byte) bool { return documentStart().Match(head) }
