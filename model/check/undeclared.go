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

// undeclared explains the names that a function does not declare.
type undeclared struct {
	*pass
	excused  mentions
	declared map[string]int // the line of each name, in whatever block
	ranges   map[string]*model.Variable
	// hints holds the end of each name's message.
	hints map[string]string
	last  scope.Ref
}

// Looking for a similar name reads all names, so it is done only so often.
const maxSuggestions = 20

func stemOf(name string) string { return strings.TrimRight(name, "0123456789") }

// mentions holds the stems of the words in faulty statements that may be meant to
// declare them. Such a statement has its own error, and one is enough.
type mentions map[string]bool

func (m mentions) add(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(",;:<[()=", r) }) {
		m[stemOf(word)] = true
	}
}

// topLevelMentions reads the faulty items outside functions, and faulty headers.
func (c *Checker) topLevelMentions() mentions {
	// A name stands near the start; the rest may be megabytes of initial values.
	const longest, mostItems = 4096, 1000
	found, items := mentions{}, 0
	for _, item := range c.module.Items {
		faulty := c.broken[item] || item.Kind == model.InvalidItem || isStray(item)
		if f := item.Function; f != nil {
			faulty = f.Name == "" && f.Kind != model.Fragment
		}
		if !faulty || c.module.Loader == nil || items == mostItems {
			continue
		}
		items++
		start := item.Extent
		start.Size = min(start.Size, longest)
		text, _ := c.module.Loader.Text(start) // Unreadable text excuses nothing.
		found.add(text)
	}
	return found
}

// mayBeDeclaration reports whether a statement is at fault in a way that a
// mistyped declaration or label would be.
func mayBeDeclaration(s *model.Statement) bool {
	switch s.Kind {
	case model.Instruction:
		return !s.Op.Known && (s.Broken || s.Op.Opcode == s.Name && len(s.Operands) == 0)
	case model.Directive:
		return s.Broken || !isBodyDirective(s.Name)
	}
	return s.Broken
}

func newUndeclared(p *pass) *undeclared {
	u := &undeclared{
		pass: p, excused: mentions{}, declared: map[string]int{},
		ranges: map[string]*model.Variable{}, hints: map[string]string{}, last: scope.Ref{Symbol: scope.None},
	}
	last := p.body.Statements[len(p.body.Statements)-1]
	unclosed := last.Kind != model.Close || last.Depth > 0
	for i := range p.body.Statements {
		s := &p.body.Statements[i]
		if mayBeDeclaration(s) {
			u.excused.add(s.Span.In(p.body.Text))
		}
		if s.Kind == model.LabelDef {
			// With a brace missing, there is no telling which block a label is in.
			if unclosed {
				u.excused.add(s.Name)
			}
			u.declared[s.Name] = s.Line
		}
		for i, v := range s.Variables() {
			if v.Space == "reg" && len(v.Dims) > 0 { // %r[8] for %r<8>
				u.excused.add(v.Name)
			}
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
	if u.last = ref; repeated || u.excused[stemOf(name)] || u.mentioned()[stemOf(name)] {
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
	case cudaNames[strings.TrimPrefix(name, "%")] != "":
		return ": PTX calls it " + quote(cudaNames[strings.TrimPrefix(name, "%")])
	case u.needsPercent(name):
		return suggestion("%" + name)
	case name[0] == '%' && err == nil && stemOf(name) == "%":
		return ": only the compiler replaces the operands of inline assembly"
	case name[0] == '%' && err == nil:
		return fmt.Sprintf(": declare it with `.reg`, alone or in a range such as %s", quote(fmt.Sprintf("%s<%d>", stemOf(name), number+1)))
	case len(u.hints) >= maxSuggestions:
		return ""
	}
	return didYouMean(name, u.similarNames(name))
}

var cudaNames = map[string]string{
	"threadIdx": "%tid", "blockIdx": "%ctaid", "blockDim": "%ntid", "gridDim": "%nctaid", "warpSize": "WARP_SZ",
}

func (u *undeclared) needsPercent(name string) bool {
	_, special := isa.LookupSpecial("%" + name)
	return special || u.ranges["%"+stemOf(name)] != nil || u.declared["%"+name] != 0
}

var specialNames = sync.OnceValue(isa.SpecialNames)

// similarNames returns a few names in reach that are about as long as name.
func (u *undeclared) similarNames(name string) []string {
	const most = 50
	var similar []string
	consider := func(other string) {
		if gap := len(other) - len(name); other != "" && gap*gap <= 4 && len(similar) < most && (other[0] == '%') == (name[0] == '%') {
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
	for _, f := range u.module.Functions[:min(len(u.module.Functions), most)] {
		consider(f.Name)
	}
	for _, special := range specialNames() {
		if len(name) > 1 && special[1] == name[1] {
			consider(special)
		}
	}
	return similar
}
