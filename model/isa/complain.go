package isa

import (
	"fmt"
	"slices"
	"strings"
)

// quote shows a piece of a statement in a message, cut short if it is absurdly long.
func quote(text string) string {
	const most = 80
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return "`" + text + "`"
}

// choices shows modifiers as "`.a`, `.b` or `.c`".
func choices(words []string) string {
	const most = 12
	var shown []string
	for _, word := range words {
		if word == "generic" {
			word = "no state space"
		} else {
			word = quote("." + word)
		}
		if !slices.Contains(shown, word) {
			shown = append(shown, word)
		}
	}
	if len(shown) > most {
		return strings.Join(shown[:most/2], ", ") + ", … or " + shown[len(shown)-1]
	}
	return orList(shown)
}

func withArticle(noun string) string {
	if strings.ContainsRune("aeioAL", rune(noun[0])) {
		return "an " + noun
	}
	return "a " + noun
}

// unknownName explains a mnemonic that starts with the stem of no form.
func unknownName(family []*form, words []string) Problem {
	p := Problem{Modifier: -1, Operand: -1, Unknown: true, Message: "unknown instruction " + quote(words[0])}
	if family == nil {
		if near := Suggest(words[0], opcodeNames()); near != "" {
			p.Message += "; did you mean " + quote(near) + "?"
		}
		return p
	}
	// Follow the stems as far as the words agree with one.
	depth, next := 0, []string(nil)
	for _, f := range family {
		n := 0
		for n < len(words) && f.stem[n] == words[n] {
			n++
		}
		if n > depth {
			depth, next = n, nil
		}
		if n == depth {
			next = append(next, f.stem[n])
		}
	}
	start := quote(strings.Join(words[:depth], "."))
	p.Message = start + " must be followed directly by " + choices(next)
	if depth < len(words) {
		p.Modifier = depth - 1
		if near := Suggest(words[depth], next); near != "" {
			p.Message = fmt.Sprintf("unknown modifier %s after %s; did you mean `.%s`?", quote("."+words[depth]), start, near)
		}
	}
	return p
}

// problems puts the faults of the nearest form into words.
func (m *match) problems(family []*form) []Problem {
	if ends := m.stemEndings(family); ends != nil {
		message := fmt.Sprintf("with these modifiers, %s must be followed directly by %s", m.stemText(), choices(ends))
		return []Problem{{Message: message, Modifier: -1, Operand: -1}}
	}
	var problems []Problem
	strange := slices.ContainsFunc(m.faults, func(f fault) bool { return f.kind == foreign })
	for _, f := range m.faults {
		p := Problem{Modifier: f.word - 1, Operand: -1, Unknown: f.kind == foreign || f.kind == misfit}
		word := quote("." + m.words[f.word])
		switch f.kind {
		case foreign:
			p.Message = m.foreignWord(f.word, family)
		case misfit:
			p.Message = m.misfitWord(f, family)
		case repeated:
			p.Message = word + " is written twice"
		case conflict:
			p.Message = fmt.Sprintf("%s conflicts with `.%s`: only one %s is allowed", word, m.word(f.slot), m.slots[f.slot].role)
		case missing:
			if strange {
				continue // most likely the strange word was meant to be this one
			}
			p.Message = m.missingWord(f.slot, family)
		case unmet:
			p.Message, p.Modifier = m.unmetRule(f)
		}
		problems = append(problems, p)
	}
	return problems
}

// stemEndings returns the words that would mend the mnemonic by lengthening its stem, as .lo does mul.s32.
func (m *match) stemEndings(family []*form) (ends []string) {
	n := len(m.stem)
	for _, f := range family {
		if m.cost == 0 || len(m.words) == n || len(f.stem) != n+1 || !slices.Equal(f.stem[:n], m.stem) {
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(m.words[n:]), func(word string) bool { return word == f.stem[n] })
		if newMatch(f, slices.Concat(f.stem, rest)).cost == 0 {
			ends = append(ends, f.stem[n])
		}
	}
	return ends
}

func (m *match) stemText() string { return quote(strings.Join(m.stem, ".")) }

// siblings returns the forms with the same stem.
func (m *match) siblings(family []*form) []*form {
	return slices.DeleteFunc(slices.Clone(family), func(f *form) bool { return !slices.Equal(f.stem, m.stem) })
}

// wordsOf lists what the forms take in the slots that keep selects.
func wordsOf(forms []*form, keep func(slot) bool) (words []string) {
	for _, f := range forms {
		for _, s := range f.slots {
			if keep(s) {
				words = append(words, s.words...)
			}
		}
	}
	return words
}

func (m *match) foreignWord(at int, family []*form) string {
	word, shown := m.words[at], quote("."+m.words[at])
	t, known := m.terms.find(word)
	siblings := m.siblings(family)
	if t.role == roleType {
		return shown + " is one type too many for " + m.stemText()
	}
	for i, s := range m.slots {
		if s.role == t.role && m.filled[i] == 0 && slices.ContainsFunc(siblings, func(f *form) bool { return f.takes(word) }) {
			return fmt.Sprintf("with these types %s takes the %s %s, not %s", m.stemText(), s.role, choices(s.words), shown)
		}
	}
	if takers := slices.DeleteFunc(slices.Clone(siblings), func(f *form) bool { return !f.takes(word) }); len(takers) > 0 {
		return shown + m.obstacle(takers, word)
	}
	var all []string
	for _, f := range family {
		if i := slices.Index(f.stem, word); i > 0 && i >= len(m.stem) && slices.Equal(f.stem[:len(m.stem)], m.stem) {
			return fmt.Sprintf("%s is part of the name, and must stand as in %s", shown, quote(strings.Join(f.stem, ".")))
		}
		all = append(all, f.words()...)
	}
	if !known && !slices.Contains(vocabulary().modifiers, word) {
		if near := Suggest(word, slices.Concat(m.form.words(), all)); near != "" {
			return "unknown modifier " + shown + "; did you mean " + quote("."+near) + "?"
		}
		return "unknown modifier " + shown
	}
	if others := wordsOf(siblings, func(s slot) bool { return s.role == t.role }); others != nil {
		return fmt.Sprintf("%s takes the %s %s, not %s", m.stemText(), t.role, choices(others), shown)
	}
	return m.stemText() + " does not take " + shown
}

// obstacle says what keeps the mnemonic from being one of the forms that take a word.
func (m *match) obstacle(takers []*form, word string) string {
	types := wordsOf(takers, func(s slot) bool { return s.role == roleType })
	isFloat := func(name string) bool { t, _ := LookupType(name); return t.Class == ClassFloat }
	for i, s := range m.slots {
		other := m.word(i)
		if other == "" || other == word || slices.ContainsFunc(takers, func(f *form) bool { return f.takes(other) }) {
			continue
		}
		switch {
		case s.role != roleType || s.label != "" || types == nil:
			return " cannot be used with " + quote("."+other)
		case !slices.ContainsFunc(types, func(name string) bool { return isFloat(name) == isFloat(other) }) && !isFloat(other):
			return " needs a floating-point type"
		}
		return " needs the type " + choices(types)
	}
	return " cannot be used with this combination of types"
}

func (m *match) misfitWord(f fault, family []*form) string {
	s, word := m.slots[f.slot], m.words[f.word]
	all := wordsOf(m.siblings(family), func(o slot) bool { return o.role == s.role && o.label == s.label })
	if slices.Contains(all, word) {
		return fmt.Sprintf("with these modifiers %s takes the %s %s, not `.%s`", m.stemText(), s.title(), choices(s.words), word)
	}
	return fmt.Sprintf("%s takes the %s %s, not %s", m.stemText(), s.title(), choices(all), quote("."+word))
}

func (m *match) missingWord(at int, family []*form) string {
	s := m.slots[at]
	words := s.words
	// Other forms may be just as near, and lack another word in the same place.
	for _, f := range m.siblings(family) {
		other := newMatch(f, m.words)
		for _, lack := range other.faults {
			if lack.kind == missing && other.cost == m.cost && f.slots[lack.slot].title() == s.title() {
				words = slices.Concat(words, f.slots[lack.slot].words)
			}
		}
	}
	if !slices.ContainsFunc(words, func(word string) bool { return word != words[0] }) {
		return m.stemText() + " needs " + choices(words[:1])
	}
	return fmt.Sprintf("%s needs %s: %s", m.stemText(), withArticle(s.title()), choices(words))
}

func (m *match) unmetRule(f fault) (message string, modifier int) {
	subject, at := m.cause(f.rule.when)
	if !f.want.negated {
		return subject + " needs " + choices(f.want.words), at - 1
	}
	if offender := m.witness(f.want); offender >= 0 {
		return quote("."+m.words[offender]) + " cannot be used with " + strings.ReplaceAll(subject, "` with ", "` and "), offender - 1
	}
	return subject + " needs a state space", at - 1
}

// cause names what made the conditions hold, as in "`.v4` with `.f64`", and the index of its first word.
func (m *match) cause(conditions []condition) (text string, first int) {
	for _, c := range conditions {
		part := "a generic address"
		switch at := m.witness(c); {
		case c.negated:
			if text == "" {
				text = m.stemText()
			}
			text += " without " + choices(c.words)
			continue
		case at == 0:
			part = m.stemText()
		case at > 0:
			part = quote("." + m.words[at])
			if first == 0 {
				first = at
			}
		}
		if text != "" {
			text += " with "
		}
		text += part
	}
	if text == "" {
		return quote(m.name), 0
	}
	return text, first
}
