package isa

import "strings"

// Needs is what a module must declare to use something.
type Needs struct {
	Version Version   // the lowest .version
	Targets TargetSet // the targets that accept it
}

var anywhere = Needs{oldestVersion, AllTargets}

// And returns the needs of using both things.
func (n Needs) And(other Needs) Needs {
	return Needs{max(n.Version, other.Version), n.Targets & other.Targets}
}

// parseNeeds reads a version and targets, as in "8.6 sm_100f sm_120a".
func parseNeeds(text string) Needs {
	needs := Needs{Version: oldestVersion}
	for word := range strings.FieldsSeq(text) {
		if t, ok := ParseTarget(word); ok {
			needs.Targets |= TargetsFrom(t)
		} else if needs.Version, ok = ParseVersion(word); !ok {
			panic("isa: bad needs in the table: " + text)
		}
	}
	if needs.Targets == 0 {
		needs.Targets = AllTargets
	}
	return needs
}
