// Package paint turns styled text into rows of a terminal. Every byte on the
// explorer's screen passes through [Theme.Render], which makes it printable.
package paint

import (
	"slices"
	"strings"

	"ptxview/views/style"
)

// Style is a role, with any of the emphases.
type Style uint16

// The roles.
const (
	Plain Style = iota
	Faint
	Frame
	Accent
	Opcode
	Memory  // the opcode of a load, store, copy or atomic
	Control // the opcode of a branch, call or barrier
	Tensor
	Modifier
	Type
	Register
	Special
	Number
	Symbol
	Label
	Directive
	String
	Comment
	Source
	Error
	Warning
	Added
	Removed
	roles
)

// The emphases.
const (
	Bold    Style = 1 << (5 + iota)
	Match         // letters that a search matched, or the changed part of a line
	Subject       // a use of the symbol under the cursor
	Pointed       // the part of a row that the cursor is on

	roleMask = Bold - 1
)

// Span is text in one style. The text may hold any bytes.
type Span struct {
	Text  string
	Style Style
}

// Line is one row of text.
type Line []Span

// Text makes a line of one span.
func Text(s Style, text string) Line { return Line{{text, s}} }

// Add returns the line with a span after it.
func (l Line) Add(s Style, text string) Line {
	if text == "" {
		return l
	}
	return append(l, Span{text, s})
}

// Join returns the line with another after it.
func (l Line) Join(other Line) Line { return append(l, other...) }

// Width returns the columns that the line takes.
func (l Line) Width() (width int) {
	for _, span := range l {
		width += style.Width(style.Printable(span.Text))
	}
	return width
}

// String returns the line's text, not yet printable.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// In returns the line all in one style.
func (l Line) In(s Style) Line {
	restyled := make(Line, len(l))
	for i, span := range l {
		restyled[i] = Span{span.Text, s | span.Style&^(roleMask|Bold)}
	}
	return restyled
}

// visible returns a printable start of text that is longer than width if text
// is, at a cost that follows width.
func visible(text string, width int) string {
	const longestCell = 16 // bytes
	return style.Printable(text[:min(len(text), (width+1)*longestCell)])
}

// Clip cuts the line to a width, and marks the cut.
func (l Line) Clip(width int) Line {
	clipped := make(Line, 0, len(l))
	for i, span := range l {
		span.Text = visible(span.Text, max(width, 0))
		taken := style.Width(span.Text)
		if taken > width || taken == width && slices.ContainsFunc(l[i+1:], func(s Span) bool { return s.Text != "" }) {
			return clipped.Add(span.Style, style.Clip(span.Text+"  ", width))
		}
		clipped, width = append(clipped, span), width-taken
	}
	return clipped
}

// Fit clips or pads the line to a width.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return l.Add(Plain, Spaces(width-l.Width()))
}

// Between sets right against the right edge of a width, and gives left the rest.
func Between(left, right Line, width int) Line {
	if len(right) == 0 {
		return left
	}
	right = right.Clip(width - min(left.Width(), width/3) - 1)
	return left.Fit(width-right.Width()-1).Add(Plain, " ").Join(right)
}

// Skip drops the first columns of the line, and marks the cut.
func (l Line) Skip(columns int) Line {
	if columns <= 0 {
		return l
	}
	for i, span := range l {
		text := style.Printable(span.Text)
		if width := style.Width(text); width <= columns {
			columns -= width
			continue
		}
		return Text(Faint, "…").Add(span.Style, style.From(text, columns+1)).Join(l[i+1:])
	}
	return nil
}

// Wrap breaks the line at spaces into at most limit rows of a width, and indents
// all but the first.
func (l Line) Wrap(width, indent, limit int) []Line {
	indent = min(indent, width/2)
	var rows []Line
	var row Line
	used := 0
	for _, span := range l {
		for word := range strings.SplitAfterSeq(visible(span.Text, width*limit), " ") {
			for word != "" && width > 0 {
				needed := style.Width(strings.TrimSuffix(word, " "))
				if used+needed <= width {
					row, used = row.Add(span.Style, style.Until(word, width-used)), used+style.Width(word)
					break
				}
				if needed > width-indent && used < width {
					row, word = row.Add(span.Style, style.Until(word, width-used)), style.From(word, width-used)
				}
				if len(rows)+1 == limit {
					return append(rows, row.Add(Faint, "…").Clip(width))
				}
				rows, row, used = append(rows, row), Line(nil).Add(Plain, Spaces(indent)), indent
			}
		}
	}
	return append(rows, row)
}

// Spaces returns n spaces, or none for a negative n.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Bar draws value's share of most in a width. Anything above 0 shows.
func Bar(value, most int64, width int) string {
	if value <= 0 || most <= 0 || width <= 0 {
		return ""
	}
	return strings.Repeat("▆", max(1, int(min(value, most)*int64(width)/most)))
}

// Detach copies the line's text, so that it keeps no larger text alive.
func (l Line) Detach() Line {
	for i := range l {
		l[i].Text = strings.Clone(l[i].Text)
	}
	return l
}

// Dot stands between the facts on a line.
const Dot = " · "

// Title makes a line in bold.
func Title(text string) Line { return Text(Bold, text) }

// Dim makes a faint line.
func Dim(text string) Line { return Text(Faint, text) }

// Indent returns the line with spaces before it.
func (l Line) Indent(spaces int) Line { return Text(Plain, Spaces(spaces)).Join(l) }
