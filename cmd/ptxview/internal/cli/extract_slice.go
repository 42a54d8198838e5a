package cli

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/slice"
	"ptxview/parser/input"
	"ptxview/parser/load"
	"ptxview/views/style"
)

// writeSlices is extract for modules that are not copied as they stand.
func (e *extractor) writeSlices(ctx context.Context, request load.Request) error {
	for m, err := range request.Modules(ctx) {
		if err != nil {
			e.read.report(err)
			continue
		}
		if err := e.writeSlice(ctx, analysis.New(m)); err != nil {
			return err
		}
	}
	switch written := e.read.yielded; {
	case ctx.Err() != nil:
	case written == 0 && e.status() == exitDone:
		return errors.New("--function matches no function with a body")
	case written > 1 && e.slice && e.json == nil && !e.toFiles():
		advice := " follow each other, and ptxas takes only one: choose with --arch, or write a file for each with -o"
		e.message("ptxview", "warning", "the slices of "+style.Plural(written, "module")+advice)
	}
	return ctx.Err()
}

func (e *extractor) writeSlice(ctx context.Context, m *analysis.Module) error {
	cut := slice.Whole(m)
	if e.slice {
		hasNoBody := func(f *model.Function) bool {
			callee := m.Table().Callee(f.Name)
			return callee == nil || !callee.Defined
		}
		functions := e.read.selection.Narrowest(slices.DeleteFunc(slices.Clone(m.Functions), hasNoBody))
		if len(functions) == 0 {
			return nil
		}
		var err error
		cut, err = slice.Cut(ctx, m, functions)
		if err != nil {
			return err
		}
	}
	// A syntax error may hide what the slice needs.
	if cut.Damage() != nil {
		e.noteDamage(m.Module, cut.Functions)
		e.fail(m.Name(), errors.New("nothing is written for this module, which may not be whole"))
		return nil //nolint:nilerr // It has been reported, and the other modules still follow.
	}
	var text bytes.Buffer
	if err := cut.Write(ctx, &text, e.stripDebug); err != nil {
		return err
	}
	e.read.yielded++
	return e.write(ctx, load.Text{Text: &input.Text{Origin: m.Origin, Index: m.Index, Target: m.Target(), Reader: &text}})
}
