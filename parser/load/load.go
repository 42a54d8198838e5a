// Package load turns inputs and a selection into modules, for the commands and the
// explorer alike. It prints nothing, and says what it passed over.
package load

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"sync/atomic"

	"ptxview/model"
	"ptxview/parser"
	"ptxview/parser/compile"
	"ptxview/parser/input"
)

// Request is one reading of some inputs.
type Request struct {
	Paths     []string
	Selection Selection
	// Parse may set OutlineOnly, Partial, Spool and Memory.
	Parse parser.Options
	// Compiler, if set, compiles each .cu file among the paths.
	Compiler *compile.Compiler
	// Progress, if set, is kept up to date.
	Progress *input.Progress

	// Launched, if set, hears of each selected launch in a profiler's report as it is read. A
	// report's modules then come before their launches, and otherwise after the last.
	Launched func(input.Launch)

	// Thorough is for an answer about the whole input. It costs time: the reading
	// also looks into machine code and other files, so that its gaps are complete.
	Thorough bool
	// IgnoreMachineCode, if not nil, is set once machine code can no longer change the
	// answer. From then on it is not looked into, and is no gap.
	IgnoreMachineCode *atomic.Bool
	// AllModules also yields those with no selected function, which may hold a callee.
	// That --function matches nothing is then for the caller to find, with a [Tally].
	AllModules bool
	// Unselected, if set, is given each whole module that has no selected function, in its place.
	Unselected func(*model.Module)
	// StayInside follows no link out of a named folder.
	StayInside bool
}

// Modules yields the selected modules in order, and ends silently with ctx. In the
// place of what it could not take comes an error, and the rest follow: a
// [*model.Gap] for what was passed over, an [*input.Error] for an input that
// failed, and any other for a selection that matches nothing.
func (r Request) Modules(ctx context.Context) iter.Seq2[*model.Module, error] {
	return func(yield func(*model.Module, error) bool) {
		run := r.start()
		for found := range run.parsed(ctx) {
			if ctx.Err() != nil {
				return
			}
			if (found.err != nil || run.selects(found.module, found.text)) && !yield(found.module, found.err) {
				return
			}
		}
		for _, err := range run.finish() {
			if ctx.Err() != nil || !yield(nil, err) {
				return
			}
		}
	}
}

// Includes returns a test for the files that the request takes in, which nothing may overwrite.
func (r Request) Includes(ctx context.Context) func(fs.FileInfo) bool {
	return input.Includes(ctx, r.Paths, r.Compiler)
}

// reading is the state of one run of a request.
type reading struct {
	Request
	options input.Options
	tally   *Tally
	survey  *survey // nil unless the request is thorough
}

func (r Request) start() *reading {
	run := &reading{Request: r, tally: NewTally(r.Selection)}
	run.options = input.Options{
		Wanted:     r.Selection.HasTarget,
		Skipped:    func(origin model.Origin, target string) { run.tally.noteTarget(origin, target) },
		Progress:   r.Progress,
		Compiler:   r.Compiler,
		StayInside: r.StayInside,
		Thorough:   r.Thorough,
		Picks:      r.Selection.hasKernel,
		Memory:     r.Parse.Memory,
	}
	if r.Launched != nil {
		run.options.Launched = func(l input.Launch) bool { r.Launched(l); return true }
	}
	if r.Thorough {
		run.survey = newSurvey(r.Selection)
		run.options.Survey = run.survey.noteCode
		run.options.Surveys = run.surveys
	}
	return run
}

func (r *reading) surveys() bool {
	return r.Thorough && (r.IgnoreMachineCode == nil || !r.IgnoreMachineCode.Load())
}

func (r *reading) selects(m *model.Module, text *input.Text) bool {
	// A module that is still arriving may not have said its target yet.
	if m.Partial && !r.Selection.HasTarget(m.Target()) || !r.tally.noteTarget(m.Origin, m.Target()) {
		return false
	}
	if r.surveys() && !m.Partial {
		r.survey.notePTX(m, text)
	}
	selected := r.AllModules || r.tally.NoteFunctions(m.Functions)
	if !selected && !m.Partial && r.Unselected != nil {
		r.Unselected(m)
	}
	return selected
}

// finish returns what can be known only at the end.
func (r *reading) finish() []error {
	errs := r.tally.targetErrors()
	if !r.AllModules {
		errs = append(errs, r.tally.functionErrors()...)
	}
	if r.Thorough {
		errs = append(errs, r.tally.leftOut()...)
	}
	if r.surveys() && r.tally.kept {
		errs = append(errs, r.survey.gaps()...)
	}
	return errs
}

// parse yields the modules of a text, and gives an error its input's name.
func parse(ctx context.Context, text *input.Text, options parser.Options) iter.Seq2[*model.Module, error] {
	options.Origin = text.Origin
	options.FirstIndex = text.Index
	isProfiled := text.Profile.Binary != nil
	options.Partial = options.Partial && !isProfiled
	return func(yield func(*model.Module, error) bool) {
		for m, err := range parser.Modules(ctx, text, options) {
			if err != nil && !errors.As(err, new(*input.Error)) {
				err = &input.Error{Input: text.Input, Member: text.Member, Err: err}
			}
			if err == nil && isProfiled {
				addLineInfo(m)
			}
			if err == nil && !text.Embedded {
				text.Modules = m.Index - text.Index + 1
			}
			if !yield(m, err) {
				return
			}
		}
	}
}
