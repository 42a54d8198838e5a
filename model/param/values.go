package param

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/model/scope"
)

// kind is what a parameter's declaration and source type say of it.
type kind uint8

const (
	number     kind = iota // too narrow for an address, or known to be none
	word                   // as wide as an address
	pointer                // known to be one
	record                 // a struct or an array that is aligned for a pointer
	packedData             // any other
)

func kindOf(v *model.Variable, sourceType string, addressBytes int64) kind {
	t, _ := isa.LookupType(v.Type)
	size, _ := v.Size()
	switch isCompound := len(v.Dims) > 0 || v.Vector > 0; {
	case isCompound && v.Alignment() >= addressBytes:
		return record
	case isCompound:
		return packedData
	case v.Pointer != nil || layout.IsPointerType(sourceType):
		return pointer
	case size < addressBytes || t.Class == isa.ClassFloat || isNumberType(sourceType):
		return number
	}
	return word
}

// isNumberType is false for an unsigned long, which is also what a uintptr_t or a handle mangles to.
func isNumberType(sourceType string) bool {
	return slices.Contains([]string{"long", "long long", "double"}, strings.TrimSuffix(sourceType, " const"))
}

// values is how values move through one function.
type values struct {
	names      *scope.Names
	statements []model.Statement

	kinds       []kind           // by parameter
	symbols     [][]scope.ID     // by parameter: several for name<N>
	parameterOf map[scope.ID]int // the reverse

	// readers holds the uses that read each symbol, from firstReader[id] up to the next one's.
	readers     []scope.Ref
	firstReader []int32

	ranks []rank // by symbol, once they are needed
	// seen holds, for each register and form, the number of the last walk that reached it.
	seen  [][forms]int32
	walks int32
	// budget keeps thousands of parameters that all flow everywhere from taking quadratic time.
	budget int
	args   scope.Args
}

func newValues(f *analysis.Function) *values {
	names, params := f.Names(), f.Outline.Params
	v := &values{
		names: names, statements: f.Body.Statements, symbols: make([][]scope.ID, len(params)),
		parameterOf: map[scope.ID]int{}, seen: make([][forms]int32, len(names.Symbols)), budget: 64*len(names.Refs) + 1<<16,
	}
	types, indexOf := layout.SourceTypes(f.Outline), map[string]int{}
	if types == nil {
		types = make([]string, len(params))
	}
	for i := range params {
		indexOf[params[i].Name] = i
		v.kinds = append(v.kinds, kindOf(&params[i], types[i], int64(cmp.Or(f.Module.AddressSize, 32)/8)))
	}
	for id := range scope.ID(len(names.Symbols)) {
		if symbol := &names.Symbols[id]; symbol.Kind == scope.Parameter {
			if i, isInput := indexOf[symbol.Variable.Name]; isInput {
				v.symbols[i] = append(v.symbols[i], id)
				v.parameterOf[id] = i
			}
		}
	}
	v.indexReaders()
	return v
}

func (v *values) indexReaders() {
	reads := make([]scope.Ref, 0, len(v.names.Refs))
	next := make([]int32, len(v.names.Symbols)+2)
	for _, ref := range v.names.Refs {
		// An instruction that cannot be decoded may read any of its operands.
		s := v.statementOf(ref)
		isUnclear := s.Kind != model.Instruction || !isDecoded(s.Op) || !v.names.Symbols[ref.Symbol].IsRegister()
		if isUnclear || flow.Access(v.names, ref)&isa.Read != 0 {
			reads = append(reads, ref)
			next[ref.Symbol+2]++
		}
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	v.readers = make([]scope.Ref, len(reads))
	for _, ref := range reads {
		v.readers[next[ref.Symbol+1]] = ref
		next[ref.Symbol+1]++
	}
	v.firstReader = next
}

func (v *values) readersOf(id scope.ID) []scope.Ref {
	return v.readers[v.firstReader[id]:v.firstReader[id+1]]
}

// isReturned reports whether a register is one of the function's results.
func (v *values) isReturned(id scope.ID) bool {
	_, isInput := v.parameterOf[id]
	return v.names.Symbols[id].Kind == scope.Parameter && !isInput
}

// results yields the registers that a statement writes, apart from predicates.
func (v *values) results(statement int32) iter.Seq[scope.ID] {
	return func(yield func(scope.ID) bool) {
		for _, ref := range v.names.In(int(statement)) {
			symbol := &v.names.Symbols[ref.Symbol]
			isPredicate := symbol.Variable != nil && symbol.Variable.Type == "pred"
			if symbol.IsRegister() && !isPredicate && flow.Access(v.names, ref)&isa.Write != 0 && !yield(ref.Symbol) {
				return
			}
		}
	}
}

// overruns returns the loads that name one parameter and reach outside it, as
// hand-written code may, to the next.
func (v *values) overruns() (found []int) {
	for id := range v.parameterOf {
		symbol := &v.names.Symbols[id]
		size, isSized := symbol.Variable.Size()
		for _, ref := range v.readersOf(id) {
			s := &v.statements[ref.Statement]
			if !isSized || symbol.IsRegister() || s.Kind != model.Instruction || ref.Operand == scope.Guard {
				continue
			}
			address := &s.Operands[ref.Operand]
			if address.Kind != model.Address {
				continue
			}
			// A wide load may take in the padding at a struct's end, so only its start counts there.
			start, end := address.Parts[0].Value, address.Parts[0].Value+int64(s.Bits()/8)
			if start < 0 || start >= size || end > size && len(symbol.Variable.Dims) == 0 {
				found = append(found, int(ref.Statement))
			}
		}
	}
	return found
}
