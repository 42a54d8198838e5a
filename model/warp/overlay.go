package warp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
)

// Figures is the worked-out overlay of one function.
type Figures struct {
	// Faults are those that a kernel meets, in its callees too.
	Faults []model.Diagnostic

	notes figure.Notes
	// calls holds, for a kernel, the traits that each of its calls leads to.
	calls figure.Notes
	// counts is how many statements have each trait, and doubts how many more may have it.
	counts, doubts map[figure.Trait]int64
	stopped        bool
	reuse          *Reuse
}

// Kind implements [figure.Overlay].
func (*Figures) Kind() figure.Kind { return figure.WorkedOut }

// Notes implements [figure.Annotator].
func (f *Figures) Notes() figure.Notes { return f.notes }

// Brief returns the overlay with only what the table needs, which takes far less room.
func (f *Figures) Brief() *Figures {
	brief := *f
	brief.notes = slices.Clone(slices.DeleteFunc(slices.Clone(f.notes), func(n figure.Note) bool { return n.Traits == 0 }))
	return &brief
}

// Columns are the worked-out part of the kernel table.
var Columns = figure.Table{
	column("uncoalesced", "uncoal", "global accesses that touch at least twice the sectors they need", figure.Uncoalesced),
	column("conflicts", "conflict", "shared accesses with a bank conflict", figure.Conflict),
	column("divergent", "diverge", "branches that split a warp", figure.Divergent),
	column("unjudged", "unjudged", "accesses and branches whose verdict is unknown or assumed", figure.Unjudged),
	reuseColumn("global", func(r *Reuse) int64 { return r.Global }),
	reuseColumn("shared", func(r *Reuse) int64 { return r.Shared }),
}

func reuseColumn(space string, bytes func(*Reuse) int64) *figure.Column {
	return &figure.Column{
		Key: space + "_reuse", Group: "fma a KiB", Heading: space, Kind: figure.WorkedOut, Unit: figure.Other,
		Help: "fma for each KiB that the main loop reads from " + space + " memory: more is better",
		Value: figure.Reading(func(f *Figures) (int64, bool) {
			if f.reuse == nil || bytes(f.reuse) == 0 {
				return 0, false
			}
			return f.reuse.PerKiB(bytes(f.reuse)), true
		}),
	}
}

func column(key, heading, help string, trait figure.Trait) *figure.Column {
	return &figure.Column{
		Key: key, Group: "warps", Heading: heading, Help: help, Query: trait.Term(), Kind: figure.WorkedOut, Always: true,
		Value: figure.Reading(func(f *Figures) (int64, bool) { return f.counts[trait], true }),
		Doubt: func(r *figure.Row, most int64) string {
			f, ok := figure.Of[*Figures](r)
			if !ok || f.counts[trait]+f.doubts[trait] <= most {
				return ""
			}
			return fmt.Sprintf("%d more of its statements may count; --forbid %s lists them", f.doubts[trait], trait.Term())
		},
		Statements: func(r *figure.Row, _ *analysis.Function) []int {
			f, ok := figure.Of[*Figures](r)
			if !ok {
				return nil
			}
			return slices.Sorted(slices.Values(append(f.notes.With(trait), f.calls.With(trait)...)))
		},
	}
}

// Note returns the finding as one on its statement.
func (f *Finding) Note() figure.Note {
	n := figure.Note{
		Statement: f.Statement, Level: f.Level(), Traits: f.Traits(), Mark: f.Mark(), Text: f.Verdict(), Spaces: f.spaces,
	}
	switch {
	case f.Unknown != "":
		n.Doubt = f.Unknown
	case f.Assumes != "":
		n.Doubt = strings.Replace(f.Assumes, "assumes", "the verdict assumes", 1)
	case !f.IsWasteful():
		n.Doubt = f.Elsewhere
	}
	if n.Doubt != "" {
		n.Open = f.waste()
	}
	if f.Runs == 0 {
		n.Open |= figure.Unjudged
	}
	if n.Doubt != "" && f.Settle != "" {
		n.Doubt += "; " + f.Settle + " would settle it"
		if f.Settle == oneBlock {
			n.Doubt += ", if the launch has only one block"
		}
	}
	return n
}

// fold sorts notes, and makes one of those on the same statement.
func fold(notes figure.Notes) figure.Notes {
	slices.SortStableFunc(notes, func(a, b figure.Note) int { return a.Statement - b.Statement })
	folded := notes[:0]
	for _, n := range notes {
		if len(folded) == 0 || folded[len(folded)-1].Statement != n.Statement {
			folded = append(folded, n)
			continue
		}
		one := &folded[len(folded)-1]
		// What is surely wasted in one place is wasted, whatever happens in another.
		sure := one.Traits&^one.Open | n.Traits&^n.Open
		if isLouder(n.Level, one.Level) {
			one.Level, one.Mark, one.Text = n.Level, n.Mark, n.Text
		}
		if one.Spaces != 0 && n.Spaces != 0 {
			n.Spaces |= one.Spaces
		} else {
			n.Spaces = 0
		}
		one.Traits, one.Open, one.Spaces = one.Traits|n.Traits, (one.Open|n.Open)&^sure, n.Spaces
		one.Doubt = cmp.Or(one.Doubt, n.Doubt)
	}
	return folded
}

// isLouder orders levels for a statement with two verdicts, of which one that is unknown outweighs a sound one.
func isLouder(a, b figure.Level) bool {
	if max(a, b) == figure.Sound {
		return a < b
	}
	return a > b
}

func newFigures(notes figure.Notes) *Figures {
	f := &Figures{notes: fold(notes), counts: map[figure.Trait]int64{}, doubts: map[figure.Trait]int64{}}
	f.count(f.notes)
	return f
}

func (f *Figures) count(notes figure.Notes) {
	for trait := figure.Uncoalesced; trait <= figure.Unjudged; trait <<= 1 {
		var have, may int64
		for i := range notes {
			if notes[i].Traits&trait != 0 {
				have++
			} else if notes[i].Open&trait != 0 {
				may++
			}
		}
		f.counts[trait] += have
		f.doubts[trait] += may
	}
}

// notes returns the report's, by function.
func (r *Report) notes() map[*model.Function]figure.Notes {
	notes := map[*model.Function]figure.Notes{r.Kernel: make(figure.Notes, 0, len(r.Findings))}
	for _, function := range r.entered {
		notes[function] = nil
	}
	for i := range r.Findings {
		finding := &r.Findings[i]
		notes[finding.Function] = append(notes[finding.Function], finding.Note())
	}
	return notes
}

// Notes returns those on the kernel, or on a function that it calls.
func (r *Report) Notes(f *model.Function) figure.Notes { return fold(r.notes()[f]) }

// Figures returns the kernel's overlay, whose counts take in its callees, and the notes on those.
func (r *Report) Figures() (*Figures, map[*model.Function]figure.Notes) {
	notes := r.notes()
	kernel := newFigures(notes[r.Kernel])
	kernel.stopped = r.stopped
	kernel.reuse = r.Reuse
	delete(notes, r.Kernel)
	for function := range notes {
		notes[function] = fold(notes[function])
		kernel.count(notes[function])
	}
	for i := range r.Findings {
		if finding := &r.Findings[i]; finding.Function != r.Kernel {
			kernel.calls = append(kernel.calls, figure.Note{Statement: finding.Via, Traits: finding.Traits()})
		}
	}
	kernel.calls = fold(kernel.calls)
	kernel.Faults = r.Diagnostics()
	return kernel, notes
}
