package program

import (
	"strings"

	"ptxview/model/isa"
	"ptxview/model/scope"
)

// symbols lists the variables and functions that a body names.
type symbols struct {
	names *scope.Names
	list  []Symbol
	found map[scope.ID]int32
}

// index returns a symbol's place in the list.
func (s *symbols) index(id scope.ID) int32 {
	index, known := s.found[id]
	if known {
		return index
	}
	named := &s.names.Symbols[id]
	symbol := Symbol{Name: strings.Clone(named.Name), Line: named.Line, Size: -1, Align: 1, Param: None}
	if v := named.Variable; v != nil {
		symbol.Space, symbol.Align = isa.ParseSpace(v.Space), v.Alignment()
		if size, ok := v.Size(); ok && size > 0 {
			symbol.Size = size
		}
		symbol.OnStack = symbol.Space == isa.Local || symbol.Space == isa.Param && named.Kind == scope.Variable
	} else {
		symbol.Function = s.names.Table.Callee(named.Name)
	}
	index = int32(len(s.list))
	s.found[id] = index
	s.list = append(s.list, symbol)
	return index
}

// stackSlot is how far apart variables lie on the stack, at least. Their real offsets
// are up to ptxas, so each gets an address that is as aligned as any access needs.
const stackSlot = 256

// layOut places the symbols that are on the stack: the local variables, and then the parameters of calls.
func (s *symbols) layOut() (callArea, bytes int64) {
	const largest = 1 << 20 // more than a thread can have
	for _, space := range []isa.Space{isa.Local, isa.Param} {
		callArea = bytes
		for i := range s.list {
			if symbol := &s.list[i]; symbol.OnStack && symbol.Space == space {
				symbol.Offset = bytes
				bytes += (min(max(symbol.Size, 0), largest)/stackSlot + 1) * stackSlot
			}
		}
	}
	// The last slot is for what a call has in registers and its callee in memory.
	return callArea, bytes + stackSlot
}
