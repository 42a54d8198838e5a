package isa

import (
	"cmp"
	"slices"
	"strings"
)

// maxParts is far beyond any real mnemonic. It keeps the work on nonsense linear.
const maxParts = 40

func decode(text string) *Mnemonic {
	words := strings.Split(text, ".")
	m := &Mnemonic{Text: text, Opcode: words[0], Name: words[0], SizeOperand: -1}
	var family []*form
	if forms, ok := opcodes()[m.Opcode]; ok {
		family = forms()
	}
	matches := matchForms(family, words[:min(len(words), maxParts)])
	if !slices.ContainsFunc(matches, func(c *match) bool { return c.name == text }) && m.decodeName(family, words) {
		return m
	}
	if len(matches) == 0 {
		m.Modifiers = describeWords(words, nil)
		m.Problems = []Problem{unknownName(family, words)}
		return m
	}
	best := slices.MinFunc(matches, func(a, b *match) int { return a.cost - b.cost })
	m.Known, m.Name, m.Summary = true, best.name, best.summary
	m.Modifiers = describeWords(words, best.terms)
	m.Problems = best.problems(family)
	if len(words) > maxParts {
		m.Problems = []Problem{{Message: "no instruction has this many modifiers", Modifier: maxParts - 1, Operand: -1}}
	}
	m.assignRoles(best)
	m.refineMeanings(best)
	for _, other := range matches {
		if other == best || other.cost == 0 {
			m.signatures = append(m.signatures, other.signatures()...)
		}
	}
	m.findEffects(best)
	return m
}

// decodeName decodes a mnemonic that is just an instruction's name, such as
// wmma.load, although all its forms have longer stems.
func (m *Mnemonic) decodeName(family []*form, words []string) bool {
	named := slices.DeleteFunc(slices.Clone(family), func(f *form) bool { return f.name != m.Text })
	if len(named) == 0 {
		return false
	}
	m.Known, m.Name, m.Summary, m.Effects = true, m.Text, named[0].summary, named[0].effects&^(moves|computes)
	m.Modifiers = describeWords(words, nil)
	for i := range m.Modifiers {
		m.Modifiers[i].Role, m.Modifiers[i].Meaning = RoleName, "part of the name "+m.Name
	}
	m.Problems = []Problem{unknownName(named, words)}
	return true
}

// matchForms tries the forms with the longest stem that the words start with, as the assembler does.
func matchForms(family []*form, words []string) []*match {
	var matches []*match
	longest := 0
	for _, f := range family {
		if len(f.stem) < longest || len(f.stem) > len(words) || !slices.Equal(f.stem, words[:len(f.stem)]) {
			continue
		}
		if len(f.stem) > longest {
			longest, matches = len(f.stem), nil
		}
		matches = append(matches, newMatch(f, words))
	}
	return matches
}

// describeWords gives each part after the opcode the meaning that it has on its own.
func describeWords(words []string, terms glossary) []Modifier {
	modifiers := make([]Modifier, 0, len(words)-1)
	offset := len(words[0])
	for _, word := range words[1:] {
		t, ok := terms.find(word)
		if !ok {
			t = term{role: RoleUnknown, meaning: "not a modifier of PTX " + NewestVersion.String()}
		}
		modifiers = append(modifiers, Modifier{Text: "." + word, Role: t.role, Meaning: t.meaning, Offset: offset})
		offset += 1 + len(word)
	}
	return modifiers
}

var labelNames = map[string]string{
	"to": "destination", "from": "source", "S": "scale", "E": "element", "I": "index",
	"first": "primary", "second": "secondary",
}

// title is the slot's role with its label: "source type", "A layout".
func (s *slot) title() string {
	if s.label == "" {
		return s.role
	}
	return cmp.Or(labelNames[s.label], s.label) + " " + strings.TrimPrefix(s.role, "state ")
}

// assignRoles refines the modifiers by their places in the form, and adds the defaults.
func (m *Mnemonic) assignRoles(best *match) {
	nameParts := strings.Split(best.name, ".")[1:]
	for i, word := range best.words[1:] {
		mod := &m.Modifiers[i]
		base, _, _ := strings.Cut(word, "::")
		if at := slices.Index(nameParts, base); at >= 0 && mod.Role != RoleSpace {
			if mod.Role != RoleName && i+1 < len(best.stem) {
				mod.Meaning = "part of the name " + best.name
			}
			mod.Role, nameParts = RoleName, slices.Delete(nameParts, at, at+1)
		}
	}
	for i, s := range best.slots {
		at := best.filled[i]
		if at == 0 && s.implied {
			m.imply(best, s.words[0])
		}
		if at != 0 && s.label != "" {
			m.Modifiers[at-1].Role = s.title()
		}
		if t, ok := LookupType(best.word(i)); ok && s.role == roleType {
			m.Types = append(m.Types, RoleType{t, cmp.Or(labelNames[s.label], s.label)})
		}
	}
}

// refineMeanings adds the defaults and the meanings that depend on the other
// modifiers. Of two meanings for one word the later holds.
func (m *Mnemonic) refineMeanings(best *match) {
	rules := best.activeRules()
	for _, r := range rules {
		if r.implied != "" {
			m.imply(best, r.implied)
		}
	}
	for _, r := range rules {
		for i := range m.Modifiers {
			if r.word != "" && slices.Contains(alternatives(r.word), m.Modifiers[i].Text[1:]) {
				m.Modifiers[i].Meaning = r.meaning
			}
		}
	}
}

func (m *Mnemonic) imply(best *match, word string) {
	t, _ := best.terms.find(word)
	m.Modifiers = append(m.Modifiers, Modifier{Text: "." + word, Role: t.role, Meaning: t.meaning, Implied: true})
}

func (m *Mnemonic) findEffects(best *match) {
	m.Effects = best.effects
	for _, r := range best.activeRules() {
		m.Effects |= r.effects
	}
	onlyMoves := m.Effects&(moves|computes) == moves
	if !onlyMoves && slices.ContainsFunc(m.Types, func(t RoleType) bool { return t.Name == "f64" }) {
		m.Effects |= F64
	}
	m.Effects &^= moves | computes
	throughRegisters := m.Effects&(Load|Store|Atomic) != 0 && m.Effects&Copy == 0
	for i, e := range m.signatures[0].expects {
		switch {
		case e.flags&isSignal != 0:
		case e.flags&isDescriptor != 0:
			m.Reads |= Shared
		case e.Space != 0:
			if e.Memory&Read != 0 {
				m.Reads |= e.Space
			}
			if e.Memory&Write != 0 {
				m.Writes |= e.Space
			}
		case e.flags&isSize != 0:
			m.SizeOperand = i
		case e.bits != "":
			m.Bits = best.evaluate(e.bits)
		case m.Bits == 0 && e.flags&onlyConstant == 0 && throughRegisters:
			m.Bits = e.Type.Bits * max(e.Vector, 1)
		}
	}
}
