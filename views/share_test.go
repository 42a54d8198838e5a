package views

import (
	"regexp"
	"strings"
	"testing"
)

// shares copies the screen as Markdown, and checks that each pattern matches.
func (u *user) shares(patterns ...string) *user {
	u.t.Helper()
	u.output.Reset()
	copied := strings.Join(u.answer("ctrl+p", "markdown").shows("as Markdown.").copied(), "")
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(copied) {
			u.t.Fatalf("nothing matches %s in:\n%s", pattern, copied)
		}
	}
	return u
}

func TestARangeIsSharedWithItsSourceLines(t *testing.T) {
	u := openInlined(t, 60).line(9).press("v j")
	u.shares("\\A### `k`$", "lines 9 to 11:", "```text\n +// k.cu:2 ‹load› fence\\(\\);\n 9 +membar.gl;\n +// k.cu:6 }\n11 +ret;\n```\n\\z")
	u.press("s tab").shares("\\A### `k.cu:6`", "void load").press("i").shares("\\A### `ret;`")
}

func TestTablesProfilesAndFindingsAreShared(t *testing.T) {
	u := open(t, 80, 24, sample(t, "transpose.ptx")).line(62)
	u.shares(`^ ?62 +32× .*ld.shared`, `^\*\*Line 62:\*\* `, "^32-way bank conflict", "bank +0")
	u.press("W").shares(`\A### Waste in transpose`, `^\| +62 \|.*\*\*32-way bank conflict\*\*`, "worked out")
	u.press("p").shares(`\A### Profile of transpose`, `^\*\*Instruction mix\*\*`, `^\*\*Loops\*\*`)
	u.press("t").answer("/", "padded").shares("\\A\\| function .*\n.*\n\\| `transpose_padded` +\\| +34 .*\n\n")
}

func TestChangesAreShared(t *testing.T) {
	u := open(t, 80, 24, sample(t, "smooth-after.ptx"), since(t, sample(t, "smooth-before.ptx")))
	u.shares("^```diff$", `^[-+] +\d+  `).press("D").shares(`\| changed \|`, "kind of change")
}

func TestAFilesTextCannotEndASharedBlock(t *testing.T) {
	u := open(t, 80, 24, file{"a|b.ptx", header + ".entry k() {\n/*\n```\n@all \x1b[2J\n*/\nret;\n}\n"})
	u.shares("^````text$", "^````\n\\z", `@all \\x1b\[2J`)
}
