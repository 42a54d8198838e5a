package scope_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// line is one generated statement, for a resolver that expands every range.
type line struct {
	text     string
	blocks   []int // the blocks around it, outermost first
	declares []string
	label    bool
	uses     string
}

func generateLines(t *rapid.T) []line {
	name := rapid.SampledFrom([]string{"a", "a0", "a1", "a2", "a7", "b", "b1", "c"})
	lines := []line{{text: ".entry k {"}}
	blocks := []int{0}
	for i := range rapid.IntRange(1, 40).Draw(t, "lines") {
		l := line{blocks: slices.Clone(blocks)}
		switch n := name.Draw(t, "name"); rapid.IntRange(0, 7).Draw(t, "kind") {
		case 0:
			l.text, blocks = "{", append(blocks, i+1)
		case 1:
			if len(blocks) > 1 {
				l.text, blocks = "}", blocks[:len(blocks)-1]
			}
		case 2:
			l.text, l.declares = ".reg .b32 "+n+";", []string{n}
		case 3:
			// The largest does not fit in the dense table.
			count := rapid.SampledFrom([]int{1, 2, 3, 100000}).Draw(t, "count")
			l.text = fmt.Sprintf(".reg .b32 %s<%d>;", n[:1], count)
			for member := range min(count, 8) {
				l.declares = append(l.declares, fmt.Sprint(n[:1], member))
			}
		case 4:
			l.text, l.declares, l.label = n+":", []string{n}, true
		default:
			l.text, l.uses = "op "+n+";", n
		}
		lines = append(lines, l)
	}
	return append(lines, line{text: strings.Repeat("}", len(blocks))})
}

// naiveDeclaration returns the line that declares what the line at an index uses, or 0.
func naiveDeclaration(lines []line, at int) int {
	declares := func(l line) bool {
		return slices.Contains(l.declares, lines[at].uses) && slices.Contains(lines[at].blocks, l.blocks[len(l.blocks)-1])
	}
	found, depth := 0, 0
	for i, l := range lines[:at] {
		if declares(l) {
			found, depth = i+1, len(l.blocks)
		}
	}
	if found > 0 && !lines[found-1].label {
		return found
	}
	for i := at + 1; i < len(lines); i++ {
		if l := lines[i]; l.label && declares(l) && len(l.blocks) > depth {
			return i + 1
		}
	}
	return found
}

func naiveClash(lines []line, at int) bool {
	return slices.ContainsFunc(lines[:at], func(l line) bool {
		return slices.Equal(l.blocks, lines[at].blocks) &&
			slices.ContainsFunc(l.declares, func(name string) bool { return slices.Contains(lines[at].declares, name) })
	})
}

func TestAgreesWithNaiveResolver(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := generateLines(t)
		var text strings.Builder
		var clashes, declarations []int
		for i, l := range lines {
			text.WriteString(l.text + "\n")
			if naiveClash(lines, i) {
				clashes = append(clashes, i+1)
			}
			if l.uses != "" {
				declarations = append(declarations, naiveDeclaration(lines, i))
			}
		}
		names := resolve(t, text.String())
		var got []int
		for _, clash := range names.Clashes {
			got = append(got, names.Body.Statements[clash.Statement].Line)
		}
		if !slices.Equal(got, clashes) {
			t.Fatalf("clashes on lines %v, want %v in\n%s", got, clashes, &text)
		}
		if len(clashes) > 0 {
			return
		}
		for _, ref := range names.Refs {
			got = append(got, names.Symbols[ref.Symbol].Line)
		}
		if !slices.Equal(got, declarations) {
			t.Fatalf("declared on lines %v, want %v in\n%s", got, declarations, &text)
		}
	})
}
