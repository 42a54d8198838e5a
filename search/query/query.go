// Package query finds instructions with a small language.
//
// Terms are separated by spaces, and an instruction must match all of them.
// "a|b" is either and "!a" is not, so "ld|st global !bits>=128" finds the global
// accesses that are not vectorised in full. docs/queries.md lists the terms.
//
// Most terms are decided by the mnemonic alone. A function's outline counts its
// mnemonics, so its body is parsed only when the answer depends on it.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/isa"
	"ptxview/model/source"
)

// Query is a parsed query. It is safe for concurrent use.
type Query struct {
	text    string
	clauses [][]term // all must hold, each by any one of its terms
	// asClasses reads each word that also names a class as that class, or is nil.
	asClasses *Query
	// workedOut, if set, has the notes that tell where generic accesses go.
	workedOut figure.Lookup
}

// term is one word of a query.
type term struct {
	text    string // without "!"
	name    string // the symbol, register or file that it names, if any
	negated bool
	// outline decides from a mnemonic and the function that it is in.
	outline func(*isa.Mnemonic, *model.Function) verdict
	// statement decides where outline said maybe.
	statement   func(b *analysis.Function, index int) bool
	needsSource bool

	// mayDoubt, if set, reports whether the term's answer may be a guess for a mnemonic.
	// doubt then says why it is one for a statement, or returns "".
	mayDoubt func(*isa.Mnemonic, *model.Function) bool
	doubt    func(b *analysis.Function, index int) string

	// trait, if set, is what the term asks of the notes of one kind.
	trait figure.Trait
	kind  figure.Kind
	// opcode, if set, narrows the trait to machine code that starts with those parts.
	opcode string

	// What the term asks of a mnemonic, for finding one that matches.
	instruction string
	modifiers   []string
	bits        []int // sizes worth trying
}

// verdict is a truth value that may be open. "And" is min, and "or" is max.
type verdict int8

const (
	no verdict = iota - 1
	maybe
	yes
)

func decided(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// Parse reads a query. An unknown term is an error that suggests a known one.
func Parse(text string) (*Query, error) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return nil, errors.New(`the query is empty; try "ld global"`)
	}
	q := &Query{text: strings.Join(words, " ")}
	for _, word := range words {
		var clause []term
		for choice := range strings.SplitSeq(word, "|") {
			choice, negated := strings.CutPrefix(choice, "!")
			switch {
			case choice == "" && negated:
				return nil, errors.New(`"!" needs a term right after it, as in !global`)
			case choice == "":
				return nil, errors.New(`"|" needs a term on each side and no spaces, as in ld|st`)
			}
			t, err := parseTerm(choice)
			if err != nil {
				return nil, err
			}
			t.text, t.negated = choice, negated
			clause = append(clause, t)
		}
		q.clauses = append(q.clauses, clause)
	}
	q.asClasses = q.readAsClasses()
	return q, nil
}

// String returns the query with one space between its terms.
func (q *Query) String() string { return q.text }

// Doubt returns a remark for when the query finds nothing and may not mean what
// it seems to, or "". A bare "tensor" is a modifier of copies, and not is:tensor.
func (q *Query) Doubt() string {
	for _, t := range slices.Concat(q.clauses...) {
		if _, ok := classNamed(t.text); ok {
			return fmt.Sprintf("%q means the modifier .%[1]s; the class is is:%[1]s", t.text)
		}
	}
	return ""
}

// classNamed returns the class that a bare modifier also names.
func classNamed(word string) (term, bool) {
	i := slices.IndexFunc(keywords, func(k keyword) bool { return k.text == "is:"+word })
	// Every instruction of is:f64 has the modifier too.
	if i < 0 || names()[word] || word == "f64" {
		return term{}, false
	}
	return keywords[i].term, true
}

func (q *Query) readAsClasses() *Query {
	if q.Doubt() == "" {
		return nil
	}
	other := new(Query)
	for _, clause := range q.clauses {
		clause = slices.Clone(clause)
		for i, t := range clause {
			if class, ok := classNamed(t.text); ok {
				clause[i].outline = class.outline
			}
		}
		other.clauses = append(other.clauses, clause)
	}
	return other
}

// NeedsMeanings reports whether a term asks what an instruction does, which cannot be
// told of one that the table lacks.
func (q *Query) NeedsMeanings() bool {
	return q.has(func(t term) bool {
		return t.instruction == "" && t.modifiers == nil && (t.statement == nil || t.bits != nil)
	})
}

// NeedsBodies reports whether counting can take more than the outline.
func (q *Query) NeedsBodies() bool { return q.has(func(t term) bool { return t.statement != nil }) }

func (q *Query) has(wanted func(term) bool) bool {
	return slices.ContainsFunc(q.clauses, func(clause []term) bool { return slices.ContainsFunc(clause, wanted) })
}

// Answerable returns an error when the query asks about source lines and none of
// the functions has any. Finding nothing would then say nothing about the code.
func (q *Query) Answerable(m *model.Module, functions []*model.Function) error {
	if !q.has(func(t term) bool { return t.needsSource }) ||
		slices.ContainsFunc(functions, func(f *model.Function) bool { return f.HasLineInfo }) {
		return nil
	}
	return fmt.Errorf("src: needs line information, and there is none; %s", source.Hint(m))
}

// judge evaluates the query on a mnemonic. With a body it settles the open terms
// for the statement at index.
func (q *Query) judge(op *isa.Mnemonic, f *model.Function, b *analysis.Function, index int) verdict {
	return q.combine(func(t *term) verdict { return t.judge(op, f, b, index) })
}

// combine evaluates the query, given the verdict of each term with its negation applied.
func (q *Query) combine(verdictOf func(*term) verdict) verdict {
	all := yes
	for _, clause := range q.clauses {
		either := no
		for i := 0; i < len(clause) && either != yes; i++ {
			either = max(either, verdictOf(&clause[i]))
		}
		all = min(all, either)
		if all == no {
			break
		}
	}
	return all
}

func (t *term) judge(op *isa.Mnemonic, f *model.Function, b *analysis.Function, index int) verdict {
	v := t.outline(op, f)
	if v == maybe && b != nil {
		v = decided(t.statement(b, index))
	}
	if t.negated {
		return -v
	}
	return v
}
