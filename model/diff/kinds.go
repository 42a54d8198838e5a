package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// Kind is one way in which statements changed.
type Kind struct {
	Verb Verb
	// Old and New are modifiers, or opcodes with the modifiers that matter. One that does not apply is empty.
	Old, New string
}

// Verb says what happened in a [Kind].
type Verb string

// The verbs, as JSON has them.
const (
	gained      Verb = "gained"
	lost        Verb = "lost"
	became      Verb = "became"
	rewired     Verb = "operands"
	wasAdded    Verb = "added"
	wasRemoved  Verb = "removed"
	wasMoved    Verb = "moved"
	declaration Verb = "other"
)

// String returns what follows a count: "gained .ftz", "div.rn became div.approx".
func (k Kind) String() string {
	switch k.Verb {
	case gained, lost:
		return string(k.Verb) + " " + k.Old + k.New
	case became:
		return k.Old + " became " + k.New
	case rewired:
		return k.New + " with other operands"
	case wasMoved:
		return "only moved"
	case declaration:
		return "in labels, declarations and directives"
	}
	return k.Old + k.New + " " + string(k.Verb)
}

// Modifier returns the one that was gained or lost, or "".
func (k Kind) Modifier() string {
	if k.Verb == gained || k.Verb == lost {
		return k.Old + k.New
	}
	return ""
}

// KindCount is how many statements changed in one way.
type KindCount struct {
	Kind
	Count int
}

// Kinds sums up the changes in some functions that both builds have, the commonest first.
// An instruction that changed in two ways counts for both.
func Kinds(functions ...*Function) []KindCount {
	counts := map[Kind]int{}
	for _, f := range functions {
		for kind, count := range f.kinds {
			counts[kind] += count
		}
	}
	var list []KindCount
	for kind, count := range counts {
		list = append(list, KindCount{kind, count})
	}
	slices.SortFunc(list, func(a, b KindCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.String(), b.String())) })
	return list
}

// kindsOf classifies a row that is not the same. old or new is nil where a version lacks the statement.
func kindsOf(row Row, old, new *model.Statement, ignored []string) []Kind {
	switch s := cmp.Or(new, old); {
	case row.Moved && new == nil:
		return nil // It counts where it went.
	case row.Moved:
		return []Kind{{Verb: wasMoved}}
	case s.Kind != model.Instruction || old != nil && old.Kind != model.Instruction:
		return []Kind{{Verb: declaration}}
	case old == nil:
		return []Kind{{Verb: wasAdded, New: new.Op.Text}}
	case new == nil:
		return []Kind{{Verb: wasRemoved, Old: old.Op.Text}}
	}
	if kinds := mnemonicKinds(old.Op, new.Op, ignored); len(kinds) > 0 {
		return kinds
	}
	return []Kind{{Verb: rewired, New: new.Op.Opcode}}
}

// mnemonicKinds says how one mnemonic became another. A modifier that took the role of another became it.
func mnemonicKinds(old, new *isa.Mnemonic, ignored []string) (kinds []Kind) {
	if old.Opcode != new.Opcode {
		return []Kind{{became, old.Text, new.Text}}
	}
	olds, news := significant(old, ignored), significant(new, ignored)
	if slices.EqualFunc(olds, news, sameText) {
		return nil
	}
	gone, come := without(olds, news), without(news, olds)
	if len(gone)+len(come) == 0 {
		return []Kind{{became, old.Text, new.Text}} // Its types changed places.
	}
	replaced := Kind{became, old.Opcode, new.Opcode}
	for _, m := range gone {
		i := slices.IndexFunc(come, func(other isa.Modifier) bool { return other.Role == m.Role })
		if i < 0 {
			kinds = append(kinds, Kind{Verb: lost, Old: m.Text})
			continue
		}
		replaced.Old += m.Text
		replaced.New += come[i].Text
		come = slices.Delete(come, i, i+1)
	}
	for _, m := range come {
		kinds = append(kinds, Kind{Verb: gained, New: m.Text})
	}
	if replaced.Old != old.Opcode {
		kinds = append(kinds, replaced)
	}
	return kinds
}

func sameText(a, b isa.Modifier) bool { return a.Text == b.Text }

// without takes one of some modifiers away for each of the others with its text.
func without(modifiers, others []isa.Modifier) []isa.Modifier {
	left := slices.Clone(modifiers)
	for _, other := range others {
		if i := slices.IndexFunc(left, func(m isa.Modifier) bool { return sameText(m, other) }); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return left
}

// ParseModifiers returns the modifiers in some texts, each with its dot. Commas and spaces may part them.
func ParseModifiers(texts ...string) (modifiers []string, err error) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(texts, " "), ",", " ")) {
		name := strings.TrimPrefix(word, ".")
		if !slices.Contains(isa.ModifierNames(), name) {
			return nil, unknownModifier(name)
		}
		modifiers = append(modifiers, spelled("."+name))
	}
	slices.Sort(modifiers)
	return slices.Compact(modifiers), nil
}

func unknownModifier(name string) error {
	if near := isa.Suggest(name, isa.ModifierNames()); near != "" {
		return fmt.Errorf("no instruction has the modifier `.%s`; did you mean `.%s`?", name, near)
	}
	return fmt.Errorf("no instruction has the modifier `.%s`", name)
}
