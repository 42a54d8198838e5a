package export

import (
	"math/bits"
	"slices"
	"strconv"

	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// registerEncoder writes which registers the instructions of one function read and write.
type registerEncoder struct {
	graph   *flow.Graph
	symbols []scope.Symbol
	// repeats holds "name#2" for each later register that has the name of an earlier one, in another block.
	repeats       map[scope.ID]string
	reads, writes []string
}

func newRegisterEncoder(f *analysis.Function) *registerEncoder {
	e := &registerEncoder{graph: f.Graph(), symbols: f.Names().Symbols}
	isNested := func(s scope.Symbol) bool {
		return s.Kind == scope.Register && f.Body.Statements[max(s.Statement, 0)].Depth > 1
	}
	if !slices.ContainsFunc(e.symbols, isNested) {
		return e
	}
	e.repeats = map[scope.ID]string{}
	seen := make(map[string]int, len(e.symbols))
	for id, symbol := range e.symbols {
		seen[symbol.Name]++
		if count := seen[symbol.Name]; count > 1 {
			e.repeats[scope.ID(id)] = symbol.Name + "#" + strconv.Itoa(count)
		}
	}
	return e
}

// append appends the members "reads" and "writes".
func (e *registerEncoder) append(dst []byte, statement int) []byte {
	e.reads, e.writes = e.reads[:0], e.writes[:0]
	for touch := range e.graph.Touches(statement) {
		if touch.Access&isa.Read != 0 {
			e.reads = append(e.reads, e.name(touch))
		}
		if touch.Access&isa.Write != 0 {
			e.writes = append(e.writes, e.name(touch))
		}
	}
	dst = appendStrings(append(dst, `,"reads":`...), e.reads)
	return appendStrings(append(dst, `,"writes":`...), e.writes)
}

func (e *registerEncoder) name(touch flow.Touch) string {
	if touch.Register == flow.Carry {
		return "CC.CF"
	}
	symbol := &e.symbols[touch.Register]
	name, isRepeat := e.repeats[touch.Register]
	if !isRepeat {
		name = symbol.Name
	}
	if symbol.Variable != nil && symbol.Variable.Vector > 0 && bits.OnesCount8(uint8(touch.Parts)) == 1 {
		name += [...]string{".x", ".y", ".z", ".w"}[bits.TrailingZeros8(uint8(touch.Parts))]
	}
	return name
}

func appendStrings(dst []byte, list []string) []byte {
	dst = append(dst, '[')
	for i, text := range list {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendString(dst, text)
	}
	return append(dst, ']')
}
