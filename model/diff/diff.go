// Package diff compares two builds by meaning.
//
// It is blind to how registers, labels and parameters are named or numbered, to
// comments, white space and .loc, and to the hashes that compilers put in
// names, and to spellings that mean the same. Everything else is a change.
//
// [Compare] pairs the functions and counts their changes, keeping no bodies.
// [Function.Align] then gives one pair's statements side by side.
package diff

import (
	"context"
	"slices"
	"sync"

	"ptxview/internal/ordered"
	"ptxview/model"
	"ptxview/model/diff/internal/align"
	"ptxview/model/figure"
)

// Status says what became of a function, a declaration or a statement.
type Status uint8

// The statuses.
const (
	Same Status = iota
	Changed
	Added
	Removed
)

func (s Status) String() string { return [...]string{"same", "changed", "added", "removed"}[s] }

// Report is the comparison of two builds.
type Report struct {
	// Functions holds every definition: those of the new build in its order, and
	// then the removed ones.
	Functions []*Function
	// Declarations holds what differs outside the bodies.
	Declarations []Declaration
	// Ignored holds the modifiers that were left out.
	Ignored []string
}

// Differs reports whether anything of meaning changed.
func (r *Report) Differs() bool {
	return slices.ContainsFunc(r.Functions, func(f *Function) bool { return f.Status != Same }) ||
		slices.ContainsFunc(r.Declarations, func(d Declaration) bool { return !d.Minor })
}

// Function is one function in both builds, or in one of them.
type Function struct {
	Old, New Side
	Status   Status
	// Added and Removed count instructions. One that changed or moved counts in
	// both, and Moved says how many only moved.
	Added, Removed, Moved int
	// Causes says, in a phrase each, what changed besides the function's own statements.
	Causes []string
	// Ignored counts the instructions that differ only in a modifier that was left out.
	Ignored int
	// Paired says that the user asked for the pair, so that the two names are no change.
	Paired bool

	isExtra bool // one of such a pair has another partner too
	ignore  []string
	kinds   map[Kind]int
	aligned *align.Result // kept for a long function
}

// Side is a function in one build. Its fields are nil where the build lacks it.
type Side struct {
	Module   *model.Module
	Function *model.Function
	Stats    *figure.Row // nil too for a function that is the same

	unit *unit
}

// Latest returns the new side, or the old one of a removed function.
func (f *Function) Latest() Side {
	if f.New.Function == nil {
		return f.Old
	}
	return f.New
}

// Compare compares the modules of two builds, on all cores. Their text must have been kept.
func Compare(ctx context.Context, old, new []*model.Module, options Options) (*Report, error) {
	builds := newBuilds(old, new)
	report, err := builds.pair(ctx, options)
	if err != nil {
		return nil, err
	}
	reach, err := builds.narrow(ctx, report, options)
	if err != nil {
		return nil, err
	}
	if err := report.compareBodies(ctx, options); err != nil {
		return nil, err
	}
	if err := compareShared(ctx, report.Functions); err != nil {
		return nil, err
	}
	if reach != nil {
		report.blameUses(reach, options.Keep)
	}
	return report, measure(ctx, report.Functions)
}

// compareBodies settles each pair's status by its statements and its settings.
func (r *Report) compareBodies(ctx context.Context, options Options) error {
	r.Ignored = options.Ignore
	for _, f := range r.Functions {
		f.ignore = options.Ignore
	}
	if err := countAll(ctx, r.Functions); err != nil {
		return err
	}
	for _, f := range r.Functions {
		if f.Status == Same || f.Status == Changed {
			f.compareSettings()
		}
	}
	return nil
}

// pair returns a report in which every function has its partner, and none is compared yet.
func (b *builds) pair(ctx context.Context, options Options) (*Report, error) {
	if err := b.pairModules(ctx); err != nil {
		return nil, err
	}
	functions, err := b.pairFunctions(ctx)
	if err != nil {
		return nil, err
	}
	functions, err = b.addPairs(functions, options)
	if err != nil {
		return nil, err
	}
	declarations, err := b.compareDeclarations(ctx)
	return &Report{Functions: functions, Declarations: declarations}, err
}

var spareComparers = sync.Pool{New: func() any { return new(comparer) }}

func countAll(ctx context.Context, functions []*Function) error {
	pool := ordered.Pool[*Function, error]{AheadPerCore: 256, Work: func(f *Function) error {
		c, _ := spareComparers.Get().(*comparer)
		defer spareComparers.Put(c)
		return c.count(f)
	}}
	for err := range pool.Map(ctx, slices.Values(functions)) {
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
