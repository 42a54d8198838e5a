package listing

import (
	"slices"

	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// hanging is how far the later lines of a wrapped row are indented.
const hanging = 4

// wrap breaks a row's tokens into lines of a width. It breaks before an operand or a
// modifier where it can, and cuts only a token that no line could hold.
func wrap(tokens []code.Token, width int) (lines [][]code.Token) {
	if width <= 2*hanging {
		return [][]code.Token{tokens}
	}
	var line []code.Token
	used := 0
	breakLine := func() { lines, line, used = append(lines, line), nil, 0 }
	for i, t := range tokens {
		if used > 0 && startsWord(t) && used+wordWidth(tokens[i:]) > width {
			breakLine()
		}
		for rest := style.Printable(t.Text); rest != ""; {
			if used >= width-1 && used+t.Gap+style.Width(rest) > width {
				breakLine()
			}
			if line == nil && lines != nil {
				t.Gap = hanging
			}
			t.Gap = min(t.Gap, width/2)
			t.Text = style.Until(rest, width-used-t.Gap)
			rest = rest[len(t.Text):]
			line, used = append(line, t), used+t.Gap+style.Width(t.Text)
			if rest != "" {
				breakLine()
			}
		}
	}
	return append(lines, line)
}

func startsWord(t code.Token) bool { return t.Gap > 0 || t.Text[0] == '.' }

// wordWidth is that of the first token with those that cling to it, as a comma does.
func wordWidth(tokens []code.Token) int {
	end := 1
	for end < len(tokens) && !startsWord(tokens[end]) {
		end++
	}
	return code.Line(tokens[:end]).Width()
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
