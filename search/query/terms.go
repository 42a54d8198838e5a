package query

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/source"
)

// keyword is a term that is always spelled the same.
type keyword struct {
	text, help string
	term
}

var keywords = slices.Concat([]keyword{
	{"is:load", "loads from memory into registers", hasEffect(isa.Load)},
	{"is:store", "stores from registers into memory", hasEffect(isa.Store)},
	{"is:copy", "asynchronous and bulk copies", hasEffect(isa.Copy)},
	{"is:tensor", "matrix multiplications on the tensor cores", hasEffect(isa.Tensor)},
	{"is:atomic", "atomics and reductions", hasEffect(isa.Atomic)},
	{"is:barrier", "arrivals at and waits on a barrier", hasEffect(isa.Barrier)},
	{"is:branch", "bra and brx.idx", hasEffect(isa.Branch)},
	{"is:call", "calls", hasEffect(isa.Call)},
	{"is:f64", "arithmetic, comparisons and conversions in double precision", hasEffect(isa.F64)},
	{"is:division", "integer div and rem", hasEffect(isa.IntDivision)},
	{"is:guarded", "instructions with a guard predicate", term{outline: undecided, statement: isGuarded}},
	{"in:loop", "instructions inside a loop", term{outline: mayLoop, statement: inLoop}},
	{"generic", "memory instructions that name no state space", onMnemonic(func(op *isa.Mnemonic) bool {
		return (op.Reads|op.Writes)&isa.Generic != 0
	})},
}, directions(), traitKeywords())

func directions() (list []keyword) {
	for space := isa.Generic; space <= isa.TensorMemory; space <<= 1 {
		name := space.String()
		list = append(list,
			keyword{"from:" + name, "instructions that read " + name + " memory", onMnemonic(func(op *isa.Mnemonic) bool { return op.Reads&space != 0 })},
			keyword{"to:" + name, "instructions that write " + name + " memory", onMnemonic(func(op *isa.Mnemonic) bool { return op.Writes&space != 0 })})
	}
	return list
}

func parseTerm(word string) (term, error) {
	if i := slices.IndexFunc(keywords, func(k keyword) bool { return k.text == word }); i >= 0 {
		return keywords[i].term, nil
	}
	switch prefix, rest, _ := strings.Cut(word, ":"); {
	case prefix == "sym":
		return parseSymbol(word, rest)
	case prefix == "sass":
		return parseMachine(word, rest)
	case prefix == "src":
		return parseSource(word, rest)
	case word[0] == '%':
		return parseRegister(word)
	case strings.HasPrefix(word, "bits"):
		return parseBits(word)
	}
	return parseDotted(word)
}

func onMnemonic(holds func(*isa.Mnemonic) bool) term {
	return term{outline: func(op *isa.Mnemonic, _ *model.Function) verdict { return decided(holds(op)) }}
}

func hasEffect(effect isa.Effects) term {
	return onMnemonic(func(op *isa.Mnemonic) bool { return op.Effects&effect != 0 })
}

func undecided(*isa.Mnemonic, *model.Function) verdict { return maybe }

func possible(can bool) verdict { return min(decided(can), maybe) }

func isGuarded(b *analysis.Function, index int) bool { return b.Body.Statements[index].Guard != nil }

func mayLoop(_ *isa.Mnemonic, f *model.Function) verdict { return possible(len(f.Labels) > 0) }

func inLoop(b *analysis.Function, index int) bool { return b.Graph().LoopOf(index) != flow.NoLoop }

var bitsTerm = lazy.Regexp(`^bits(<=|>=|<|>|=)([0-9]{1,9})$`)

func parseBits(word string) (term, error) {
	parts := bitsTerm().FindStringSubmatch(word)
	if parts == nil {
		return term{}, fmt.Errorf("%q needs <, <=, =, >= or > and a number with no spaces, as in bits<128", word)
	}
	limit, _ := strconv.Atoi(parts[2])
	below, at, above := strings.Contains(parts[1], "<"), strings.Contains(parts[1], "="), strings.Contains(parts[1], ">")
	holds := func(bits int) bool {
		return bits > 0 && (below && bits < limit || at && bits == limit || above && bits > limit)
	}
	return term{
		bits: []int{limit},
		outline: func(op *isa.Mnemonic, _ *model.Function) verdict {
			if op.SizedByOperand() {
				return maybe
			}
			return decided(holds(op.Bits))
		},
		statement: func(b *analysis.Function, index int) bool { return holds(b.Body.Statements[index].Bits()) },
	}, nil
}

// A colon after one letter is a Windows drive.
var sourceTerm = lazy.Regexp(`^((?:[A-Za-z]:[/\\])?[^:]+)(?::([1-9][0-9]{0,8}))?$`)

func parseSource(word, text string) (term, error) {
	parts := sourceTerm().FindStringSubmatch(text)
	if parts == nil {
		return term{}, fmt.Errorf("%q needs a file and may have a line, as in src:gemm.cu or src:gemm.cu:41", word)
	}
	file := strings.TrimPrefix(parts[1], "./")
	line, _ := strconv.Atoi(parts[2])
	return term{
		name:        file,
		needsSource: true,
		// Names that start with "__" are the compiler's own routines, which come from no file.
		mayDoubt: func(_ *isa.Mnemonic, f *model.Function) bool {
			return !f.HasLineInfo && !strings.HasPrefix(f.Name, "__")
		},
		doubt:   func(*analysis.Function, int) string { return "its function has no line information" },
		outline: func(_ *isa.Mnemonic, f *model.Function) verdict { return possible(f.HasLineInfo) },
		statement: func(b *analysis.Function, index int) bool {
			for at := range b.Source().At(index).Chain() {
				if (line == 0 || at.Number == line) && source.HasPathSuffix(at.File, file) {
					return true
				}
			}
			return false
		},
	}, nil
}
