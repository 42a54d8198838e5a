package isa

import (
	"slices"
	"strconv"
	"strings"
)

// match is the words of a mnemonic laid into the slots of one form.
type match struct {
	*form
	words  []string // the parts of the mnemonic, the opcode first
	filled []int    // for each slot the index of its word, or 0
	faults []fault
	cost   int
}

type faultKind uint8

const (
	foreign  faultKind = iota // the form has no place for the word
	misfit                    // the word stands where the form wants another of its role
	repeated                  // the word is written twice
	conflict                  // another word has filled its slot
	missing                   // a slot is empty
	unmet                     // a rule does not hold
)

type fault struct {
	kind faultKind
	word int // index in words, or 0
	slot int
	rule *rule
	want condition // the part of the rule that failed
}

func newMatch(f *form, words []string) *match {
	m := &match{form: f, words: words, filled: make([]int, len(f.slots))}
	for i := len(f.stem); i < len(words); i++ {
		m.place(i)
	}
	for i, s := range f.slots {
		if m.filled[i] == 0 && !s.optional {
			m.fail(fault{kind: missing, slot: i}, 3)
		}
	}
	if len(m.faults) > 0 {
		return m
	}
	for _, r := range m.activeRules() {
		if i := slices.IndexFunc(r.requires, func(c condition) bool { return !m.holds(c) }); i >= 0 {
			m.fail(fault{kind: unmet, rule: r, want: r.requires[i]}, 1)
		}
	}
	return m
}

// fail records a fault. The form whose faults cost least is taken as the one
// that was meant, and a type says more about that than any other modifier.
func (m *match) fail(f fault, cost int) {
	m.faults = append(m.faults, f)
	m.cost += cost
}

func (m *match) place(i int) {
	word := m.words[i]
	t, _ := m.terms.find(word)
	taken := -1
	for j := range m.slots {
		s := &m.slots[j]
		fits := slices.Contains(s.words, word)
		switch {
		case m.filled[j] != 0:
			if fits && (taken < 0 || m.word(j) == word) {
				taken = j
			}
		case fits:
			m.filled[j] = i
			return
		case s.ordered && s.role == t.role && !s.optional:
			m.filled[j] = i
			m.fail(fault{kind: misfit, word: i, slot: j}, 7)
			return
		}
	}
	switch {
	case t.role == roleType:
		m.fail(fault{kind: foreign, word: i}, 7)
	case taken < 0:
		m.fail(fault{kind: foreign, word: i}, 3)
	case m.word(taken) != word:
		m.fail(fault{kind: conflict, word: i, slot: taken}, 2)
	case !slices.Contains(alternatives(index().sets["repeatable"]), word):
		m.fail(fault{kind: repeated, word: i}, 2)
	}
}

// word returns what is written in a slot, or "".
func (m *match) word(slot int) string {
	if m.filled[slot] == 0 {
		return ""
	}
	return m.words[m.filled[slot]]
}

// labelled returns the word in the slot with the given label and role. "T" is the first of the role.
func (m *match) labelled(label, role string) string {
	for i, s := range m.slots {
		if s.role == role && (s.label == label || label == "T") {
			return m.word(i)
		}
	}
	return ""
}

// witness returns the index of a word that a condition names, or -1.
func (m *match) witness(c condition) int {
	for i, s := range m.slots {
		if (c.label == "" || c.label == s.label) && slices.Contains(c.words, m.word(i)) {
			return m.filled[i]
		}
	}
	if c.label != "" {
		return -1
	}
	return slices.IndexFunc(m.stem, func(word string) bool { return slices.Contains(c.words, word) })
}

func (m *match) holds(c condition) bool {
	found := m.witness(c) >= 0 || slices.Contains(c.words, "generic") && m.labelled("T", RoleSpace) == ""
	return found != c.negated
}

func (m *match) holdsAll(conditions []condition) bool {
	return !slices.ContainsFunc(conditions, func(c condition) bool { return !m.holds(c) })
}

func (m *match) activeRules() []*rule {
	var active []*rule
	for _, rules := range [][]rule{m.rules, m.ownRules} {
		for i := range rules {
			if m.holdsAll(rules[i].when) {
				active = append(active, &rules[i])
			}
		}
	}
	return active
}

// variables gives the letters that stand for the numbers in a modifier.
var variables = map[string]string{
	"v#": "V", "x#": "X", "#d": "R", "m#n#k#": "MNK", "cta_group::#": "G", "sp::#:#": "PQ",
}

// evaluate computes "M*K*A/1024" from left to right. A label stands for the bits
// of its type, and "\" divides and rounds up.
func (m *match) evaluate(expression string) int {
	at := strings.LastIndexAny(expression, `*/\-+`)
	if at < 0 {
		return m.value(expression)
	}
	left, right := m.evaluate(expression[:at]), m.value(expression[at+1:])
	switch expression[at] {
	case '*':
		return left * right
	case '/':
		return left / max(right, 1)
	case '\\':
		return (left + right - 1) / max(right, 1)
	case '-':
		return left - right
	}
	return left + right
}

// value returns a number, or what a letter stands for; 1 if its modifier is not written.
func (m *match) value(name string) int {
	if isDigit(name[0]) {
		return number(name)
	}
	if t, ok := LookupType(m.labelled(name, roleType)); ok {
		return t.Bits
	}
	for slot := range m.slots {
		pattern, numbers := splitNumbers(m.word(slot))
		if i := strings.Index(variables[pattern], name); i >= 0 && i < len(numbers) {
			n, _ := strconv.Atoi(numbers[i])
			return n
		}
	}
	return 1
}
