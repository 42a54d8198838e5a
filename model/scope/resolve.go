package scope

import (
	"slices"
	"strconv"

	"ptxview/model"
)

// resolver walks a body once, in order.
type resolver struct {
	*Names
	blocks blocks
	// outside holds the symbols that the body does not declare.
	outside map[string]ID
	// waiting holds the last use of each name that may yet prove to be a label.
	// The Symbol of such a Ref is the index of the use before it, or -1.
	waiting      map[string]int32
	waitingOrder []string
	// expansions bounds the labels that all name<N> together may stand for.
	expansions int64
	here       Ref
}

func (r *resolver) run(n *Names) {
	r.reset(n)
	inHeader := false
	for i := range n.Body.Statements {
		s := &n.Body.Statements[i]
		n.firstRef = append(n.firstRef, int32(len(n.Refs)))
		r.here.Statement = int32(i)
		// A body that has lost its opening brace starts all the same.
		inHeader = inHeader && s.Depth == 0
		switch s.Kind {
		case model.Instruction:
			r.useOperands(s)
		case model.LabelDef:
			r.defineLabel(i)
		case model.Head:
			r.closeAll()
			r.blocks.open(len(n.Refs), len(n.Symbols))
			inHeader = true
			r.declare(s)
		case model.Declaration, model.Parameter:
			r.declare(s)
		case model.Open:
			if !inHeader {
				r.blocks.open(len(n.Refs), len(n.Symbols))
			}
			inHeader = false
		case model.Close:
			r.close()
		case model.Directive:
			if s.Name == ".branchtargets" || s.Name == ".calltargets" || s.Name == ".alias" {
				r.useOperands(s)
			} else if s.Name == ".func" && len(s.Operands) > 0 {
				// A prototype may be repeated, so it clashes with nothing.
				name := s.Operands[0].Name
				r.blocks.bind(name, s.Line, r.add(Symbol{Name: name, Kind: Function, Statement: int32(i), Line: s.Line}))
			}
		}
	}
	n.firstRef = append(n.firstRef, int32(len(n.Refs)))
	r.closeAll()
	r.settleBlock()
	for _, name := range r.waitingOrder {
		if _, ok := r.waiting[name]; ok {
			r.settle(name, 0, r.add(Symbol{Name: name, Statement: -1}))
		}
	}
}

func (r *resolver) reset(n *Names) {
	r.Names = n
	n.Symbols, n.Refs, n.Clashes = n.Symbols[:0], n.Refs[:0], n.Clashes[:0]
	n.firstRef = slices.Grow(n.firstRef[:0], len(n.Body.Statements)+1)
	r.outside, r.waiting, r.waitingOrder = emptied(r.outside), emptied(r.waiting), r.waitingOrder[:0]
	r.expansions = 1024 + 4*int64(len(n.Body.Statements))
	r.blocks.reset(len(n.Body.Text))
}

// emptied returns an empty map. Clearing takes time by a map's size at its
// largest, so a large one is not kept.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > 1024 {
		return map[K]V{}
	}
	clear(m)
	return m
}

func (r *resolver) add(s Symbol) ID {
	r.Symbols = append(r.Symbols, s)
	return ID(len(r.Symbols) - 1)
}

func (r *resolver) declare(s *model.Statement) {
	variables := s.Variables()
	for i := range variables {
		v := &variables[i]
		if v.Name == "" {
			continue
		}
		symbol := variableSymbol(v, int(r.here.Statement))
		if s.Kind != model.Declaration {
			symbol.Kind = Parameter
		}
		if v.HasRange {
			r.noteClash(v.Name, v.Span, r.blocks.bindRange(symbol))
		} else {
			r.noteClash(v.Name, v.Span, r.blocks.bind(v.Name, v.Line, r.add(symbol)))
		}
		if v.Init != nil {
			r.here.Operand = int32(i)
			r.useInitializer(v.Init)
		}
	}
}

func (r *resolver) noteClash(name string, span model.Span, firstLine int) {
	if firstLine != noClash {
		r.Clashes = append(r.Clashes, Clash{name, r.here.Statement, span, firstLine})
	}
}

func (r *resolver) defineLabel(index int) {
	s := &r.Body.Statements[index]
	kind, statement := labelled(r.Body.Statements, index)
	id := r.add(Symbol{Name: s.Name, Kind: kind, Statement: int32(statement), Line: s.Line})
	r.noteClash(s.Name, s.Span, r.blocks.bind(s.Name, s.Line, id))
	r.settle(s.Name, r.blocks.top().refs, id)
}

// settleBlock gives the innermost block's labels to the uses in the blocks within
// it that found no label of their own.
func (r *resolver) settleBlock() {
	if len(r.waiting) == 0 {
		return
	}
	for _, b := range r.blocks.innermost() {
		if !b.isRange && r.Symbols[b.symbol].Kind == Label {
			r.settle(b.name, r.blocks.top().refs, b.symbol)
		}
	}
}

func (r *resolver) close() {
	if r.blocks.nested() {
		r.settleBlock()
		r.blocks.close()
	}
}

func (r *resolver) closeAll() {
	for r.blocks.nested() {
		r.close()
	}
}

// settle gives a symbol to the waiting uses of name, from the Ref at an index on.
func (r *resolver) settle(name string, from int32, id ID) {
	use, ok := r.waiting[name]
	if !ok {
		return
	}
	for use >= from {
		ref := &r.Refs[use]
		use, ref.Symbol = int32(ref.Symbol), id
	}
	if use < 0 {
		delete(r.waiting, name)
	} else {
		r.waiting[name] = use
	}
}

// useInitializer keeps text order, though values and lists are stored apart.
func (r *resolver) useInitializer(init *model.Initializer) {
	lists := init.Lists
	for i := range init.Values {
		for ; len(lists) > 0 && lists[0].Span.Start < init.Values[i].Span.Start; lists = lists[1:] {
			r.useInitializer(&lists[0])
		}
		r.useOperand(&init.Values[i])
	}
	for i := range lists {
		r.useInitializer(&lists[i])
	}
}

func (r *resolver) useOperands(s *model.Statement) {
	if s.Guard != nil {
		r.here.Operand = Guard
		r.useOperand(s.Guard)
	}
	for i := range s.Operands {
		r.here.Operand = int32(i)
		r.useOperand(&s.Operands[i])
	}
}

func (r *resolver) useOperand(o *model.Operand) {
	switch {
	case named(o):
		r.use(o.Name, o.Kind == model.Special, o.Span)
	case o.Kind == model.Field:
		return // its value is a keyword
	case o.Kind == model.NameRange:
		for i := int64(0); i < o.Value && r.expansions > 0; i++ {
			r.expansions--
			r.use(o.Name+strconv.FormatInt(i, 10), false, o.Span)
		}
	}
	for i := range o.Parts {
		r.useOperand(&o.Parts[i])
	}
}

func (r *resolver) use(name string, special bool, span model.Span) {
	id := r.blocks.find(name, &r.Symbols)
	if id == None {
		id = r.findOutside(name, special)
	} else if id < r.blocks.top().symbols && r.Symbols[id].Kind == Label {
		id = None // this block may yet have a label of that name
	}
	if id == None {
		previous, ok := r.waiting[name]
		if !ok {
			previous, r.waitingOrder = -1, append(r.waitingOrder, name)
		}
		id, r.waiting[name] = ID(previous), int32(len(r.Refs))
	}
	r.Refs = append(r.Refs, Ref{id, r.here.Statement, r.here.Operand, span})
}

func (r *resolver) findOutside(name string, special bool) ID {
	if id, ok := r.outside[name]; ok {
		return id
	}
	symbol := Symbol{Name: name, Kind: Special, Statement: -1}
	extent := r.Body.Extent
	if g := r.Table.find(name); g != nil && g.first.Offset < extent.Offset+int64(extent.Size) {
		symbol = g.Symbol
	} else if !special {
		return None
	}
	id := r.add(symbol)
	r.outside[name] = id
	return id
}
