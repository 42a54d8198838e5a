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
		count := countRisky(words)
		// A sign is markup only at the start of a line.
		if count == 0 || len(parts) > 0 && isSign(words[0]) {
			parts, words = append(parts, Inline{words[0]}), words[1:]
			continue
		}
		before, core, after := cutPunctuation(strings.Join(words[:count], " "))
		parts, words = append(parts, Inline{before + Code(core).markup + after}), words[count:]
	}
	return Join(parts...)
}

// countRisky returns how many of the first words share a code span. A name such as f<1, 2>(int, int) stays whole.
func countRisky(words []string) (count int) {
	open := 0
	for count < len(words) && (open > 0 || !isHarmless(words[count])) {
		word := words[count]
		if open == 0 && count > 0 && isSign(word) {
			break
		}
		if open == 0 {
			word = strings.TrimPrefix(word, "(") // That one is the sentence's.
		}
		count++
		if len(word) > 1 {
			open = max(open+countAny(word, "<(")-countAny(word, ">)"), 0)
		}
	}
	return count
}

func countAny(text, letters string) (count int) {
	for _, letter := range letters {
		count += strings.Count(text, string(letter))
	}
	return count
}

func isSign(word string) bool { return word == "+" || word == "-" || word == "=" }

// message is [Text] for one of ptxview's sentences, whose backticks the code spans replace.
func message(text string) Inline { return Text(strings.ReplaceAll(text, "`", "")) }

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
