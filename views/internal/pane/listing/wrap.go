package listing

import (
	"slices"
	"strings"

	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// hanging is how far the later lines of a wrapped row are indented.
const hanging = 4

// wrap breaks a row's tokens into lines of a width. It breaks between words, and cuts only one that no line could hold.
func wrap(tokens []code.Token, width int) (lines [][]code.Token) {
	if width <= 2*hanging || code.Line(tokens).Width() <= width {
		return [][]code.Token{tokens}
	}
	var line []code.Token
	used := 0
	breakLine := func() { lines, line, used = append(lines, line), nil, 0 }
	for _, word := range wordsOf(tokens) {
		if used > 0 && used+code.Line(word).Width() > width {
			breakLine()
		}
		for _, t := range word {
			for rest := t.Text; rest != ""; t.Gap = 0 {
				if line == nil && lines != nil {
					t.Gap = hanging
				}
				t.Gap = min(t.Gap, width/2)
				t.Text = style.Until(rest, max(width-used-t.Gap, 0))
				rest = rest[len(t.Text):]
				line, used = append(line, t), used+t.Gap+style.Width(t.Text)
				if rest != "" {
					breakLine()
				}
			}
		}
	}
	return append(lines, line)
}

// wordsOf groups the tokens that cling together, as an operand and its comma do. A modifier
// starts a word, and a token with spaces in it, such as a demangled name, gives several.
func wordsOf(tokens []code.Token) (words [][]code.Token) {
	afterSpace := true
	for _, t := range tokens {
		// No more than this can be reached, and one token may be a megabyte long.
		text := style.Printable(t.Text[:min(len(t.Text), mostColumns)])
		for piece := range strings.SplitAfterSeq(text, " ") {
			if piece == "" {
				continue
			}
			if afterSpace || t.Gap > 0 || piece[0] == '.' {
				words = append(words, nil)
			}
			t.Text = piece
			words[len(words)-1] = append(words[len(words)-1], t)
			afterSpace, t.Gap = strings.HasSuffix(piece, " "), 0
		}
	}
	return words
}

// linesAround returns at most so many lines, which hold the part that the cursor is on. The
// last of them ends in "…" if more follow.
func linesAround(lines [][]code.Token, most int) [][]code.Token {
	pointed := slices.IndexFunc(lines, func(line []code.Token) bool {
		return slices.ContainsFunc(line, func(t code.Token) bool { return t.Style&paint.Pointed != 0 })
	})
	first := max(min(pointed-most/2, len(lines)-most), 0)
	end := min(first+most, len(lines))
	if end < len(lines) {
		lines[end-1] = append(lines[end-1], code.Token{Text: "…", Style: paint.Faint})
	}
	return lines[first:end]
}
