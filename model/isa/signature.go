package isa

import (
	"cmp"
	"slices"
	"strings"
)

// signature is one list of operands that a mnemonic takes, with what it needs.
type signature struct {
	operands     []Operand
	expects      []expect
	bounded      int // the operand, counted from 1, that another one bounds
	needs        Needs
	requirements []Requirement
	bans         []ban
	longest      bool // it has all the optional operands of its form
}

// signatures returns one signature for each choice of the optional operands. The
// shortest comes first, and of two optional operands the later one is tried first.
func (m *match) signatures() []signature {
	all := []signature{m.needsOf()}
	for i := range m.operands {
		p := &m.operands[i]
		if !m.holdsAll(p.when) {
			continue
		}
		e := m.expectation(p, p.shape)
		var next []signature
		for _, s := range all {
			if p.flags&isOptional != 0 {
				next = append(next, s)
			}
			s.operands, s.expects = append(slices.Clip(s.operands), e.Operand), append(slices.Clip(s.expects), e)
			if p.bound != 0 {
				s.bounded = len(s.expects)
			}
			next = append(next, s)
		}
		all = next
	}
	all[len(all)-1].longest = true
	return all
}

func (m *match) needsOf() signature {
	s := signature{needs: anywhere}
	add := func(needs Needs, cause string, whole bool) {
		if needs != anywhere {
			s.needs = s.needs.And(needs)
			s.requirements = append(s.requirements, Requirement{Needs: needs, Cause: strings.ReplaceAll(cause, "`", ""), whole: whole})
		}
	}
	for _, r := range m.activeRules() {
		cause, _ := m.cause(r.when)
		add(r.needs, cause, false)
		if r.ban.targets != 0 {
			s.bans = append(s.bans, ban{r.ban.since, r.ban.before, r.ban.targets, cmp.Or(r.ban.cause, cause)})
		}
	}
	add(m.needs, m.distinction(), true)
	for _, word := range m.words[1:] {
		if t, ok := m.terms.find(word); ok {
			add(t.needs, "."+word, false)
		}
	}
	return s
}

// distinction names a form by its stem and the modifiers that it cannot do without.
func (m *match) distinction() string {
	parts := slices.Clone(m.stem)
	for i, s := range m.slots {
		if word := m.word(i); !s.optional && word != "" {
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, ".")
}
