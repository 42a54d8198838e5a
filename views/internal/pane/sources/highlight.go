package sources

import (
	"strings"

	"ptxview/internal/lazy"
	"ptxview/views/internal/paint"
)

// sourceSyntax finds comments, strings, numbers and keywords, in that order, on one
// line of C++ or Python. A library's lexers would add 7 ms to every start.
const sourceSyntax = `("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(\b\d[\w.]*)|` +
	`\b(__\w+__|if|else|elif|for|while|do|in|return|break|continue|def|class|import|from|` +
	`template|typename|struct|const|constexpr|static|extern|auto|void|bool|char|int|unsigned|long|float|double|half|and|or|not)\b`

var (
	cSyntax      = lazy.Regexp(`(//.*|/\*.*?(?:\*/|$))|` + sourceSyntax)
	pythonSyntax = lazy.Regexp(`(#.*)|` + sourceSyntax)
)

func highlight(text string, python bool, width int) (line paint.Line) {
	text = strings.ReplaceAll(text[:min(len(text), 4*width)], "\t", "    ")
	syntax := cSyntax
	if python {
		syntax = pythonSyntax
	}
	end := 0
	for _, match := range syntax().FindAllStringSubmatchIndex(text, -1) {
		for group, s := range []paint.Style{paint.Comment, paint.String, paint.Number, paint.Directive} {
			if match[2+2*group] >= 0 {
				line = line.Add(paint.Plain, text[end:match[0]]).Add(s, text[match[0]:match[1]])
				end = match[1]
			}
		}
	}
	return line.Add(paint.Plain, text[end:])
}
