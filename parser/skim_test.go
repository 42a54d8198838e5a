package parser

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The outline has a syntax error exactly when the grammar alone finds one, even
// after statements that differ from the faulty one only in their digits.
func TestSkimmingHidesNoError(t *testing.T) {
	operand := rapid.OneOf(
		rapid.StringMatching(`[-!]?(%r|x|WARP_SZ|%tid\.)[0189x]{0,3}(\+-?[0189]{1,2}|\|[%p][p0]?)?`),
		rapid.StringMatching(`-?[0189]{1,3}|[19]{17,21}|0[xdf][019F]{0,2}U?|0[xdf][09F]{7,9}U?|0[xd][09F]{15,17}U?`),
	)
	bracketed := rapid.Custom(func(t *rapid.T) string {
		brackets := rapid.SampledFrom([]string{"  ", "  ", "  ", "[]", "{}", "[}"}).Draw(t, "brackets")
		return brackets[:1] + strings.Join(rapid.SliceOfN(operand, 1, 2).Draw(t, "parts"), ", ") + brackets[1:]
	})
	statement := rapid.OneOf(
		rapid.Map(rapid.SliceOfN(bracketed, 0, 2), func(list []string) string { return "op.x " + strings.Join(list, ",") + ";" }),
		rapid.StringMatching(`\.reg ?\.(b32|pred|pre|v2|u8x|shared) ?%?[r1]{1,2}(<[089]{1,2}>?|, p|\[2\])?;`),
	)
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range rapid.SliceOfN(statement, 20, 20).Draw(t, "statements") {
			for _, s := range []string{strings.ReplaceAll(s, "0", "1"), strings.NewReplacer("8", "1", "9", "1").Replace(s), s} {
				text := "{ op.x; " + s + " /* skimming keeps away from the end */ }"
				_, want := ParseStatement(text)
				modules, err := Parse("k.ptx", strings.NewReader(".entry k"+text))
				if err != nil || (len(modules[0].Diagnostics) == 0) != (len(want) == 0) {
					t.Fatalf("%s: the grammar finds %v, and the outline %v (%v)", s, want, modules[0].Diagnostics, err)
				}
			}
		}
	})
}
