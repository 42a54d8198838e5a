package listing

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/views/internal/code"
	"ptxview/views/style"
)

func TestWrappingLosesNothingAndFits(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"%r1", ",", ".f32", " ", "漢", "e\u0301", "\x1b", "\xff", strings.Repeat("x", 30)})
	token := rapid.Custom(func(t *rapid.T) code.Token {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "text"), "")
		return code.Token{Text: text, Gap: rapid.IntRange(0, 20).Draw(t, "gap")}
	})
	letters := func(tokens []code.Token) string {
		return strings.ReplaceAll(style.Printable(code.Line(tokens).String()), " ", "")
	}
	rapid.Check(t, func(t *rapid.T) {
		tokens, width := rapid.SliceOf(token).Draw(t, "tokens"), rapid.IntRange(2*hanging+1, 80).Draw(t, "width")
		shown := ""
		for _, line := range wrap(tokens, width) {
			shown += letters(line)
			if text := strings.TrimRight(style.Printable(code.Line(line).String()), " "); style.Width(text) > width {
				t.Fatalf("%q is wider than %d", text, width)
			}
		}
		if shown != letters(tokens) {
			t.Fatalf("%q became %q", letters(tokens), shown)
		}
	})
}
