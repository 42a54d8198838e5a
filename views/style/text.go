// Package style prepares text for a terminal: it makes a file's bytes printable,
// fits them to columns, and colours them. The explorer and the commands share it.
package style

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Printable returns text that a terminal can only display. A tab becomes a space;
// other controls, invisible formatting and invalid UTF-8 become escapes such as \x1b.
func Printable(text string) string {
	if isPlain(text) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case size == 1 && (r < ' ' || r > '~'):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case !unicode.IsGraphic(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func isPlain(text string) bool {
	for i := range len(text) {
		if text[i]-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

// Width returns the columns that printable or painted text takes.
func Width(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

// Clip cuts printable or painted text to a width, and marks the cut with "…".
func Clip(text string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(text, width, "…")
}

// Pad adds spaces after text, or before it for a negative width.
func Pad(text string, width int) string {
	if width < 0 {
		return strings.Repeat(" ", max(-width-Width(text), 0)) + text
	}
	return text + strings.Repeat(" ", max(width-Width(text), 0))
}

// Count writes a number with its thousands apart: "5,206".
func Count[T int | int64](n T) string {
	text := strconv.FormatInt(int64(n), 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Plural writes a count with its noun: "1 kernel", "5,206 kernels".
func Plural(n int, noun string) string {
	if n != 1 {
		if strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "s") {
			noun += "e"
		}
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Bytes writes a size exactly: "40 B", "32 KiB", "1,028 B".
func Bytes(n int64) string {
	unit := "B"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if n == 0 || n%1024 != 0 {
			break
		}
		n, unit = n/1024, larger
	}
	return Count(n) + " " + unit
}

// Until returns the first columns of printable text.
func Until(text string, columns int) string { return ansi.Truncate(text, columns, "") }

// From returns printable text without its first columns.
func From(text string, columns int) string { return ansi.TruncateLeft(text, columns, "") }
