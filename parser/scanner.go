package parser

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"ptxview/model"
)

// Classes of bytes.
const (
	nameStart = 1 << iota
	namePart
	digit
	blank // white space other than a newline
)

var classes = func() (table [256]uint8) {
	for c := 'a'; c <= 'z'; c++ {
		table[c], table[c-'a'+'A'] = nameStart|namePart, nameStart|namePart
	}
	for c := '0'; c <= '9'; c++ {
		table[c] = namePart | digit
	}
	table['_'], table['$'], table['%'] = nameStart|namePart, nameStart|namePart, nameStart
	for _, c := range " \t\r\f\v" {
		table[c] = blank
	}
	return table
}()

func is(c byte, class uint8) bool { return classes[c]&class != 0 }

// scanner reads tokens from text, and knows no grammar. A token never holds a
// newline, so only skipping and moveTo change the line.
type scanner struct {
	src  string
	pos  int
	line int // of pos
	end  int // just past the last token taken

	// starved records that the scanner met the end of src, so that more text
	// could have given another result.
	starved bool
	// unclosed is a place known to have no "*/" after it, which keeps a run of
	// "/*" from being quadratic.
	unclosed int

	// oddEnd is just past the first byte of the first [model.OddSpace] that is not yet reported, or 0.
	oddEnd int

	problem    string // the first syntax error in the current statement
	problemPos int
	mistake    string // what it may share with other statements: see [model.Diagnostic]
}

// at returns the byte at offset i, or 0 past the end.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.src)) {
		return s.src[i]
	}
	return 0
}

// run returns the end of the bytes of a class that start at i.
func (s *scanner) run(i int, class uint8) int {
	src := s.src
	for uint(i) < uint(len(src)) && is(src[i], class) {
		i++
	}
	return i
}

func (s *scanner) atEnd() bool { return s.pos >= len(s.src) }

func (s *scanner) hasPrefix(prefix string) bool { return strings.HasPrefix(s.src[s.pos:], prefix) }

// skipSpace moves past white space, and returns the byte there.
func (s *scanner) skipSpace() byte {
	for src := s.src; uint(s.pos) < uint(len(src)); s.pos++ {
		switch c := src[s.pos]; {
		case c == '\n':
			s.line++
		case c >= utf8.RuneSelf && model.OddSpace(src[s.pos:]) > 0:
			// A byte-order mark has its own rule in check.
			if s.oddEnd == 0 && !s.hasPrefix("\uFEFF") {
				s.oddEnd = s.pos + 1
			}
			s.pos += model.OddSpace(src[s.pos:]) - 1
		case !is(c, blank):
			return c
		}
	}
	s.starved = true
	return 0
}

// peek moves past white space and comments, and returns the byte there.
func (s *scanner) peek() byte {
	if uint(s.pos) < uint(len(s.src)) && s.src[s.pos]-'0' <= 'z'-'0' {
		return s.src[s.pos]
	}
	return s.peekFurther()
}

func (s *scanner) peekFurther() byte {
	for {
		c := s.skipSpace()
		if c != '/' {
			return c
		}
		end := s.commentEnd(s.pos)
		if end == s.pos {
			return c
		}
		s.moveTo(end)
	}
}

// commentEnd returns the end of the comment that starts at i, or i when none
// does or it is never closed.
func (s *scanner) commentEnd(i int) int {
	if s.at(i) != '/' {
		return i
	}
	switch s.at(i + 1) {
	case '/':
		return s.lineEnd(i)
	case '*':
		if s.unclosed == 0 || i < s.unclosed-1 {
			if n := strings.Index(s.src[i+2:], "*/"); n >= 0 {
				return i + n + len("/**/")
			}
			s.unclosed = i + 1
		}
		s.starved = true
	}
	return i
}

// lineEnd returns the end of the line that holds offset i, before its break.
func (s *scanner) lineEnd(i int) int {
	n := strings.IndexByte(s.src[i:], '\n')
	if n < 0 {
		n = len(s.src) - i
	}
	if n > 0 && s.src[i+n-1] == '\r' {
		n--
	}
	return i + n
}

// lineAhead returns as much of the line from offset i as a guess may look at, so
// that guessing is not quadratic in a text on one line.
func (s *scanner) lineAhead(i int) string {
	const longest = 1024
	line, _, _ := strings.Cut(s.src[i:min(i+longest, len(s.src))], "\n")
	return strings.TrimSuffix(line, "\r")
}

// moveTo moves either way, and keeps count of the line.
func (s *scanner) moveTo(pos int) {
	s.line = s.lineAt(pos)
	s.pos = pos
}

func (s *scanner) lineAt(pos int) int {
	if pos < s.pos {
		return s.line - strings.Count(s.src[pos:s.pos], "\n")
	}
	return s.line + strings.Count(s.src[s.pos:pos], "\n")
}

// take makes a token of the text up to end.
func (s *scanner) take(end int) string {
	token := s.src[s.pos:end]
	if len(token) > maxToken {
		s.exceed(fmt.Sprintf("a token is longer than %d bytes", maxToken))
	}
	s.pos, s.end = end, end
	return token
}

// accept takes the next byte if it is c.
func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	s.end = s.pos
	return true
}

// name takes an identifier, or returns "".
func (s *scanner) name() string {
	if !is(s.peek(), nameStart) {
		return ""
	}
	return s.take(s.run(s.pos+1, namePart))
}

// wordEnd returns the end of the ".word", ".word::word" or ".word::2:4" that
// starts at i, or i when none does.
func (s *scanner) wordEnd(i int) int {
	if s.at(i) != '.' || !is(s.at(i+1), namePart) {
		return i
	}
	for i = s.run(i+1, namePart); s.at(i) == ':' && s.at(i+1) == ':'; {
		i = s.run(i+2, namePart)
		if s.at(i) == ':' && is(s.at(i+1), digit) {
			i = s.run(i+1, digit)
		}
	}
	return i
}

// dottedEnd returns the end of the adjacent words that start at i.
func (s *scanner) dottedEnd(i int) int {
	for {
		end := s.wordEnd(i)
		if end == i {
			return i
		}
		i = end
	}
}

// peekWord returns the dotted word that comes next, or "".
func (s *scanner) peekWord() string {
	if s.peek() != '.' || is(s.at(s.pos+1), digit) {
		return ""
	}
	return s.src[s.pos:s.wordEnd(s.pos)]
}

// word takes the dotted word that comes next, or returns "".
func (s *scanner) word() string {
	word := s.peekWord()
	if word == "" {
		return ""
	}
	return s.take(s.pos + len(word))
}

// quoted takes a string and returns its content. PTX has no escapes.
func (s *scanner) quoted() (string, bool) {
	if s.peek() != '"' {
		return "", s.expected("a quoted string")
	}
	n := strings.IndexAny(s.src[s.pos+1:], "\"\n")
	if n < 0 || s.src[s.pos+1+n] != '"' {
		return "", s.fail(s.pos, "this string has no closing quote")
	}
	return s.take(s.pos + n + 2)[1 : n+1], true
}

// fail records a syntax error, and returns false for the caller to pass on.
func (s *scanner) fail(pos int, message string) bool {
	if s.problem == "" {
		s.problem, s.problemPos, s.mistake = message, pos, ""
	}
	return false
}

// failAtName is fail for a word that is no legal name, which is one mistake however
// often it is used. Compilers name a function's parameters after it.
func (s *scanner) failAtName(pos int, name, message string) {
	if s.problem == "" {
		s.fail(pos, message)
		stem, _, _ := strings.Cut(name, "_param_")
		s.mistake = strings.Clone(stem)
	}
}

// expect takes the byte c, or fails and says what it is for.
func (s *scanner) expect(c byte, purpose string) bool {
	return s.accept(c) || s.expected("`"+string(c)+"` "+purpose)
}

// expected fails because the next token is not what the grammar needs.
func (s *scanner) expected(what string) bool {
	c := s.peek()
	if s.atEnd() {
		return s.fail(s.end, "expected "+what)
	}
	return s.fail(s.pos, "expected "+what+", found "+s.describe(c))
}

func (s *scanner) describe(c byte) string {
	const longest = 40
	switch {
	case s.hasPrefix("/*"):
		return "a comment with no closing `*/`"
	case c < ' ' || c == 0x7F:
		return fmt.Sprintf("the byte 0x%02X", c)
	case c >= utf8.RuneSelf:
		if r, size := utf8.DecodeRuneInString(s.src[s.pos:]); size > 1 {
			return fmt.Sprintf("the character %U", r)
		}
		return fmt.Sprintf("the byte 0x%02X", c)
	case c == '.' || is(c, nameStart|namePart):
		return "`" + s.src[s.pos:min(s.dottedEnd(s.run(s.pos+1, namePart)), s.pos+longest)] + "`"
	}
	return "`" + string(c) + "`"
}

func span(start, end int) model.Span { return model.Span{Start: int32(start), End: int32(end)} }
