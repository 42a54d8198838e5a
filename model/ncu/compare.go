package ncu

import (
	"cmp"
	"math"
	"slices"

	"ptxview/model/profile"
)

// Timing is the launches of one kernel in a report. It is zero for a kernel that has none.
type Timing struct {
	Longest  *profile.Launch
	Launches int
	Total    float64 // nanoseconds, or NaN if any launch has no duration
}

// Mean returns the time of one launch, if that is known.
func (t Timing) Mean() (nanoseconds float64, known bool) {
	mean := t.Total / float64(t.Launches)
	return mean, !math.IsNaN(mean)
}

// Timings gathers the launches of a report by name. The zero Timings is empty.
type Timings struct {
	Names  []string // in the order of their first launches
	byName map[string]Timing
}

// Add counts a launch.
func (t *Timings) Add(l *profile.Launch) {
	if t.byName == nil {
		t.byName = map[string]Timing{}
	}
	timing, known := t.byName[l.Name]
	if !known {
		t.Names = append(t.Names, l.Name)
	}
	if !known || profile.CompareTime(l, timing.Longest) > 0 {
		timing.Longest = l
	}
	timing.Launches++
	timing.Total += l.Facts[profile.Duration]
	t.byName[l.Name] = timing
}

// Of returns one kernel's.
func (t *Timings) Of(name string) Timing { return t.byName[name] }

// Total returns the time of all launches, or NaN.
func (t *Timings) Total() (nanoseconds float64) {
	for _, name := range t.Names {
		nanoseconds += t.byName[name].Total
	}
	return nanoseconds
}

// Change is what happened to the time of one kernel.
type Change struct{ Old, New Timing }

// Compare pairs the kernels of two reports by name, or as renamed says, from the new name to
// the old. Those whose time changed most come first.
func Compare(old, new *Timings, renamed map[string]string) (changes []Change) {
	paired := map[string]bool{}
	for _, name := range new.Names {
		oldName := cmp.Or(renamed[name], name)
		paired[oldName] = true
		changes = append(changes, Change{old.Of(oldName), new.Of(name)})
	}
	for _, name := range old.Names {
		if !paired[name] {
			changes = append(changes, Change{Old: old.Of(name)})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Compare(math.Abs(b.New.Total-b.Old.Total), math.Abs(a.New.Total-a.Old.Total))
	})
	return changes
}

// Words says how the time of a launch changed, or returns "" if either is unknown.
func (c Change) Words() string {
	old, _ := c.Old.Mean()
	new, _ := c.New.Mean()
	return ChangeWords(old, new)
}

// ChangeWords compares two times: "2.1× faster", "3.4% slower". It returns "" for a NaN or a 0.
func ChangeWords(old, new float64) string {
	if !(old > 0 && new > 0) {
		return ""
	}
	factor, way := old/new, " faster"
	if new > old {
		factor, way = new/old, " slower"
	}
	switch {
	case factor < 1.0005:
		return "the same"
	case factor < 1.5:
		return Percent(factor-1) + way
	}
	return Times(factor) + way
}

// Shifts says what else differs between the longest launches: their shape, and the reasons
// for a stall whose part of the samples moved by a tenth or more.
func (c Change) Shifts() (shifts []string) {
	if c.Old.Longest == nil || c.New.Longest == nil {
		return nil
	}
	before, after := Details(c.Old.Longest), Details(c.New.Longest)
	for i, old := range before {
		isShape := old.Name == "grid" || old.Name == "block" || old.Name == "registers"
		if isShape && old.Value != after[i].Value && old.Value != "" && after[i].Value != "" {
			shifts = append(shifts, old.Name+" "+old.Value+" → "+after[i].Value)
		}
	}
	old, new := NewFigures(c.Old.Longest).total(), NewFigures(c.New.Longest).total()
	if old == nil || new == nil || len(old.Stalls) == 0 || len(new.Stalls) == 0 {
		return shifts
	}
	var both profile.Counts
	both.Add(old)
	both.Add(new)
	for _, stall := range both.Stalls {
		from := ratio(samplesFor(old, stall.Reason), old.Of[profile.Samples])
		to := ratio(samplesFor(new, stall.Reason), new.Of[profile.Samples])
		if math.Abs(to-from) >= 0.1 {
			shifts = append(shifts, ReasonFor(stall.Reason).Label+" "+Percent(from)+" → "+Percent(to))
		}
	}
	return shifts
}
