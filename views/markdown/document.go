package markdown

import (
	"strings"

	"ptxview/internal/lazy"
	"ptxview/views/style"
)

// Document is blocks of Markdown, with an empty line between them. The zero value is empty,
// and a block with nothing in it is left out.
type Document struct{ blocks []string }

func (d *Document) add(lines ...string) {
	if len(lines) > 0 {
		d.blocks = append(d.blocks, strings.Join(lines, "\n")+"\n")
	}
}

// String returns the whole text.
func (d *Document) String() string { return strings.Join(d.blocks, "\n") }

// Heading starts a section. Its level suits a comment on a pull request.
func (d *Document) Heading(parts ...Inline) {
	if text := Join(parts...); text.markup != "" {
		d.add("### " + text.markup)
	}
}

// Paragraph adds one.
func (d *Document) Paragraph(parts ...Inline) {
	if text := Join(parts...); text.markup != "" {
		d.add(startOfLine(text))
	}
}

// List adds an item for each text.
func (d *Document) List(items ...Inline) {
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+startOfLine(item))
	}
	d.add(lines...)
}

var numbered = lazy.Regexp(`^(\d+)([.)])( |$)`)

// startOfLine keeps "1. " from starting a list.
func startOfLine(text Inline) string { return numbered().ReplaceAllString(text.markup, `$1\$2$3`) }

// Block adds lines that are shown as they are. The language is ours, such as "diff" or "text".
func (d *Document) Block(language string, lines []string) {
	if len(lines) == 0 {
		return
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(style.Printable(line), " ") + "\n")
	}
	fence := strings.Repeat("`", max(longestTicks(text.String())+1, 3))
	d.add(fence + language + "\n" + text.String() + fence)
}
