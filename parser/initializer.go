package parser

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ptxview/model"
)

func (p *parser) initialValue(v *model.Variable) bool {
	v.Init = new(model.Initializer)
	if p.peek() == '{' {
		return p.initialList(v.Init, v.ElementSize() == 1)
	}
	start := p.pos
	v.Init.Count = 1
	ok := p.initialElement(v.Init)
	v.Init.Span = p.itemSpan(start)
	return ok
}

// initialList reads {…}, and looks for text in it when its elements are bytes.
func (p *parser) initialList(list *model.Initializer, ofBytes bool) bool {
	start := p.pos
	p.accept('{')
	p.nest()
	defer p.unnest()
	list.Braced = true
	var spelled []byte
	for more := p.peek() != '}'; more; more = p.accept(',') {
		list.Count++
		if p.peek() == '{' {
			p.declared++
			p.atMost(p.declared, p.limits.entries, "lists in an initialiser")
			list.Lists = append(list.Lists, model.Initializer{})
			if !p.initialList(&list.Lists[len(list.Lists)-1], ofBytes) {
				return false
			}
			continue
		}
		if !p.initialElement(list) {
			return false
		}
		// The element is still just above the top of the stack.
		if o := &p.stack[:len(p.stack)+1][len(p.stack)]; ofBytes && o.Kind == model.Immediate {
			spelled = append(spelled, byte(o.Value))
		}
	}
	if !p.accept('}') {
		return p.expected("`,` or `}`")
	}
	list.Span = p.itemSpan(start)
	if len(spelled) == list.Count {
		list.Text = textIn(spelled)
	}
	return true
}

// initialElement reads one value, and adds it to the list if it is worth keeping.
func (p *parser) initialElement(list *model.Initializer) bool {
	mark := len(p.stack)
	ok := p.initialOperand()
	if ok {
		o := &p.stack[mark]
		sameFormat := func(kept model.Operand) bool { return kept.Kind == model.Immediate && kept.Number == o.Number }
		// Literals come first, so that this search is short in a table of addresses.
		literals := list.Values[:min(len(list.Values), int(model.Float64)+1)]
		switch {
		case o.Kind != model.Immediate:
			p.declared++
			p.atMost(p.declared, p.limits.entries, "addresses in an initialiser")
			list.Values = append(list.Values, p.detach(*o))
		case !slices.ContainsFunc(literals, sameFormat):
			list.Values = slices.Insert(list.Values, 0, p.detach(*o))
		}
	}
	p.stack = p.stack[:mark]
	return ok
}

// initialOperand reads a constant, name+offset, generic(name)+offset, a byte
// mask around one of those, or a sampler's field.
func (p *parser) initialOperand() bool {
	index := len(p.stack)
	if c := p.peek(); !is(c, nameStart|digit) && !strings.ContainsRune("(+-~!.", rune(c)) {
		return p.expected("a value")
	}
	if !p.simple() {
		return false
	}
	kind := model.Apply
	switch c := p.peek(); {
	case c == '=' && p.stack[index].Kind == model.Symbol:
		kind = model.Field
	case c != '(':
		return true
	}
	p.take(p.pos + 1)
	p.nest()
	defer p.unnest()
	if !p.initialOperand() || kind == model.Apply && !p.expect(')', "to close the address") {
		return false
	}
	ok := true
	if kind == model.Apply && p.accept('+') {
		inner := &p.stack[index+1]
		inner.HasOffset = true
		inner.Value, ok = p.integer("a constant offset")
	}
	parts := p.pop(index + 1)
	o := &p.stack[index]
	o.Kind, o.Parts, o.Span.End = kind, parts, int32(p.end)
	return ok
}

// detach copies an operand out of the parser's storage.
func (p *parser) detach(o model.Operand) model.Operand {
	o.Name, o.Selector, o.Parts = p.keep(o.Name), p.keep(o.Selector), slices.Clone(o.Parts)
	o.Span = span(int(o.Span.Start)-p.origin, int(o.Span.End)-p.origin)
	for i := range o.Parts {
		o.Parts[i] = p.detach(o.Parts[i])
	}
	return o
}

// textIn returns the string that bytes spell, or "" when they look like numbers.
func textIn(spelled []byte) string {
	text := strings.TrimRight(string(spelled), "\x00")
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) && !strings.ContainsRune("\n\t\r\x1b", r) }
	// Compilers drop the closing NUL, but two or three printable bytes may be chance.
	tooShort := len(text) < 2 || len(text) < 4 && len(spelled) > len(text)+1
	if tooShort || !utf8.ValidString(text) || strings.ContainsFunc(text, unprintable) {
		return ""
	}
	return text
}
