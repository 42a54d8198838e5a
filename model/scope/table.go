package scope

import (
	"strings"
	"sync"

	"ptxview/model"
)

// Table holds the symbols at the top level of a module. It does not change, and
// is safe for concurrent use.
type Table struct {
	Module *model.Module

	globals map[string]*global
	ranges  map[string]*global // by stem
	aliases map[string]string
	lists   sync.Map // of FunctionsIn
}

type global struct {
	Symbol
	first *model.Item // the symbol may be named from here on
}

// NewTable indexes the outline of a module.
func NewTable(m *model.Module) *Table {
	t := &Table{
		Module:  m,
		globals: make(map[string]*global, len(m.Functions)+len(m.Variables)),
		ranges:  map[string]*global{},
		aliases: map[string]string{},
	}
	for _, item := range m.Items {
		switch f := item.Function; {
		case f != nil && f.Kind != model.Fragment:
			add(t.globals, item, Symbol{Name: f.Name, Kind: Function, Statement: -1, Line: f.Line})
		case item.Name == ".alias" && len(item.Args) == 2:
			t.aliases[item.Args[0]] = item.Args[1]
		}
		for _, v := range item.Variables {
			if v.HasRange {
				add(t.ranges, item, variableSymbol(v, -1))
			} else {
				add(t.globals, item, variableSymbol(v, -1))
			}
		}
	}
	return t
}

func add(to map[string]*global, item *model.Item, s Symbol) {
	s.Item = item
	if earlier := to[s.Name]; earlier == nil {
		to[s.Name] = &global{s, item}
	} else if s.defines() && !earlier.defines() {
		earlier.Symbol = s
	}
}

// defines reports whether a symbol of the module has its body or its storage there.
func (s *Symbol) defines() bool {
	if f := s.Function(); f != nil {
		return f.Defined
	}
	return s.Variable.Linkage != "extern"
}

func (s *Symbol) linkage() string {
	if f := s.Function(); f != nil {
		return f.Linkage
	}
	return s.Variable.Linkage
}

func (t *Table) find(name string) *global {
	if g := t.globals[name]; g != nil || len(t.ranges) == 0 {
		return g
	}
	stem, number := split(name)
	if g := t.ranges[stem]; g != nil && number < g.Variable.Range {
		member := *g
		member.Name = strings.Clone(name)
		return &member
	}
	return nil
}

// Lookup returns the module's symbol of that name, or nil.
func (t *Table) Lookup(name string) *Symbol {
	if g := t.find(name); g != nil {
		return &g.Symbol
	}
	return nil
}

// FirstDeclaration returns the item that first declares name, or nil.
func (t *Table) FirstDeclaration(name string) *model.Item {
	if g := t.find(name); g != nil {
		return g.first
	}
	return nil
}

// Callee returns the function that a call to name runs: its definition, through
// an .alias if need be, or else its prototype. It is nil if name is no function.
func (t *Table) Callee(name string) *model.Function {
	if aliasee := t.globals[t.aliases[name]]; aliasee != nil && aliasee.Kind == Function {
		return aliasee.Function()
	}
	if g := t.globals[name]; g != nil {
		return g.Function()
	}
	return nil
}

// Definition finds what the linker would bind name to in this module: its own
// definition, or else one that another table exports for the same target, a
// strong one before a .weak one. It returns nils when there is none.
func (t *Table) Definition(name string, others []*Table) (*Table, *Symbol) {
	if s := t.definition(name); s != nil {
		return t, s
	}
	var owner *Table
	var best *Symbol
	bestRank := -1
	for _, other := range others {
		s := other.definition(name)
		if s == nil || other.Lookup(name).linkage() == "" {
			continue
		}
		rank := 0
		if other.Module.Target() == t.Module.Target() {
			rank += 2
		}
		if s.linkage() == "visible" {
			rank++
		}
		if rank > bestRank {
			owner, best, bestRank = other, s, rank
		}
	}
	return owner, best
}

func (t *Table) definition(name string) *Symbol {
	s := t.Lookup(name)
	if aliasee, ok := t.aliases[name]; ok && s != nil {
		s = t.Lookup(aliasee)
	}
	if s == nil || !s.defines() {
		return nil
	}
	return s
}
