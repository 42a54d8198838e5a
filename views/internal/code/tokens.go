package code

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/explain"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/views/internal/paint"
)

// Token is a piece of a statement as the listing shows it.
type Token struct {
	Span  model.Span // in the body's text
	Text  string
	Style paint.Style
	Gap   int  // spaces before it
	Part  bool // the cursor can be on it
}

// Statement turns one statement into tokens, with spacing of its own.
type Statement struct {
	Body     *model.Body
	Names    *scope.Names // may be nil
	Function *model.Function
	Index    int
	Raw      bool
	Expand   bool // spell out runs of registers
	Column   int  // where operands start, when there is room
}

func (t Statement) statement() *model.Statement { return &t.Body.Statements[t.Index] }

// Tokens returns those of a whole statement, and stops once they are well past a width.
func (n Names) Tokens(f *analysis.Function, index, width int) []Token {
	s := Statement{Body: f.Body, Names: f.Names(), Function: f.Outline, Index: index, Raw: n.Raw}
	return s.Piece(s.statement().Span, width)
}

// Line joins tokens.
func Line(tokens []Token) (line paint.Line) {
	for _, t := range tokens {
		line = line.Add(paint.Plain, paint.Spaces(t.Gap)).Add(t.Style, t.Text)
	}
	return line
}

// Piece returns the tokens of a part of the statement's text, as far as a width.
func (t Statement) Piece(piece model.Span, width int) []Token {
	s, text := t.statement(), t.Body.Text[:piece.End]
	if s.Kind == model.Comment || s.Kind == model.Invalid {
		return proseTokens(text, piece.Start, s.Kind, width)
	}
	var tokens, comments []Token
	used, spaced := 0, false
	inMnemonic, sawMnemonic := false, s.Kind != model.Instruction
	for at := piece.Start; at < piece.End && used <= 2*width; {
		c := text[at]
		if c == ' ' || c == '\t' || c == '\n' || c == '\r' {
			at, spaced = at+1, true
			continue
		}
		next := t.next(text, at)
		at = next.Span.End
		if next.Style == paint.Comment {
			next.Gap = 2
			comments, spaced = append(comments, next), true
			continue
		}
		if len(tokens) > 0 {
			next.Gap = gapBetween(tokens[len(tokens)-1].Text, next.Text, spaced)
		}
		switch {
		case !sawMnemonic && (s.Guard == nil || next.Span.Start >= s.Guard.Span.End):
			next.Style, next.Text = opcodeStyle(s.Op), next.Span.In(text)
			inMnemonic, sawMnemonic = true, true
		case inMnemonic && next.Style == paint.Directive:
			next.Gap, next.Style = 0, paint.Modifier
		case inMnemonic && next.Style == paint.Type:
			next.Gap = 0
		case inMnemonic:
			inMnemonic = false
			if c != ';' {
				next.Gap = max(t.Column-used, 1)
			}
		case s.Kind == model.Instruction && next.Style == paint.Directive:
			next.Style = paint.Modifier
		}
		tokens, used, spaced = append(tokens, next), used+next.Gap+len(next.Text), false
	}
	return append(t.withValues(tokens, used, width), comments...)
}

func gapBetween(before, after string, spaced bool) int {
	switch {
	case before == ",":
		return 1
	case !spaced,
		len(before) == 1 && strings.ContainsAny(before, "([{@!"),
		len(after) == 1 && strings.ContainsAny(after, ",;)]}"):
		return 0
	}
	return 1
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// next reads the token at an offset.
func (t Statement) next(text string, at int32) Token {
	rest := text[at:]
	n := 1
	take := func(s paint.Style, part bool) Token {
		return Token{Span: model.Span{Start: at, End: at + int32(n)}, Text: rest[:n], Style: s, Part: part}
	}
	until := func(from int, end string) {
		n = len(rest)
		if i := strings.Index(rest[from:], end); i >= 0 {
			n = from + i + len(strings.TrimSpace(end))
		}
	}
	inScope := func() bool { // as in .shared::cta
		return rest[0] == '.' && rest[n] == ':' && strings.Contains(rest[n-1:min(n+2, len(rest))], "::")
	}
	word := func() {
		for n < len(rest) && (isWordByte(rest[n]) || inScope()) {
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
		comment.Text = strings.Join(strings.Fields(comment.Text[:min(n, longestComment)]), " ")
		return comment
	case c == '"':
		until(1, `"`)
		return take(paint.String, true)
	case c == '{':
		return t.brace(take(paint.Faint, false))
	case '0' <= c && c <= '9':
		word()
		if n < len(rest) && rest[n] == '.' {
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
func (t Statement) brace(open Token) Token {
	s := t.statement()
	if list := Initialiser(s); !t.Raw && list != nil && list.Text != "" && list.Span.Start == open.Span.Start {
		quoted := strconv.Quote(list.Text[:min(len(list.Text), longestComment)])
		return Token{Span: list.Span, Text: quoted, Style: paint.String, Part: true}
	}
	for i := range s.Operands {
		if o := &s.Operands[i]; !t.Raw && !t.Expand && o.Span.Start == open.Span.Start && len(o.Parts) > 2 {
			if brief := explain.Brief(t.Body, o); strings.Contains(brief, "…") {
				return Token{Span: o.Span, Text: brief, Style: paint.Register}
			}
		}
	}
	return open
}

// withValues adds the values of hex floats after a row that takes used columns. In
// an initialiser, or where the width has no room for both, they replace the digits.
func (t Statement) withValues(tokens []Token, used, width int) []Token {
	var values []string
	for _, number := range tokens {
		if value := t.valueOf(number); value != "" {
			values = append(values, value)
		}
	}
	note := Token{Text: strings.Join(values, ", "), Style: paint.Number, Gap: 2}
	switch {
	case values == nil:
		return tokens
	case t.Raw || t.statement().Kind != model.Declaration && used+note.Gap+len(note.Text) <= width:
		return append(tokens, note)
	}
	for i, number := range tokens {
		tokens[i].Text = cmp.Or(t.valueOf(number), number.Text)
	}
	return tokens
}

func (t Statement) valueOf(number Token) string {
	if number.Style != paint.Number || len(number.Text) < 2 {
		return ""
	}
	format, isFloat := map[byte]model.Number{'f': model.Float32, 'd': model.Float64}[number.Text[1]|0x20]
	bits, err := strconv.ParseUint(number.Text[2:], 16, 64)
	if !isFloat || err != nil {
		return ""
	}
	return explain.Number(t.Body, &model.Operand{Kind: model.Immediate, Number: format, Value: int64(bits), Span: number.Span})
}

func (t Statement) name(name Token) Token {
	s := t.statement()
	kind := scope.Undeclared
	if t.Names != nil {
		if id := t.Names.At(t.Index, name.Span.Start); id != scope.None {
			kind = t.Names.Symbols[id].Kind
		}
	}
	switch {
	case kind == scope.Special:
		name.Style = paint.Special
	case kind == scope.Register || name.Text[0] == '%':
		name.Style = paint.Register
	case kind >= scope.Label || s.Kind == model.LabelDef:
		name.Style = paint.Label
	case s.Kind == model.Head && name.Text == s.Name:
		name.Style = paint.Symbol | paint.Bold
	}
	if !t.Raw {
		name.Text = Readable(name.Text, t.Function, s.Kind == model.Head)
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
func proseTokens(text string, from int32, kind model.StatementKind, width int) (tokens []Token) {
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
		tokens = append(tokens, Token{model.Span{Start: int32(at), End: int32(at + n)}, text[at : at+n], s, gap, true})
		at, gap, width = at+n, 0, width-n
	}
	return tokens
}

// Initialiser returns that of a statement which declares one variable, or nil.
func Initialiser(s *model.Statement) *model.Initializer {
	if variables := s.Variables(); len(variables) == 1 {
		return variables[0].Init
	}
	return nil
}
