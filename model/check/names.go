package check

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

var nameRule = Rule{
	Name:     "names",
	Doc:      "names in a function that are undeclared, declared twice, or of the wrong kind; access to parameters",
	function: checkNames,
}

func checkNames(p *pass) {
	for _, clash := range p.names.Clashes {
		// ptxas does not look at the names in a prototype.
		if p.function.Defined && !p.body.Statements[clash.Statement].Broken {
			p.errorf(atSpan(clash.Span), "%s is already declared in this block, on line %d", quote(clash.Name), clash.FirstLine)
		}
	}
	var missing *undeclared
	for _, ref := range p.names.Refs {
		symbol, s := &p.names.Symbols[ref.Symbol], &p.body.Statements[ref.Statement]
		switch {
		case symbol.Kind == scope.Register && ref.Operand != scope.Guard && s.Kind == model.Instruction:
		case s.Broken || s.Declares != nil: // initial values have a rule of their own
		case symbol.Kind != scope.Undeclared:
			if fault := p.useFault(ref, symbol, s); fault != "" {
				p.errorf(atSpan(ref.Span), "%s", fault)
			}
		case p.function.Kind != model.Fragment:
			if missing == nil {
				missing = newUndeclared(p)
			}
			missing.report(ref, symbol.Name, s)
		}
	}
}

func (p *pass) useFault(ref scope.Ref, symbol *scope.Symbol, s *model.Statement) string {
	wrongKind := func(wanted string) string {
		return fmt.Sprintf("%s is a %s, and %s", quote(symbol.Name), symbol.Kind, wanted)
	}
	switch {
	case ref.Operand == scope.Guard:
		if !isPredicate(symbol) || s.Guard.Selector != "" {
			return fmt.Sprintf("a guard is a `.pred` register, and %s is none", quote(symbol.Name))
		}
	case s.Kind == model.Directive:
		if s.Name == ".branchtargets" && symbol.Kind < scope.Label {
			return wrongKind("`.branchtargets` lists labels")
		}
		if s.Name != ".branchtargets" && symbol.Kind != scope.Function {
			return wrongKind("`" + s.Name + "` lists functions")
		}
	case symbol.Kind > scope.Label && symbol.Statement > ref.Statement:
		return fmt.Sprintf("the %s %s must come before its use, and is on line %d", symbol.Kind, quote(symbol.Name), symbol.Line)
	case symbol.Kind > scope.Label && s.Op.Opcode == "brx" && symbol.Kind != scope.BranchTargets:
		return wrongKind("`brx.idx` needs the label of a `.branchtargets`")
	case symbol.Variable != nil && symbol.Variable.Space == "param":
		return p.parameterFault(symbol, s)
	}
	return ""
}

func isPredicate(symbol *scope.Symbol) bool {
	if symbol.Kind == scope.Special {
		special, ok := isa.LookupSpecial(symbol.Name)
		return ok && special.Type.Class == isa.ClassPredicate
	}
	return symbol.Variable != nil && symbol.Variable.Type == "pred"
}

// parameterFault checks an instruction that names something in .param.
func (p *pass) parameterFault(symbol *scope.Symbol, s *model.Statement) string {
	loads, stores := s.Op.Opcode == "ld", s.Op.Opcode == "st"
	if symbol.Kind == scope.Parameter {
		// Return values are declared in the function's head.
		returned := p.body.Statements[symbol.Statement].Kind == model.Head
		switch {
		case returned && loads:
			return quote(symbol.Name) + " is a return value, which can only be written"
		case !returned && stores:
			return quote(symbol.Name) + " is an input parameter, which can only be read"
		}
		return ""
	}
	switch {
	case p.before(104): // kernels then declared their parameters in the body
	case s.Guard != nil && (loads || stores):
		return fmt.Sprintf("an access to the call's parameter %s cannot be guarded", quote(symbol.Name))
	case s.Op.Opcode == "mov" || s.Op.Opcode == "cvta":
		return fmt.Sprintf("the call's parameter %s has no address", quote(symbol.Name))
	}
	return ""
}

// undeclared explains the names that a function does not declare.
type undeclared struct {
	*pass
	// excused holds the stems of the words in broken declarations, which may be
	// meant to declare them.
	excused  map[string]bool
	declared map[string]int // the line of each name, in whatever block
	ranges   map[string]*model.Variable
	// hints holds the end of each name's message.
	hints map[string]string
	last  scope.Ref
}

// Looking for a similar name reads all names, so it is done only so often.
const maxSuggestions = 20

func stemOf(name string) string { return strings.TrimRight(name, "0123456789") }

func newUndeclared(p *pass) *undeclared {
	u := &undeclared{
		pass: p, excused: map[string]bool{}, declared: map[string]int{},
		ranges: map[string]*model.Variable{}, hints: map[string]string{}, last: scope.Ref{Symbol: scope.None},
	}
	for i := range p.body.Statements {
		s := &p.body.Statements[i]
		if s.Broken && s.Kind != model.Instruction || s.Kind == model.Directive && !isBodyDirective(s.Name) {
			for word := range strings.FieldsFuncSeq(s.Span.In(p.body.Text), func(r rune) bool { return r <= ' ' || strings.ContainsRune(",;:<[()=", r) }) {
				u.excused[stemOf(word)] = true
			}
		}
		if s.Kind == model.LabelDef {
			u.declared[s.Name] = s.Line
		}
		for i, v := range s.Variables() {
			if !v.HasRange {
				u.declared[v.Name] = v.Line
			} else if widest := u.ranges[v.Name]; widest == nil || widest.Range < v.Range {
				u.ranges[v.Name] = &s.Variables()[i]
			}
		}
	}
	return u
}

func (u *undeclared) report(ref scope.Ref, name string, s *model.Statement) {
	// A name<N> is one mistake, however many labels it stands for.
	repeated := ref.Statement == u.last.Statement && (ref.Symbol == u.last.Symbol || ref.Span == u.last.Span)
	if u.last = ref; repeated || u.excused[stemOf(name)] {
		return
	}
	hint, ok := u.hints[name]
	if !ok {
		hint = u.hint(name)
		u.hints[name] = hint
	}
	switch {
	case s.Name == ".branchtargets" || s.Kind == model.Instruction && s.Op.Opcode == "bra" && ref.Operand == 0:
		u.errorf(atSpan(ref.Span), "there is no label %s here%s", quote(name), hint)
	case name[0] == '%' && stemOf(name) == name && u.declared[name] == 0:
		u.unknownf(atSpan(ref.Span), "%s is neither declared nor a special register%s", quote(name), hint)
	default:
		u.errorf(atSpan(ref.Span), "%s is not declared%s", quote(name), hint)
	}
}

func (u *undeclared) hint(name string) string {
	all := u.ranges[stemOf(name)]
	number, err := strconv.ParseInt(name[len(stemOf(name)):], 10, 64)
	switch later := u.table.Lookup(name); {
	case later != nil:
		return fmt.Sprintf(": its declaration on line %d comes too late", later.Line)
	case u.declared[name] != 0:
		return fmt.Sprintf(": the one on line %d is out of scope", u.declared[name])
	case all != nil && err == nil && number < all.Range:
		return fmt.Sprintf(": the range on line %d is out of scope", all.Line)
	case all != nil && err == nil && all.Range > 0:
		return fmt.Sprintf(": %s on line %d ends at %s", quote(fmt.Sprintf("%s<%d>", all.Name, all.Range)), all.Line,
			quote(fmt.Sprint(all.Name, all.Range-1)))
	case len(u.hints) >= maxSuggestions:
		return ""
	}
	return didYouMean(name, u.similarNames(name))
}

var specialNames = sync.OnceValue(isa.SpecialNames)

// similarNames returns a few names in reach that are about as long as name.
func (u *undeclared) similarNames(name string) []string {
	const most = 50
	var similar []string
	consider := func(other string) {
		if gap := len(other) - len(name); gap*gap <= 4 && len(similar) < most && (other[0] == '%') == (name[0] == '%') {
			similar = append(similar, other)
		}
	}
	for _, symbol := range u.names.Symbols {
		if symbol.Kind != scope.Undeclared && (symbol.Variable == nil || !symbol.Variable.HasRange) {
			consider(symbol.Name)
		}
	}
	for _, v := range u.module.Variables[:min(len(u.module.Variables), most)] {
		consider(v.Name)
	}
	for _, special := range specialNames() {
		if len(name) > 1 && special[1] == name[1] {
			consider(special)
		}
	}
	return similar
}
