package explain

import (
	"slices"
	"strings"
	"testing"

	"ptxview/model/isa"
)

// A misspelt name or condition would silently never apply.
func TestNotesNameWhatExists(t *testing.T) {
	names, modifiers := isa.InstructionNames(), isa.ModifierNames()
	for name, notes := range notesByName() {
		if name != everyInstruction && !slices.Contains(names, name) {
			t.Errorf("there is no instruction %s", name)
		}
		for _, n := range notes {
			if n.label == "" || n.text == "" {
				t.Errorf("%s: %+v lacks a label or a text", name, n)
			}
			for _, word := range strings.FieldsFunc(strings.Join(n.conditions, "|"), func(r rune) bool { return r == '|' }) {
				word = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(word, "!"), "to="), "from=")
				isOpcode := slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name+".", word+".") })
				if word[0] != '{' && traits[word] == nil && !isOpcode && !slices.Contains(modifiers, word) {
					t.Errorf("%s: no instruction has the word %q", name, word)
				}
			}
		}
	}
}
