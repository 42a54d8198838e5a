package isa

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Target is a GPU architecture such as sm_90a. The zero Target stands for "not known".
type Target struct {
	Number int // 90 in sm_90a
	// Suffix is 'a' (this architecture only), 'f' (later members of its family
	// too) or 0 (every later architecture).
	Suffix byte
}

// architectures lists what ptxas knows, oldest first, with the lowest .version
// for no suffix, for "a" and for "f". A zero means that there is no such target.
var architectures = [...]struct {
	number int
	lowest [3]Version
}{
	{10, [3]Version{100}}, {11, [3]Version{100}}, {12, [3]Version{102}}, {13, [3]Version{102}},
	{20, [3]Version{200}}, {21, [3]Version{200}},
	{30, [3]Version{300}}, {32, [3]Version{400}}, {35, [3]Version{301}}, {37, [3]Version{401}},
	{50, [3]Version{400}}, {52, [3]Version{401}}, {53, [3]Version{402}},
	{60, [3]Version{500}}, {61, [3]Version{500}}, {62, [3]Version{500}},
	{70, [3]Version{501}}, {72, [3]Version{601}}, {75, [3]Version{603}},
	{80, [3]Version{700}}, {82, [3]Version{602}}, {86, [3]Version{701}}, {87, [3]Version{704}},
	{88, [3]Version{900}}, {89, [3]Version{708}},
	{90, [3]Version{708, 800}},
	{100, [3]Version{806, 806, 808}}, {101, [3]Version{806, 806, 808}}, {103, [3]Version{808, 808, 808}},
	{107, [3]Version{904, 904, 904}}, {110, [3]Version{900, 900, 900}},
	{120, [3]Version{807, 807, 808}}, {121, [3]Version{808, 808, 808}},
}

var suffixes = [...]byte{0, 'a', 'f'}

// ParseTarget reads "sm_90a" or "compute_90a". The target need not exist: see [Target.Known].
func ParseTarget(text string) (Target, bool) {
	digits, ok := strings.CutPrefix(text, "sm_")
	if !ok {
		digits, ok = strings.CutPrefix(text, "compute_")
	}
	var t Target
	if strings.HasSuffix(digits, "a") || strings.HasSuffix(digits, "f") {
		digits, t.Suffix = digits[:len(digits)-1], digits[len(digits)-1]
	}
	n, err := strconv.ParseUint(digits, 10, 16)
	if !ok || err != nil || n == 0 {
		return Target{}, false
	}
	t.Number = int(n)
	return t, true
}

func (t Target) String() string {
	if t.Suffix == 0 {
		return fmt.Sprintf("sm_%d", t.Number)
	}
	return fmt.Sprintf("sm_%d%c", t.Number, t.Suffix)
}

// Known reports whether the table knows the target.
func (t Target) Known() bool { return t.bit() != 0 }

// LowestVersion is the first .version that may name the target, or 0 if it is not known.
func (t Target) LowestVersion() Version {
	if i, ok := knownTargets().index[t]; ok {
		return knownTargets().lowest[i]
	}
	return 0
}

// Compare orders targets from oldest to newest; of one number, plain before "f" before "a".
func (t Target) Compare(u Target) int {
	const order = "\x00fa"
	return cmp.Or(t.Number-u.Number, strings.IndexByte(order, t.Suffix)-strings.IndexByte(order, u.Suffix))
}

// Includes reports whether a module for t may use everything that one for u may.
func (t Target) Includes(u Target) bool {
	switch u.Suffix {
	case 'a':
		return t.Suffix == 'a' && t.current() == u.current()
	case 'f':
		return t.Suffix != 0 && t.current()/10 == u.current()/10 && t.current() >= u.current()
	}
	return t.Number >= u.Number
}

// RunsOn reports whether a module for t can be compiled for a GPU, whose suffix is ignored.
func (t Target) RunsOn(gpu Target) bool {
	return Target{Number: gpu.Number, Suffix: 'a'}.Includes(t)
}

// current is the number that the architecture has today: PTX 9.0 renamed sm_101 to sm_110.
func (t Target) current() int {
	if t.Number == 101 {
		return 110
	}
	return t.Number
}

func (t Target) bit() TargetSet {
	if i, ok := knownTargets().index[t]; ok {
		return 1 << i
	}
	return 0
}

type targetList struct {
	targets []Target
	lowest  []Version
	index   map[Target]int
}

var knownTargets = sync.OnceValue(func() *targetList {
	list := &targetList{index: map[Target]int{}}
	for _, arch := range architectures {
		for i, lowest := range arch.lowest {
			if lowest != 0 {
				t := Target{arch.number, suffixes[i]}
				list.index[t] = len(list.targets)
				list.targets = append(list.targets, t)
				list.lowest = append(list.lowest, lowest)
			}
		}
	}
	return list
})

// TargetSet is a set of known targets. Sets intersect with & and unite with |.
type TargetSet uint64

// AllTargets holds every known target.
const AllTargets TargetSet = 1<<48 - 1

// TargetsFrom returns the targets that include t: see [Target.Includes].
func TargetsFrom(t Target) TargetSet {
	var set TargetSet
	for i, known := range knownTargets().targets {
		if known.Includes(t) {
			set |= 1 << i
		}
	}
	return set
}

// Has reports whether t is in the set.
func (s TargetSet) Has(t Target) bool { return s&t.bit() != 0 }

// List returns the members by rising number; of one number, plain, "a", "f".
func (s TargetSet) List() []Target {
	var members []Target
	for i, t := range knownTargets().targets {
		if s&(1<<i) != 0 {
			members = append(members, t)
		}
	}
	return members
}

// Lowest returns the least demanding member, or the zero Target if there is none.
func (s TargetSet) Lowest() Target {
	if s&AllTargets == 0 {
		return Target{}
	}
	return slices.MinFunc(s.List(), Target.Compare)
}

// String describes the set briefly: "sm_80 or later", "sm_90a or the sm_100f family".
func (s TargetSet) String() string {
	if s&AllTargets == 0 {
		return "no target"
	}
	if s == AllTargets {
		return "any target"
	}
	var parts []string
	for rest := s & AllTargets; rest != 0; {
		first := rest.Lowest()
		name, covered := describeRun(Target{first.current(), first.Suffix}, s)
		if !covered.Has(first) {
			name, covered = describeRun(first, s)
		}
		parts = append(parts, name)
		rest &^= covered
	}
	return orList(parts)
}

// describeRun names the longest run of members of s that starts at first.
func describeRun(first Target, s TargetSet) (string, TargetSet) {
	later := TargetsFrom(first)
	switch {
	case later&^s == 0 && first.Suffix == 0:
		return first.String() + " or later", later
	case later&^s == 0 && first.Suffix == 'f':
		return "the " + first.String() + " family", later
	case later&^s == 0:
		return first.String(), later
	}
	last, run := first, first.bit()
	for _, t := range later.List() {
		if !s.Has(t) || t.Suffix != 0 {
			break
		}
		last, run = t, run|t.bit()
	}
	if last == first {
		return first.String(), run
	}
	return first.String() + " to " + last.String(), run
}

// orList joins words as "a, b or c".
func orList(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
