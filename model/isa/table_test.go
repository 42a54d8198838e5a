package isa

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func allForms() (forms []*form) {
	for _, opcode := range opcodeNames() {
		forms = append(forms, opcodes()[opcode]()...)
	}
	return forms
}

func TestEveryWordHasAMeaningAndTheRoleOfItsSlot(t *testing.T) {
	for _, f := range allForms() {
		for _, s := range f.slots {
			for _, word := range s.words {
				if term, ok := f.terms.find(word); !ok || term.meaning == "" || term.role != s.role {
					t.Errorf("%s: .%s is %+v in a slot for a %s", f.name, word, term, s.role)
				}
			}
		}
	}
}

// A misspelt word in a rule would silently never match.
func TestRulesNameWordsThatExist(t *testing.T) {
	known := slices.Concat(ModifierNames(), opcodeNames(), []string{"generic"})
	for _, f := range allForms() {
		var conditions []condition
		for _, r := range slices.Concat(f.rules, f.ownRules) {
			conditions = slices.Concat(conditions, r.when, r.requires)
		}
		for _, r := range slices.Concat(f.rules, f.ownRules) {
			if r.word != "" || r.implied != "" {
				conditions = append(conditions, condition{words: alternatives(r.word + r.implied)})
			}
		}
		for _, p := range f.operands {
			conditions = append(conditions, p.when...)
		}
		for _, c := range conditions {
			for _, word := range c.words {
				if !slices.Contains(known, word) {
					t.Errorf("%s: a rule names .%s, which no instruction takes", f.name, word)
				}
			}
		}
	}
}

func TestEveryFormCanBeWrittenAndIsFullyExplained(t *testing.T) {
	g := Generator{Rand: rand.New(rand.NewPCG(1, 1))}
	for _, f := range allForms() {
		m := Lookup(strings.Join(g.sample(f, true).Words, "."))
		if m.Problems != nil || m.Name != f.name || m.Summary == "" {
			t.Errorf("%s, made from %s, decodes as %s with %v", m.Text, f.name, m.Name, m.Problems)
		}
		for _, mod := range m.Modifiers {
			if mod.Role == RoleUnknown || mod.Meaning == "" || strings.Contains(mod.Meaning, "#") {
				t.Errorf("%s: %+v", m.Text, mod)
			}
		}
		for _, s := range m.signatures {
			for _, e := range s.expects {
				if (e.kind == ArgRegister || e.kind == ArgVector) && e.Type.Name == "" || e.kind == ArgVector && e.Vector < 1 {
					t.Errorf("%s: the %s has the type %q and width %d", m.Text, e.Role, e.Type.Name, e.Vector)
				}
			}
		}
	}
}

func TestEveryNameIsKnownOnItsOwn(t *testing.T) {
	for _, name := range InstructionNames() {
		m := Lookup(name)
		if !m.Known || m.Name != name || m.Summary == "" {
			t.Errorf("%s decodes as %s: %q", name, m.Name, m.Summary)
		}
		for _, p := range m.Problems {
			if strings.Contains(p.Message, "`.`") {
				t.Errorf("%s: %s", name, p.Message)
			}
		}
	}
}

func TestEverySetIsUsed(t *testing.T) {
	var text strings.Builder
	for _, value := range index().sets {
		text.WriteString(value + " ")
	}
	for _, entries := range index().entries {
		for _, e := range entries {
			text.WriteString(strings.Join(*e.body, " ") + " ")
		}
	}
	used := []string{"repeatable"}
	os.Expand(text.String(), func(name string) string { used = append(used, name); return "" })
	for name := range index().sets {
		if !slices.Contains(used, name) {
			t.Errorf("nothing uses %s", name)
		}
	}
}

func TestEveryTargetIsCountedAndDescribed(t *testing.T) {
	if all := TargetsFrom(Target{Number: 10}); all != AllTargets {
		t.Errorf("AllTargets is %b, but the known targets are %b", AllTargets, all)
	}
	for _, target := range AllTargets.List() {
		if text := Describe(target.String()); !strings.Contains(text, "GPUs") || text[0] == ';' || text[0] == ',' {
			t.Errorf("%s is described as %q", target, text)
		}
	}
}
