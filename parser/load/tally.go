package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ptxview/model"
)

// Tally finds what a selection asked for and did not get: a value of --function or
// --arch that matches nothing, and an input that --arch leaves out whole.
type Tally struct {
	selection Selection
	unmatched []Choice
	targets   map[string]bool // of all modules
	kept      bool            // some module is for a selected target

	inputs  []string        // as the user named them, in order
	hasKept map[string]bool // by input
}

// NewTally starts with nothing seen.
func NewTally(s Selection) *Tally {
	return &Tally{selection: s, unmatched: slices.Clone(s.choices), targets: map[string]bool{}, hasKept: map[string]bool{}}
}

// noteTarget records a module's target, and reports whether it is selected.
func (t *Tally) noteTarget(origin model.Origin, target string) bool {
	named := cmp.Or(origin.Folder, origin.Input)
	kept := t.selection.HasTarget(target)
	if _, seen := t.hasKept[named]; !seen {
		t.inputs = append(t.inputs, named)
	}
	t.hasKept[named] = t.hasKept[named] || kept
	t.kept = t.kept || kept
	t.targets[target] = true
	return kept
}

// NoteFunctions records some functions, and reports whether the selection has any of them.
func (t *Tally) NoteFunctions(functions []*model.Function) bool {
	t.unmatched = slices.DeleteFunc(t.unmatched, func(c Choice) bool { return slices.ContainsFunc(functions, c.Has) })
	return !t.selection.PicksFunctions() || slices.ContainsFunc(functions, t.selection.Has)
}

// Unmatched returns the patterns of --function that have matched nothing.
func (t *Tally) Unmatched() (patterns []string) {
	for _, pattern := range t.unmatched {
		patterns = append(patterns, pattern.String())
	}
	return patterns
}

// targetErrors blames each value of --arch that matched nothing, unless there was no module.
func (t *Tally) targetErrors() (errs []error) {
	if len(t.targets) == 0 {
		return nil
	}
	targets := slices.DeleteFunc(slices.Sorted(maps.Keys(t.targets)), func(target string) bool { return target == "" })
	instead := "the input has " + strings.Join(targets, ", ")
	if len(targets) == 0 {
		instead = "the input declares no target"
	}
	for _, arch := range t.selection.archs {
		if !slices.ContainsFunc(targets, func(target string) bool { return model.MatchesArch(target, arch) }) {
			errs = append(errs, fmt.Errorf("--arch %s matches no module: %s", arch, instead))
		}
	}
	return errs
}

// ErrUnmatched is for a value of --function.
var ErrUnmatched = errors.New("matches no function")

func (t *Tally) functionErrors() (errs []error) {
	if !t.kept {
		return nil
	}
	for _, pattern := range t.unmatched {
		errs = append(errs, fmt.Errorf("--function `%s` %w %s", pattern, ErrUnmatched, pattern.Hint()))
	}
	return errs
}

// leftOut returns a gap for each named input that has no module for the targets.
func (t *Tally) leftOut() (gaps []error) {
	for _, named := range t.inputs {
		if t.kept && !t.hasKept[named] {
			reason := "--arch leaves out all of it: it has no module for " + strings.Join(t.selection.archs, " or ")
			gaps = append(gaps, &model.Gap{Origin: model.Origin{Input: named}, Reason: reason})
		}
	}
	return gaps
}
