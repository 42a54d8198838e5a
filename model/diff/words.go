package diff

import (
	"hash/maphash"
	"iter"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/diff/internal/align"
	"ptxview/model/scope"
)

var seed = maphash.MakeSeed()

func hashText(text string) uint64 { return maphash.String(seed, text) }

// word is a name, a modifier, a number, a string or a sign of punctuation.
type word struct {
	model.Span
	symbol scope.ID // what it names or declares, or scope.None
}

// words yields the words of a statement, with the symbols that they stand for.
func words(names *scope.Names, index int, declared []scope.ID) iter.Seq[word] {
	return func(yield func(word) bool) {
		text, refs, declared := names.Body.Text, names.In(index), declared
		for span := range split(text, names.Body.Statements[index].Span) {
			w := word{span, scope.None}
			for len(refs) > 0 && (refs[0].Span.End <= w.Start || len(refs) > 1 && refs[1].Span.Start <= w.Start) {
				refs = refs[1:]
			}
			if len(refs) > 0 && refs[0].Span.Start <= w.Start && names.Symbols[refs[0].Symbol].Name == w.In(text) {
				w.symbol = refs[0].Symbol
			} else if len(declared) > 0 && names.Symbols[declared[0]].Name == w.In(text) {
				w.symbol, declared = declared[0], declared[1:]
			}
			if !yield(w) {
				return
			}
		}
	}
}

// split yields the words in a span of text, leaving out its comments.
func split(text string, span model.Span) iter.Seq[model.Span] {
	return func(yield func(model.Span) bool) {
		for at := span.Start; at < span.End; {
			length, isWord := nextWord(text[at:span.End])
			if at += int32(length); isWord && !yield(model.Span{Start: at - int32(length), End: at}) {
				return
			}
		}
	}
}

// nextWord measures the word, white space or comment that text starts with.
func nextWord(text string) (length int, isWord bool) {
	through := func(from int, mark string) int {
		if i := strings.Index(text[from:], mark); i >= 0 {
			return from + i + len(mark)
		}
		return len(text)
	}
	switch c := text[0]; {
	case c <= ' ':
		return 1, false
	case strings.HasPrefix(text, "//"):
		return through(2, "\n"), false
	case strings.HasPrefix(text, "/*"):
		return through(2, "*/"), false
	case c == '"':
		return through(1, `"`), true
	case c != '.' && c != '%' && !isNamePart(c):
		return 1, true
	}
	for length = 1; length < len(text); length++ {
		if strings.HasPrefix(text[length:], "::") {
			length++
		} else if !isNamePart(text[length]) {
			break
		}
	}
	return length, true
}

func isNamePart(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '$' || c >= 0x80
}

// zero is the hash of a word that is the number 0.
const zero = 0

// hashWord hashes a number by its value, so that 0x10 is 16.
func hashWord(text string) uint64 {
	if text[0]-'0' > 9 {
		return hashText(text)
	}
	digits, base := strings.TrimSuffix(text, "U"), 0
	if len(text) > 2 && (text[1]|0x20 == 'f' || text[1]|0x20 == 'd') {
		digits, base = text[2:], 16
	}
	switch value, err := strconv.ParseUint(digits, base, 64); {
	case err != nil:
		return hashText(text)
	case value == 0:
		return zero
	default:
		return align.Mix(uint64(base), value)
	}
}

// digest hashes a run of words. It leaves out the zeros that end a list in
// braces, since an initialiser means them whether they are written or not.
type digest struct {
	all, withoutZeros uint64
	last              string
	unsized           bool // after "[]" the zeros give the array its length
}

func (d *digest) add(text string, hash uint64) {
	d.unsized, d.last = d.unsized || d.last == "[" && text == "]", text
	if text == "}" && !d.unsized {
		d.all = d.withoutZeros
	}
	d.all = align.Mix(d.all, hash)
	if text != "," && hash != zero {
		d.withoutZeros = d.all
	}
}
