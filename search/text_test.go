package search_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/search"
	"ptxview/testdata/fixture"
)

// Whatever the filters pass over, the lines are those that a regular expression finds.
func TestTextIsFoundAsByARegularExpression(t *testing.T) {
	text := fixture.Read(t, fixture.Sample("calls.ptx"))
	for i := range 12 {
		text += fmt.Sprintf("// Part %d\n.entry k%d() {\n%s}\n", i, i, strings.Repeat(fmt.Sprintf("\tmov.u32 \t%%r1, %d;\n", 49150+i), 900))
	}
	_, modules := indexOf(text)
	m, lines := modules[0], strings.Split(text, "\n")
	var texts search.Texts
	rapid.Check(t, func(t *rapid.T) {
		line := lines[rapid.IntRange(0, len(lines)-1).Draw(t, "line")]
		start := rapid.IntRange(0, len(line)).Draw(t, "start")
		typed := strings.ToUpper(line[start:rapid.IntRange(start, len(line)).Draw(t, "end")]) + rapid.StringMatching(`[2{[]?`).Draw(t, "more")
		phrase := search.NewPhrase(typed)
		if phrase == nil {
			return
		}
		pattern := regexp.MustCompile("(?i)" + strings.ReplaceAll(regexp.QuoteMeta(phrase.String()), " ", "[ \t]+"))
		var got, want []int
		matches := map[string]bool{}
		for i, line := range lines {
			if _, known := matches[line]; !known {
				matches[line] = pattern.MatchString(line)
			}
			if matches[line] {
				want = append(want, i+1)
			}
		}
		for line, err := range texts.Lines(t.Context(), m, phrase) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, line.Number)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q is on %d lines, want %d", typed, len(got), len(want))
		}
		last := m.Functions[len(m.Functions)-1].Extent
		if inLast := len(want) > 0 && want[len(want)-1] >= last.Line; texts.Holds(m, last, phrase) != inLast {
			t.Fatalf("that %q is in the last function should be %v", typed, inLast)
		}
	})
}
