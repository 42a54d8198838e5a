package screen

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"ptxview/model"
	"ptxview/model/explain"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/views/internal/paint"
)

// token is a piece of a statement as the listing shows it.
type token struct {
	span  model.Span // in the body's text
	text  string
	style paint.Style
	gap   int  // spaces before it
	part  bool // the cursor can be on it
}

// tokenizer turns one statement into tokens, with spacing of its own.
type tokenizer struct {
	body     *model.Body
	names    *scope.Names // may be nil
	function *model.Function
	index    int
	raw      bool
	expand   bool // spell out runs of registers
	column   int  // where operands start, when there is room
}

func (t tokenizer) statement() *model.Statement { return &t.body.Statements[t.index] }

// whole returns the statement as a line that fills at least a width, if it can.
func (t tokenizer) whole(width int) paint.Line {
	return lineOf(t.row(wholeStatement(t.body, t.index), width))
}

func wholeStatement(body *model.Body, index int) row {
	span := body.Statements[index].Span
	return row{int32(index), span.Start, span.End, statementRow}
}

func lineOf(tokens []token) (line paint.Line) {
	for _, t := range tokens {
		line = line.Add(paint.Plain, paint.Spaces(t.gap)).Add(t.style, t.text)
	}
	return line
}

// row returns the tokens of a row, and stops once they are well past a width.
func (t tokenizer) row(r row, width int) []token {
	if r.kind == foldedRow {
		return nil
	}
	s, text := t.statement(), t.body.Text[:r.to]
	if s.Kind == model.Comment || s.Kind == model.Invalid {
		return proseTokens(text, r.from, s.Kind, width)
	}
	var tokens, comments []token
	used, spaced := 0, false
	inMnemonic, sawMnemonic := false, s.Kind != model.Instruction
	for at := r.from; at < r.to && used <= 2*width; {
		c := text[at]
		if c == ' ' || c == '\t' || c == '\n' || c == '\r' {
			at, spaced = at+1, true
			continue
		}
		next := t.next(text, at)
		at = next.span.End
		if next.style == paint.Comment {
			next.gap = 2
			comments, spaced = append(comments, next), true
			continue
		}
		if len(tokens) > 0 {
			next.gap = gapBetween(tokens[len(tokens)-1].text, next.text, spaced)
		}
		switch {
		case !sawMnemonic && (s.Guard == nil || next.span.Start >= s.Guard.Span.End):
			next.style, next.text, inMnemonic, sawMnemonic = opcodeStyle(s.Op), next.span.In(text), true, true
		case inMnemonic && next.style == paint.Directive || inMnemonic && next.style == paint.Type:
			if next.gap = 0; next.style == paint.Directive {
				next.style = paint.Modifier
			}
		case inMnemonic:
			if inMnemonic = false; c != ';' {
				next.gap = max(t.column-used, 1)
			}
		case s.Kind == model.Instruction && next.style == paint.Directive:
			next.style = paint.Modifier
		}
		tokens, used, spaced = append(tokens, next), used+next.gap+len(next.text), false
	}
	return append(t.withValues(tokens, used, width), comments...)
}

func gapBetween(before, after string, spaced bool) int {
	switch {
	case before == ",":
		return 1
	case !spaced, len(before) == 1 && strings.ContainsAny(before, "([{@!"), len(after) == 1 && strings.ContainsAny(after, ",;)]}"):
		return 0
	}
	return 1
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// next reads the token at an offset.
func (t tokenizer) next(text string, at int32) token {
	rest := text[at:]
	n := 1
	take := func(s paint.Style, part bool) token {
		return token{span: model.Span{Start: at, End: at + int32(n)}, text: rest[:n], style: s, part: part}
	}
	until := func(from int, end string) {
		if n = strings.Index(rest[from:], end); n < 0 {
			n = len(rest)
		} else {
			n += from + len(strings.TrimSpace(end))
		}
	}
	word := func() {
		for n < len(rest) && (isWordByte(rest[n]) || rest[0] == '.' && rest[n] == ':' && strings.Contains(rest[n-1:min(n+2, len(rest))], "::")) {
			n++
		}
	}
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "//"):
		until(2, "\n")
		n = len(strings.TrimRight(rest[:n], " \t\r"))
		return take(paint.Comment, false)
	case strings.HasPrefix(rest, "/*"):
		until(2, "*/")
		comment := take(paint.Comment, false)
		comment.text = strings.Join(strings.Fields(comment.text[:min(n, longestComment)]), " ")
		return comment
	case c == '"':
		until(1, `"`)
		return take(paint.String, true)
	case c == '{':
		return t.brace(take(paint.Faint, false))
	case '0' <= c && c <= '9':
		if word(); n < len(rest) && rest[n] == '.' {
			n++
			word()
		}
		return take(paint.Number, true)
	case c == '.':
		word()
		if _, ok := isa.LookupType(rest[1:n]); ok {
			return take(paint.Type, true)
		}
		return take(paint.Directive, true)
	case c == '%' || isWordByte(c):
		word()
		return t.name(take(paint.Symbol, true))
	case c == '@' || c == '!':
		return take(paint.Control, false)
	}
	return take(paint.Faint, false)
}

const longestComment = 4096

// brace shortens what a brace opens: a run of registers, or bytes that are text.
func (t tokenizer) brace(open token) token {
	s := t.statement()
	if list := initialiserOf(s); !t.raw && list != nil && list.Text != "" && list.Span.Start == open.span.Start {
		return token{span: list.Span, text: strconv.Quote(list.Text[:min(len(list.Text), longestComment)]), style: paint.String, part: true}
	}
	for i := range s.Operands {
		if o := &s.Operands[i]; !t.raw && !t.expand && o.Span.Start == open.span.Start && len(o.Parts) > 2 {
			if brief := explain.Brief(t.body, o); strings.Contains(brief, "…") {
				return token{span: o.Span, text: brief, style: paint.Register}
			}
		}
	}
	return open
}

// withValues adds the values of hex floats after a row that takes used columns. In
// an initialiser, or where the width has no room for both, they replace the digits.
func (t tokenizer) withValues(tokens []token, used, width int) []token {
	var values []string
	for _, number := range tokens {
		if value := t.valueOf(number); value != "" {
			values = append(values, value)
		}
	}
	note := token{text: strings.Join(values, ", "), style: paint.Number, gap: 2}
	switch {
	case values == nil:
		return tokens
	case t.raw || t.statement().Kind != model.Declaration && used+note.gap+len(note.text) <= width:
		return append(tokens, note)
	}
	for i, number := range tokens {
		tokens[i].text = cmp.Or(t.valueOf(number), number.text)
	}
	return tokens
}

func (t tokenizer) valueOf(number token) string {
	if number.style != paint.Number || len(number.text) < 2 {
		return ""
	}
	format, isFloat := map[byte]model.Number{'f': model.Float32, 'd': model.Float64}[number.text[1]|0x20]
	bits, err := strconv.ParseUint(number.text[2:], 16, 64)
	if !isFloat || err != nil {
		return ""
	}
	return explain.Number(t.body, &model.Operand{Kind: model.Immediate, Number: format, Value: int64(bits), Span: number.span})
}

func (t tokenizer) name(name token) token {
	s := t.statement()
	kind := scope.Undeclared
	if t.names != nil {
		if id := t.names.At(t.index, name.span.Start); id != scope.None {
			kind = t.names.Symbols[id].Kind
		}
	}
	switch {
	case kind == scope.Special:
		name.style = paint.Special
	case kind == scope.Register || name.text[0] == '%':
		name.style = paint.Register
	case kind >= scope.Label || s.Kind == model.LabelDef:
		name.style = paint.Label
	case s.Kind == model.Head && name.text == s.Name:
		name.style = paint.Symbol | paint.Bold
	}
	if !t.raw {
		name.text = readableName(name.text, t.function, s.Kind == model.Head)
	}
	return name
}

func opcodeStyle(op *isa.Mnemonic) paint.Style {
	switch {
	case op.Effects&isa.Tensor != 0:
		return paint.Tensor | paint.Bold
	case op.Effects&(isa.Branch|isa.Call|isa.Return|isa.Exit|isa.Trap|isa.Barrier|isa.Fence) != 0:
		return paint.Control
	case op.Effects&(isa.Load|isa.Store|isa.Copy|isa.Atomic) != 0:
		return paint.Memory
	}
	return paint.Opcode
}

// proseTokens cuts a comment, or text that is no PTX, into words.
func proseTokens(text string, from int32, kind model.StatementKind, width int) (tokens []token) {
	s := paint.Comment
	if kind == model.Invalid {
		s = paint.Error
	}
	gap := 0
	for at := int(from); at < len(text) && width >= 0; {
		n := strings.IndexAny(text[at:min(at+width+2, len(text))], " \t\r\n")
		if n < 0 {
			n = min(width+2, len(text)-at)
		}
		if n == 0 {
			at, gap, width = at+1, gap+1, width-1
			continue
		}
		tokens = append(tokens, token{model.Span{Start: int32(at), End: int32(at + n)}, text[at : at+n], s, gap, true})
		at, gap, width = at+n, 0, width-n
	}
	return tokens
}
