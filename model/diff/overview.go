package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/stats"
)

// Delta returns how much a figure grew. A function that a build lacks has 0 there.
func (f *Function) Delta(c *figure.Column) (delta int64, known bool) {
	value := func(s Side) (int64, bool) {
		if s.Stats == nil {
			return 0, s.Function == nil
		}
		return c.Value(s.Stats)
	}
	old, oldKnown := value(f.Old)
	new, newKnown := value(f.New)
	return new - old, oldKnown && newKnown
}

// Sort puts the largest change in a column first, up or down. Where that is equal, or
// the column is nil, the most added and removed instructions come first.
func Sort(functions []*Function, c *figure.Column) {
	sizes := make(map[*Function]int64, len(functions))
	for _, f := range functions {
		if f.Status == Same {
			sizes[f] = -1
		} else if delta, known := deltaIn(f, c); known {
			sizes[f] = max(delta, -delta)
		}
	}
	slices.SortStableFunc(functions, func(a, b *Function) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), b.Added+b.Removed-a.Added-a.Removed)
	})
}

func deltaIn(f *Function, c *figure.Column) (int64, bool) {
	if c == nil {
		return 0, false
	}
	return f.Delta(c)
}

// Differing returns the functions that are not the same.
func (r *Report) Differing() []*Function {
	return slices.DeleteFunc(slices.Clone(r.Functions), func(f *Function) bool { return f.Status == Same })
}

// ByModule returns the functions that were compared, of both builds.
func (r *Report) ByModule() map[*model.Module][]*model.Function {
	compared := map[*model.Module][]*model.Function{}
	for _, f := range r.Functions {
		compared[f.Old.Module] = append(compared[f.Old.Module], f.Old.Function)
		compared[f.New.Module] = append(compared[f.New.Module], f.New.Function)
	}
	return compared
}

// Columns returns those of the kernel table in which any of some functions changed.
func Columns(functions []*Function) figure.Table {
	return slices.DeleteFunc(slices.Clone(stats.Columns), func(c *figure.Column) bool {
		return c.Total || !slices.ContainsFunc(functions, func(f *Function) bool {
			delta, known := f.Delta(c)
			return known && delta != 0
		})
	})
}

// PairNames names the two functions of a pair, with their parameters only if nothing else tells them apart.
func (f *Function) PairNames() (old, new string) {
	x, y := f.Old.Function.Names(), f.New.Function.Names()
	old, new = model.WithoutNamespaces(x.Instance), model.WithoutNamespaces(y.Instance)
	if old == new {
		return x.Full, y.Full
	}
	return old, new
}

// Caveats says, in a sentence each, what the options kept out of the comparison. It
// belongs beside every "same".
func (r *Report) Caveats() (caveats []string) {
	instructions := 0
	for _, f := range r.Functions {
		instructions += f.Ignored
		if !f.Paired {
			continue
		}
		old, new := f.PairNames()
		caveat := "not compared: the names of " + old + " and " + new
		if f.Old.unit.partner != f.New.unit && f.Old.Module != f.New.Module {
			caveat += ", nor more than the names of what they use in their modules"
		}
		caveats = append(caveats, caveat)
	}
	if len(r.Ignored) > 0 {
		const ignoring = "not compared: %s, which is all that changed in %d of the instructions"
		caveats = append(caveats, fmt.Sprintf(ignoring, strings.Join(r.Ignored, " and "), instructions))
	}
	return slices.Compact(caveats)
}
