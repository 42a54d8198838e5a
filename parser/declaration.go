package parser

import (
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
)

// declaration reads ".shared .align 4 .f32 a[8], b;". Which of its parts are legal
// where is the checker's question.
//
//	Declaration = Qualifiers [ Declarator { "," Declarator } ] ";" .
func (p *parser) declaration(s *model.Statement) bool {
	s.Kind = model.Declaration
	var common model.Variable
	if !p.qualifiers(&common) {
		return false
	}
	declares := new(model.Declared)
	s.Declares = declares
	// As in C, a declaration may lack a name. It is then no part of the outline.
	if p.peek() == ';' {
		if common.Line, common.Column = p.position(p.pos); !p.outlining {
			declares.Variables = []model.Variable{common}
		}
		return p.accept(';')
	}
	return p.list(func() bool {
		v := common
		ok := p.declarator(&v)
		if v.Name != "" {
			declares.Variables = append(declares.Variables, v)
		}
		return ok
	}) && p.semicolon()
}

// variable reads one declared name with qualifiers of its own: a parameter.
//
//	Variable = Qualifiers Declarator .
func (p *parser) variable(v *model.Variable) bool { return p.qualifiers(v) && p.declarator(v) }

// bareWord takes a dotted word, and returns it without the dot.
func (p *parser) bareWord() string {
	word := p.word()[1:]
	if p.outlining {
		return p.keepWord(word)
	}
	return word
}

// qualifiers reads everything before the first name.
//
//	Qualifiers = [ linkage ] { space | Alignment | Attributes } [ vector ] type [ Pointer ] .
//	Pointer    = [ ".ptr" [ space ] ] [ Alignment ] .
//	Alignment  = ".align" number .
func (p *parser) qualifiers(v *model.Variable) bool {
	for word := p.peekWord(); word != ""; word = p.peekWord() {
		if !p.qualifier(v, word) {
			return false
		}
	}
	switch {
	case v.Space == "":
		return p.expected("a state space such as `.reg`, `.param` or `.global`")
	case v.Type == "":
		return p.expected("a type such as `.b32`")
	}
	return true
}

// qualifier reads one dotted word. The linkage comes first; the space, alignment
// and attributes in any order; then the vector and the type.
func (p *parser) qualifier(v *model.Variable, word string) bool {
	class := keywordOf(word)
	switch {
	case v.Type != "":
		return p.pointerQualifier(v, word)
	case class == linkageWord && v.Linkage == "" && v.Space == "" && !v.HasAlign && v.Attributes == nil:
		v.Linkage = p.bareWord()
	case class == linkageWord:
		return p.fail(p.pos, "a declaration has one linkage, and `"+word+"` must come first")
	case class == spaceWord && v.Space == "":
		v.Space = p.bareWord()
		// Before PTX 2.2, ".const[2]" named a bank.
		if v.Space == "const" && p.accept('[') {
			_, ok := p.count("a bank")
			return ok && p.expect(']', "after the bank")
		}
	case (word == ".align" || word == ".attribute") && v.Vector != 0:
		return p.fail(p.pos, "`"+word+"` must come before the vector's length")
	case word == ".align":
		v.HasAlign = true
		return p.alignment(&v.Align)
	case word == ".attribute":
		return p.attributes(&v.Attributes)
	case v.Space == "":
		return p.expected("a state space such as `.reg`, `.param` or `.global`")
	case class != unknownWord:
		return p.expected("a type such as `.b32`")
	case v.Vector == 0 && vectorLength(word) > 0:
		v.Vector = vectorLength(p.word())
	default:
		v.Type = p.bareWord()
	}
	return true
}

// pointerQualifier reads a word of ".ptr .global .align 16", which follows the
// type of a kernel's parameter. An .align there is always that of the memory.
func (p *parser) pointerQualifier(v *model.Variable, word string) bool {
	switch {
	case word == ".ptr" && v.Pointer == nil:
		p.word()
		v.Pointer = new(model.Pointer)
	case word == ".align" && v.Pointer == nil && v.Space != "param":
		return p.fail(p.pos, "`.align` must come before the type")
	case word == ".align" && (v.Pointer == nil || v.Pointer.Align == 0):
		if v.Pointer == nil {
			v.Pointer = new(model.Pointer)
		}
		at := p.pos
		return p.alignment(&v.Pointer.Align) && (v.Pointer.Align > 0 || p.fail(at, "an alignment is a power of two, not 0"))
	case v.Pointer != nil && *v.Pointer == model.Pointer{}:
		v.Pointer.Space = p.bareWord()
	case vectorLength(word) > 0:
		return p.fail(p.pos, "`"+word+"` must come before the type")
	default:
		return p.expected("a name")
	}
	return true
}

func vectorLength(word string) int {
	if !strings.HasPrefix(word, ".v") || len(word) > len(".v128") {
		return 0
	}
	length, _ := strconv.Atoi(word[2:])
	return length
}

func (p *parser) alignment(into *int64) (ok bool) {
	p.word()
	*into, ok = p.count("the alignment in bytes")
	return ok
}

// attributes reads ".attribute(.managed)" or ".attribute(.unified(1, 2))".
//
//	Attributes = ".attribute" "(" Attribute { "," Attribute } ")" .
//	Attribute  = ".unified" "(" number "," number ")" | word .
func (p *parser) attributes(into *[]string) bool {
	p.word()
	return p.expect('(', "after `.attribute`") && p.list(func() bool {
		if p.peekWord() == "" {
			return p.expected("an attribute such as `.managed`")
		}
		name := p.bareWord()
		*into = append(*into, name)
		half := func() bool {
			_, ok := p.integer("half of the identifier")
			return ok
		}
		return name != "unified" || p.expect('(', "after `.unified`") &&
			half() && p.expect(',', "and the identifier's second half") && half() && p.expect(')', "to close the identifier")
	}) && p.expect(')', "to close the attributes")
}

// declarator reads a name with its range, dimensions and initial value.
//
//	Declarator = name [ "<" number ">" ] { "[" [ number ] "]" } [ "=" InitialValue ] .
func (p *parser) declarator(v *model.Variable) bool {
	name, ok := p.newName("a name", " \t\r\n\f\v,;=[]<>(){}/")
	if name == "" {
		return false
	}
	p.declared++
	p.atMost(p.declared, p.limits.entries, "variables in one function or module")
	start := p.end - len(name)
	v.Line, v.Column = p.position(start)
	v.Name = p.keep(name)
	v.Span = p.itemSpan(start)
	if !ok {
		return false
	}
	if p.accept('<') {
		if v.Range, ok = p.count("the number of names"); !ok || !p.expect('>', "to close the range") {
			return false
		}
		v.HasRange = true
	}
	for p.accept('[') {
		length := int64(model.Unsized)
		if !p.accept(']') {
			if length, ok = p.count("the array's length"); !ok || !p.expect(']', "after the array's length") {
				return false
			}
		}
		v.Dims = append(slices.Clip(v.Dims), length)
		p.atMost(len(v.Dims), maxNesting, "dimensions in an array")
	}
	return !p.accept('=') || p.initialValue(v)
}

// itemSpan is the span from start to the last token, in the body of the item
// being read.
func (p *parser) itemSpan(start int) model.Span { return span(start-p.origin, p.end-p.origin) }
