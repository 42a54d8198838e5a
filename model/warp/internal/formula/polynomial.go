package formula

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// rank orders the terms of a formula.
type rank uint8

const (
	base rank = iota // a variable or a parameter
	thread
	block
	other
	turn
)

// atom is a factor that is not taken apart.
type atom struct {
	text string
	rank rank
	// hasRegister says that the text names a register, whose value is not told.
	hasRegister bool
}

// term is a number times some atoms, in order.
type term struct {
	times int64
	atoms []atom
}

// polynomial is a sum of terms, in order and with none that is 0.
type polynomial []term

func number(n int64) polynomial { return polynomial{{times: n}}.tidy() }

func single(a atom) polynomial { return polynomial{{1, []atom{a}}} }

func named(text string, r rank) polynomial { return single(atom{text: text, rank: r}) }

func compareAtoms(a, b atom) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.text, b.text))
}

// leading returns the atom by which a term is sorted. A parameter that is multiplied is no pointer.
func (t term) leading() atom {
	if len(t.atoms) == 0 {
		return atom{rank: turn + 1}
	}
	last := t.atoms[len(t.atoms)-1]
	i := slices.IndexFunc(t.atoms, func(a atom) bool { return a.rank != base })
	switch {
	case last.rank == turn || len(t.atoms) == 1 && t.times == 1:
		return last
	case i < 0:
		return atom{text: last.text, rank: other}
	}
	return t.atoms[i]
}

func (p polynomial) tidy() (tidy polynomial) {
	slices.SortFunc(p, func(a, b term) int { return slices.CompareFunc(a.atoms, b.atoms, compareAtoms) })
	for _, t := range p {
		if last := len(tidy) - 1; last >= 0 && slices.Equal(tidy[last].atoms, t.atoms) {
			tidy[last].times += t.times
		} else {
			tidy = append(tidy, t)
		}
	}
	tidy = slices.DeleteFunc(tidy, func(t term) bool { return t.times == 0 })
	slices.SortStableFunc(tidy, func(a, b term) int { return compareAtoms(a.leading(), b.leading()) })
	return tidy
}

func (p polynomial) plus(q polynomial) polynomial { return slices.Concat(p, q).tidy() }

func (p polynomial) minus(q polynomial) polynomial { return p.plus(q.times(number(-1))) }

func (p polynomial) times(q polynomial) (product polynomial) {
	for _, a := range p {
		for _, b := range q {
			atoms := slices.Concat(a.atoms, b.atoms)
			slices.SortFunc(atoms, compareAtoms)
			product = append(product, term{a.times * b.times, atoms})
		}
	}
	return product.tidy()
}

// narrowed reads each factor as a signed number of some bits.
func (p polynomial) narrowed(bits uint8) polynomial {
	narrow := slices.Clone(p)
	for i := range narrow {
		narrow[i].times = narrow[i].times << (64 - bits) >> (64 - bits)
	}
	return narrow.tidy()
}

func (p polynomial) constant() (n int64, ok bool) {
	if len(p) == 0 {
		return 0, true
	}
	return p[0].times, len(p) == 1 && len(p[0].atoms) == 0
}

func (p polynomial) holdsRegister() bool {
	return slices.ContainsFunc(p, func(t term) bool {
		return slices.ContainsFunc(t.atoms, func(a atom) bool { return a.hasRegister })
	})
}

// rank returns the one that the polynomial has as part of a larger atom.
func (p polynomial) rank() rank {
	if len(p) == 0 || p[0].leading().rank == base {
		return other
	}
	return min(p[0].leading().rank, turn)
}

func (p polynomial) String() string {
	if len(p) == 0 {
		return "0"
	}
	var text strings.Builder
	for i, t := range p {
		size := uint64(t.times)
		switch {
		case t.times < 0 && i == 0:
			text.WriteString("-")
			size = -size
		case t.times < 0:
			text.WriteString(" - ")
			size = -size
		case i > 0:
			text.WriteString(" + ")
		}
		var factors []string
		if size != 1 || len(t.atoms) == 0 {
			factors = append(factors, strconv.FormatUint(size, 10))
		}
		for _, a := range t.atoms {
			factors = append(factors, a.text)
		}
		text.WriteString(strings.Join(factors, "·"))
	}
	return text.String()
}

// operand writes the polynomial so that it can stand beside an operator.
func (p polynomial) operand() string {
	if len(p) > 1 {
		return "(" + p.String() + ")"
	}
	return p.String()
}
