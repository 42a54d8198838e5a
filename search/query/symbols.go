package query

import (
	"fmt"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
)

var (
	identifier = lazy.Regexp(`^([%$_A-Za-z][$\w]*(?:::[$~\w]+)*)(\.\w+)?$`)
	numbered   = lazy.Regexp(`^%[A-Za-z]{1,3}[0-9]+$`)
)

func parseRegister(word string) (term, error) {
	name, selector, _ := strings.Cut(word, ".")
	if name == "%" {
		return term{}, fmt.Errorf("%q needs a register's name, as in %%r12 or %%tid.x", word)
	}
	// A register may have any name, but one this close to a special register is
	// more likely a slip that would let a guard pass.
	if _, special := isa.LookupSpecial(word); !special && !numbered().MatchString(name) && (selector != "" || len(name) > len("%gid")) {
		if near := isa.Suggest(word, isa.SpecialNames()); near != "" {
			return term{}, fmt.Errorf("%w (for a register of that name, write sym:%s)", unknownTerm(word, near), word)
		}
	}
	return parseSymbol(word, word)
}

func parseSymbol(word, text string) (term, error) {
	parts := identifier().FindStringSubmatch(text)
	if parts == nil {
		return term{}, fmt.Errorf("%q needs a name, as in %%r12 or sym:vprintf", word)
	}
	name, selector := parts[1], parts[2]
	hint := name[strings.LastIndexAny(name, ":~")+1:] // a mangled name holds its last part
	return term{name: name, outline: undecided, statement: func(b *analysis.Function, index int) bool {
		s, found := &b.Body.Statements[index], false
		if !strings.Contains(s.Span.In(b.Body.Text), hint) && s.Op.Effects&isa.Call == 0 {
			return false
		}
		visit := func(o *model.Operand) {
			// A whole vector takes in each of its components.
			samePart := (selector == "" || o.Selector == selector || o.Selector == "" && len(selector) == len(".x"))
			found = found || samePart && (isCalled(o.Name, name) || aliasIsCalled(b, o, name))
		}
		if s.Guard != nil {
			visit(s.Guard)
		}
		for i := range s.Operands {
			s.Operands[i].Walk(visit)
		}
		return found
	}}, nil
}

// sourceNames holds what CUDA C++ calls the driver's functions.
var sourceNames = map[string]string{"vprintf": "printf", "__assertfail": "assert"}

// isCalled reports whether a symbol goes by a name: as the PTX spells it, or as the
// source and the screen do, with or without its namespaces.
func isCalled(symbol, name string) bool {
	switch {
	case symbol == name || sourceNames[symbol] == name:
		return true
	case strings.HasPrefix(name, "param_"):
		return strings.HasSuffix(symbol, "_"+name)
	case !strings.HasPrefix(symbol, "_") || !strings.Contains(symbol, name[strings.LastIndexAny(name, ":~")+1:]):
		return false
	}
	return strings.HasSuffix("::"+model.SourceName(symbol), "::"+name)
}

// aliasIsCalled is isCalled for the function behind an .alias.
func aliasIsCalled(f *analysis.Function, o *model.Operand, name string) bool {
	if o.Kind != model.Symbol {
		return false
	}
	callee := f.Module.Table().Callee(o.Name)
	return callee != nil && callee.Name != o.Name && isCalled(callee.Name, name)
}
