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
	whole := m.distinction(nil)
	add := func(needs Needs, cause string) {
		// What the name asks for is only a part of what the form does.
		if cause = strings.ReplaceAll(cause, "`", ""); m.isName(cause) {
			cause = whole
		}
		s.require(Requirement{Needs: needs, Cause: cause, whole: cause == whole})
	}
	for _, r := range m.activeRules() {
		cause, _ := m.cause(r.when)
		add(r.needs, cause)
		if r.ban.targets != 0 {
			s.bans = append(s.bans, ban{r.ban.since, r.ban.before, r.ban.targets, cmp.Or(r.ban.cause, cause)})
		}
	}
	add(m.needs, whole)
	for _, word := range m.words[1:] {
		if t, ok := m.terms.find(word); ok {
			add(t.needs, "."+word)
		}
	}
	// The form's own needs must not seem to be those of a modifier that asks for more.
	if i := slices.IndexFunc(s.requirements, func(r Requirement) bool { return r.whole }); i >= 0 {
		s.requirements[i].Cause = m.distinction(s.requirements)
	}
	return s
}

// require adds a requirement, and joins it to an earlier one of the same cause.
func (s *signature) require(r Requirement) {
	if r.Needs == anywhere {
		return
	}
	s.needs = s.needs.And(r.Needs)
	i := slices.IndexFunc(s.requirements, func(other Requirement) bool { return other.Cause == r.Cause })
	if i < 0 {
		s.requirements = append(s.requirements, r)
		return
	}
	s.requirements[i].Needs = s.requirements[i].And(r.Needs)
}

// isName reports whether a cause is the instruction's name, or a part of it.
func (m *match) isName(cause string) bool {
	return strings.Contains("."+m.name+".", "."+strings.TrimPrefix(cause, ".")+".") || cause == strings.Join(m.stem, ".")
}

// distinction names a form by its stem and the modifiers that it cannot do without,
// apart from those that have requirements of their own.
func (m *match) distinction(requirements []Requirement) string {
	parts := slices.Clone(m.stem)
	for i, s := range m.slots {
		word := m.word(i)
		names := func(r Requirement) bool { return slices.Contains(strings.Fields(r.Cause), "."+word) }
		if !s.optional && word != "" && !slices.ContainsFunc(requirements, names) {
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, ".")
}
