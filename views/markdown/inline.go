// Package markdown writes GitHub's Markdown, for the commands and the explorer alike.
//
// All text goes in through [Text], [Code] or [Document.Block]. So whatever a file holds stays
// text: it cannot end a cell or a block, and it makes no tag, link, mention or reference.
package markdown

import (
	"fmt"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/views/style"
)

// Inline is a part of one line. The zero value is empty.
type Inline struct{ markup string }

// Code returns text in a code span, where nothing has a meaning.
func Code(text string) Inline {
	text = strings.TrimSpace(style.Printable(text))
	if text == "" {
		return Inline{}
	}
	// In a table a bar gets a backslash, and renderers disagree on what two of them mean.
	text = strings.ReplaceAll(text, `\|`, `\x5c|`)
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return Inline{ticks + text + ticks}
}

func longestTicks(text string) (longest int) {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// harmless matches a word or a number that means nothing to Markdown or to GitHub.
var harmless = lazy.Regexp(`^(\d+([.,]\d+)*)?([\pL\d[:^ascii:]]+|[-'/]\pL)*%?$`)

// Text returns prose. A word that could be markup goes into a code span, since a backslash
// does not stop GitHub from linking @name, #12 or an address. Names such as ld.global read best so.
func Text(text string) Inline {
	var parts []Inline
	words := strings.Fields(style.Printable(text))
	for len(words) > 0 {
		count := 0
		for count < len(words) && !isHarmless(words[count]) {
			count++
		}
		if count == 0 {
			parts, words = append(parts, Inline{words[0]}), words[1:]
			continue
		}
		before, core, after := cutPunctuation(strings.Join(words[:count], " "))
		parts, words = append(parts, Inline{before + Code(core).markup + after}), words[count:]
	}
	return Join(parts...)
}

func isHarmless(word string) bool {
	_, core, _ := cutPunctuation(word)
	return harmless().MatchString(core)
}

// cutPunctuation takes off what a sentence puts around a word.
func cutPunctuation(word string) (before, core, after string) {
	core = strings.TrimRight(word, ".,;:?")
	if !strings.Contains(strings.TrimPrefix(core, "("), "(") {
		core = strings.TrimSuffix(core, ")")
	}
	after = word[len(core):]
	if strings.HasPrefix(core, "(") && !strings.Contains(core, ")") {
		before, core = "(", core[1:]
	}
	if strings.TrimSpace(core) != core || core == "" {
		return "", word, ""
	}
	return before, core, after
}

// Textf is [Text] with a format.
func Textf(format string, args ...any) Inline { return Text(fmt.Sprintf(format, args...)) }

// Number returns a count, with its thousands apart.
func Number[T int | int64](n T) Inline { return Inline{style.Count(n)} }

// Bold stresses some text.
func Bold(text Inline) Inline {
	if text.markup == "" {
		return text
	}
	return Inline{"**" + text.markup + "**"}
}

// Join puts a space between the parts that are not empty.
func Join(parts ...Inline) Inline {
	var markup []string
	for _, part := range parts {
		if part.markup != "" {
			markup = append(markup, part.markup)
		}
	}
	return Inline{strings.Join(markup, " ")}
}
