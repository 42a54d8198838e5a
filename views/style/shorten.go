package style

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Shorten fits a name into a width, and keeps what tells it from some others, which are sorted. The words
// at which it parts from any of them stay, the last of those first. Then come its other
// words from the left, and "…" stands for each run that is dropped.
func Shorten(name string, others []string, width int) string {
	if Width(name) <= width || width <= 1 {
		return Clip(name, width)
	}
	words := wordsOf(name)
	parting := partingWords(name, words, others)
	kept := make([]bool, len(words))
	keep := func(i int) bool {
		was := kept[i]
		kept[i] = true
		if Width(joinKept(words, kept)) > width {
			kept[i] = was
			return false
		}
		return true
	}
	tried := 0
	for i := len(words) - 1; i >= 0 && tried < width; i-- {
		if !parting[i] {
			continue
		}
		tried++
		if !keep(i) && tried == 1 {
			return clipFrom(words, i, width)
		}
	}
	// What follows a word that sets the name apart says more than what the others have too.
	for i := 1; i < len(words); i++ {
		if kept[i-1] && !kept[i] && !keep(i) {
			break
		}
	}
	for i := 0; i < len(words) && keep(i); i++ {
	}
	if tried == 0 {
		return Clip(name, width)
	}
	return joinKept(words, kept)
}

// wordsOf cuts a name after each run of underscores or punctuation. A mangled name has none, so
// it also cuts what grows too long.
func wordsOf(name string) (words []string) {
	parts := func(c byte) bool { return strings.IndexByte("_:<>(), *&.$-", c) >= 0 }
	const longest = 12
	start := 0
	for i := 1; i <= len(name); i++ {
		if i == len(name) || parts(name[i-1]) && !parts(name[i]) || i-start >= longest && utf8.RuneStart(name[i]) {
			words, start = append(words, name[start:i]), i
		}
	}
	return words
}

// partingWords finds the words that hold the first byte in which the name differs from another.
func partingWords(name string, words []string, others []string) []bool {
	partsAt := make([]bool, len(name))
	// Those that share the name's first n bytes are a range, which narrows as n grows.
	for n := 0; n < len(name) && len(others) > 0; n++ {
		below := sort.Search(len(others), func(i int) bool { return len(others[i]) > n && others[i][n] >= name[n] })
		above := sort.Search(len(others), func(i int) bool { return len(others[i]) > n && others[i][n] > name[n] })
		partsAt[n] = above-below < len(others)
		others = others[below:above]
	}
	if len(others) > 0 && others[len(others)-1] != name {
		partsAt[len(name)-1] = true // Another goes on where it ends.
	}
	parting := make([]bool, len(words))
	at := 0
	for i, word := range words {
		for range len(word) {
			parting[i] = parting[i] || partsAt[at]
			at++
		}
	}
	return parting
}

func joinKept(words []string, kept []bool) string {
	var text strings.Builder
	for i, word := range words {
		if kept[i] {
			text.WriteString(word)
		} else if i == 0 || kept[i-1] {
			text.WriteString("…")
		}
	}
	return text.String()
}

// clipFrom shows what fits of a word that is too long by itself, and of those after it.
func clipFrom(words []string, first, width int) string {
	if first == 0 {
		return Clip(strings.Join(words, ""), width)
	}
	return Clip("…"+strings.Join(words[first:], ""), width)
}
