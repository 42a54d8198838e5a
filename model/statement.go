package model

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"ptxview/model/isa"
)

// Span is a range of bytes in a [Body]'s text.
type Span struct{ Start, End int32 }

// In returns the part of text that the span covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// StatementKind tells statements apart.
type StatementKind uint8

// The kinds of statement.
const (
	Instruction StatementKind = iota
	LabelDef                  // "name:"
	Declaration               // of variables or registers
	Directive                 // .loc, .pragma, .maxntid, .branchtargets, a section's .b8, …
	Open                      // "{"
	Close                     // "}"
	Comment                   // also a preprocessor line, or text around a module
	Head                      // a function's header, up to its name
	Parameter                 // one parameter in a function's header
	Invalid                   // text that is no statement at all
)

// Statement is one statement of a [Body].
type Statement struct {
	Kind StatementKind
	// Broken marks a syntax error. The fields hold what came before it.
	Broken bool
	// Depth counts the braces around the statement. A brace is outside itself.
	Depth uint16
	Span  Span
	Line  int

	// Name is an instruction's mnemonic, a label, a directive with its dot, or
	// the function that a Head names.
	Name  string
	Op    *isa.Mnemonic // for an Instruction; never nil there
	Guard *Operand      // the predicate after "@", or nil

	// Operands are an instruction's operands or a directive's arguments. For
	// .loc they are file, line and column, then, when inlined, the label of the
	// function's name and the file, line and column of the call.
	Operands []Operand

	// Declares is set for a Declaration, a Parameter, a .callprototype, and a
	// Head with return values.
	Declares *Declared
}

// Declared is what a statement declares.
type Declared struct {
	Variables []Variable
	Prototype *Signature // of a .callprototype
}

// Variables returns the variables that the statement declares.
func (s *Statement) Variables() []Variable {
	if s.Declares == nil {
		return nil
	}
	return s.Declares.Variables
}

// Bits returns what one thread moves to or from memory in an instruction, or 0
// if it moves nothing or the amount is known only at run time.
func (s *Statement) Bits() int {
	const maxBytes = 1 << 27 // more than any copy, and safe to multiply
	if !s.Op.SizedByOperand() || s.Op.SizeOperand >= len(s.Operands) {
		return s.Op.Bits
	}
	size := &s.Operands[s.Op.SizeOperand]
	if size.Kind != Immediate || size.Number > Unsigned {
		return 0
	}
	return 8 * int(min(max(size.Value, 0), maxBytes))
}

// Body is the parsed text of a function, or of any other run of items.
//
// A function is a Head, its Parameters, its tuning Directives, and then the
// statements from its Open to its Close, with Comments wherever they stood.
// Names in it are substrings of Text: clone those that outlive the body.
type Body struct {
	Text       string
	Extent     Extent
	Statements []Statement
	// Operands is the storage that the statements' operands share, kept so that a
	// [Loader] can use it again.
	Operands []Operand
}

// InstructionsOn returns the indexes of the instructions that start on a line.
func (b *Body) InstructionsOn(line int) (found []int) {
	first := sort.Search(len(b.Statements), func(i int) bool { return b.Statements[i].Line >= line })
	for i := first; i < len(b.Statements) && b.Statements[i].Line == line; i++ {
		if b.Statements[i].Kind == Instruction {
			found = append(found, i)
		}
	}
	return found
}

// Position returns the line and column of an offset in or after statement s.
func (b *Body) Position(s *Statement, offset int32) (line, column int) {
	line = s.Line + strings.Count(b.Text[s.Span.Start:max(offset, s.Span.Start)], "\n")
	newline := strings.LastIndexByte(b.Text[:offset], '\n')
	if newline < 0 {
		return line, b.Extent.Column + int(offset)
	}
	return line, int(offset) - newline
}

// Flat returns the text of a span on one line: without comments, and with one
// space for each run of white space outside strings.
func (b *Body) Flat(span Span) string {
	return string(b.AppendFlat(nil, span))
}

// AppendFlat appends what [Body.Flat] returns to dst.
func (b *Body) AppendFlat(dst []byte, span Span) []byte {
	text, start := span.In(b.Text), len(dst)
	gap := false
	for i := 0; i < len(text); {
		end := i + 1
		switch c := text[i]; {
		case c == ' ' || c == '\t' || c == '\n' || c == '\r':
			gap, i = true, end
			continue
		case c == '/' && strings.HasPrefix(text[i:], "//"):
			gap, i = true, after(text, i+2, "\n")
			continue
		case c == '/' && strings.HasPrefix(text[i:], "/*"):
			gap, i = true, after(text, i+2, "*/")
			continue
		case c >= utf8.RuneSelf && OddSpace(text[i:]) > 0:
			gap, i = true, i+OddSpace(text[i:])
			continue
		case c >= utf8.RuneSelf:
			_, size := utf8.DecodeRuneInString(text[i:])
			end = i + size
		case c == '"':
			end = after(text, end, `"`)
		}
		if gap && len(dst) > start {
			dst = append(dst, ' ')
		}
		dst = append(dst, text[i:end]...)
		gap, i = false, end
	}
	return dst
}

// OddSpace returns the size of the white space beyond ASCII that starts a text, or 0.
// Web pages and word processors indent with no-break spaces, and concatenating files
// leaves byte-order marks in the middle.
func OddSpace(text string) int {
	const byteOrderMark, zeroWidthSpace, latin1NoBreak = '\uFEFF', '\u200B', 0xA0
	r, size := utf8.DecodeRuneInString(text)
	if unicode.IsSpace(r) || r == byteOrderMark || r == zeroWidthSpace || text[0] == latin1NoBreak {
		return size
	}
	return 0
}

// after returns the offset just past the next mark, or the end of text.
func after(text string, from int, mark string) int {
	i := strings.Index(text[from:], mark)
	if i < 0 {
		return len(text)
	}
	return from + i + len(mark)
}
