package paint

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"
)

func anyLine(t *rapid.T) (line Line) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "世", "é", "\x1b[2J", "\xff", "\u202e", "\t", "\n", "…"})
	for _, words := range rapid.SliceOfN(rapid.SliceOfN(pieces, 0, 12), 0, 5).Draw(t, "spans") {
		line = append(line, Span{strings.Join(words, ""), Style(len(words))})
	}
	return line
}

func TestARowIsExactlyItsWidth(t *testing.T) {
	theme := NewTheme(termenv.TrueColor, true)
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(0, 60).Draw(t, "width")
		row := theme.Render(anyLine(t), width, Cursor)
		if ansi.StringWidth(row) != width || strings.ContainsAny(row, "\t\n\u202e") || strings.Contains(row, "\x1b[2J") {
			t.Fatalf("%q is not %d printable columns", row, width)
		}
	})
}

func TestWrappingLosesOnlySpaces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line, width := anyLine(t), rapid.IntRange(4, 60).Draw(t, "width")
		var joined string
		for _, row := range line.Wrap(width, 2, 1000) {
			if joined += row.String(); row.Width() > width {
				t.Fatalf("%q is wider than %d", row.String(), width)
			}
		}
		if want := line.Clip(10_000).String(); strings.ReplaceAll(joined, " ", "") != strings.ReplaceAll(want, " ", "") {
			t.Fatalf("%q wraps to %q", want, joined)
		}
	})
}
