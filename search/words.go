package search

import (
	"slices"
	"strings"
)

// Words is what was typed, in lower case: the words that a name must match, and after
// a "!" those that it must not hold.
type Words struct{ Wanted, Unwanted []string }

// ParseWords takes a "!" by itself for a word that is still being typed.
func ParseWords(text string) (words Words) {
	for word := range strings.FieldsSeq(lower(text)) {
		unwanted, isUnwanted := strings.CutPrefix(word, "!")
		switch {
		case !isUnwanted:
			words.Wanted = append(words.Wanted, word)
		case unwanted != "":
			words.Unwanted = append(words.Unwanted, unwanted)
		}
	}
	return words
}

// IsEmpty reports whether there are no words of either kind.
func (w Words) IsEmpty() bool { return len(w.Wanted)+len(w.Unwanted) == 0 }

// HeldBy reports whether a name in lower case holds each wanted word, and no unwanted one.
func (w Words) HeldBy(name string) bool {
	lacks := func(word string) bool { return !strings.Contains(name, word) }
	return !slices.ContainsFunc(w.Wanted, lacks) && !w.rulesOut(name)
}

func (w Words) rulesOut(name string) bool {
	return slices.ContainsFunc(w.Unwanted, func(word string) bool { return strings.Contains(name, word) })
}

// Narrowing returns those words of a search that choose among the instances of a result's
// family, without those that only found the family.
func (n *Name) Narrowing(text string) string {
	names := n.Function.Names()
	family, instance := lower(names.Plain), lower(names.Full+"\n"+n.Function.Name)
	return strings.Join(slices.DeleteFunc(strings.Fields(lower(text)), func(word string) bool {
		return word[0] != '!' && (strings.Contains(family, word) || !strings.Contains(instance, word))
	}), " ")
}
