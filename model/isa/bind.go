package isa

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Binding is a statement's operands matched against its mnemonic.
type Binding struct {
	// Operands is shared, and has one entry for each argument unless their number is wrong.
	Operands []Operand
	Problems []Problem // the mnemonic's and the operands'; nil if there are none
	Needs    Needs

	mnemonic  *Mnemonic
	signature *signature
	args      []Arg
}

// Bind matches the operands of one statement. It allocates only to report a
// problem. The result refers to args, which must not change while it is in use.
func (m *Mnemonic) Bind(args []Arg) Binding {
	if m.Problems != nil {
		return m.nearest(args)
	}
	for i := range m.signatures {
		s := &m.signatures[i]
		if len(s.expects) != len(args) {
			continue
		}
		if needs, ok := s.fit(args); ok {
			return Binding{Operands: s.operands, Needs: needs, mnemonic: m, signature: s, args: args}
		}
	}
	return m.nearest(args)
}

// Bare returns the binding of a mnemonic that is given without its operands,
// with the shortest list of operands that its first form takes.
func (m *Mnemonic) Bare() Binding {
	if len(m.signatures) == 0 {
		return Binding{Problems: slices.Clip(m.Problems), Needs: anywhere}
	}
	s := &m.signatures[0]
	return Binding{Operands: s.operands, Problems: slices.Clip(m.Problems), Needs: s.needs, mnemonic: m, signature: s}
}

func (s *signature) fit(args []Arg) (Needs, bool) {
	needs := s.needs
	for i := range args {
		e, a := &s.expects[i], &args[i]
		if a.Kind == ArgRegister && e.kind == ArgRegister && e.takesPlainRegister(a) {
			continue
		}
		if e.check(a) != fits {
			return needs, false
		}
		needs = needs.And(e.needsFor(a))
	}
	at, _ := s.clash(args)
	return needs, at < 0
}

// clash finds an operand that fits its place but not another operand, or returns -1.
func (s *signature) clash(args []Arg) (at int, why string) {
	if len(args) == 4 && args[3].Minus && args[1].Minus != args[2].Minus {
		return 3, "cannot be negated when the product is"
	}
	if at = s.bounded - 1; at >= 0 {
		if a, limit := &args[at], &args[s.expects[at].bound-1]; a.Kind == ArgInteger && limit.Kind == ArgInteger && a.Value > limit.Value {
			return at, "cannot be more than the whole size"
		}
	}
	return -1, ""
}

// nearest binds arguments that fit no signature to the one they come closest to.
func (m *Mnemonic) nearest(args []Arg) Binding {
	b := m.Bare()
	var best []Problem
	least := -1
	for i := range m.signatures {
		s := &m.signatures[i]
		if len(s.expects) != len(args) {
			continue
		}
		if problems, cost := s.problems(args); least < 0 || cost < least {
			best, least = problems, cost
			b.Operands, b.Needs, b.signature = s.operands, s.needs, s
		}
	}
	switch {
	case m.Problems != nil:
		// The operands cannot be judged by a mnemonic that is not understood.
	case least < 0:
		b.Problems = []Problem{{Message: m.wrongCount(len(args)), Modifier: -1, Operand: -1}}
	default:
		b.Problems = best
	}
	return b
}

func (s *signature) problems(args []Arg) (problems []Problem, cost int) {
	for i := range args {
		e, a := &s.expects[i], &args[i]
		why := e.check(a)
		if why == fits {
			continue
		}
		problems = append(problems, s.problem(i, e.complaint(a, why)))
		cost += 3
		switch why {
		case wrongKind:
			cost += 2
		case wrongWidth:
			cost++
		}
	}
	if at, why := s.clash(args); problems == nil && at >= 0 {
		problems = []Problem{s.problem(at, why)}
	}
	return problems, cost
}

func (s *signature) problem(at int, why string) Problem {
	return Problem{Message: fmt.Sprintf("operand %d (%s) %s", at+1, s.operands[at].Role, why), Modifier: -1, Operand: at}
}

func (m *Mnemonic) wrongCount(got int) string {
	var counts []int
	for _, s := range m.signatures {
		counts = append(counts, len(s.operands))
	}
	slices.Sort(counts)
	var shown, roles []string
	for _, n := range slices.Compact(counts) {
		shown = append(shown, strconv.Itoa(n))
	}
	for _, o := range m.signatures[0].operands {
		roles = append(roles, o.Role)
	}
	want := orList(shown) + " operands"
	switch want {
	case "0 operands":
		want = "no operands"
	case "1 operands":
		want = "1 operand"
	}
	if len(shown) == 1 && roles != nil {
		want += " (" + strings.Join(roles, ", ") + ")"
	}
	return fmt.Sprintf("%s takes %s, not %d", quote(m.Text), want, got)
}
