package check

import (
	"strings"
	"unicode/utf8"

	"ptxview/model"
)

var byteRule = Rule{
	Name:     "bytes",
	Doc:      "NUL bytes, byte-order marks, line ends, and strings that are not ASCII",
	topLevel: checkTopBytes,
	function: checkBytes,
}

const (
	byteOrderMark = "\uFEFF"

	markMessage     = "ptxas rejects a byte-order mark: save the file as plain ASCII or UTF-8 without one"
	notASCIIMessage = "ptxas takes only ASCII in a string, and this one has %s"
)

func checkTopBytes(p *pass) {
	if p.module.Marked {
		p.errorf(place{line: 1, column: 1}, markMessage)
	}
	if p.module.CRLineEnds {
		p.checkLineEnds()
	}
	for _, item := range p.module.Items {
		if p.followsMark(item) {
			p.errorf(place{line: item.Line, column: item.Column - len(byteOrderMark)}, markMessage)
		}
	}
	for item := range p.items(model.PaddingItem) {
		p.errorf(atItem(item), "ptxas rejects a NUL byte: was a C string written out with its terminator?")
	}
	for item := range p.items(model.DirectiveItem) {
		p.checkASCII(atItem(item), strings.Join(item.Args, ""))
	}
	for item := range p.items(model.CommentItem) {
		p.inside(item, checkBytes)
	}
}

// checkLineEnds is for a text that is all one line to ptxas.
func (p *pass) checkLineEnds() {
	const message = "the lines end in CR alone, so ptxas takes a `//` comment to run to the end of the file: save it with LF"
	items := p.module.Items
	text := "//"
	if p.module.Loader != nil {
		text, _ = p.module.Loader.Text(items[0].Through(items[len(items)-1].Extent))
	}
	if strings.Contains(text, "//") {
		p.errorf(atItem(items[0]), message)
	} else {
		p.warnf(atItem(items[0]), message)
	}
}

// followsMark finds the marks that joining files leaves between items.
func (p *pass) followsMark(item *model.Item) bool {
	if item.Column != 1+len(byteOrderMark) || p.module.Loader == nil {
		return false
	}
	before := model.Extent{Offset: item.Offset - int64(len(byteOrderMark)), Size: len(byteOrderMark)}
	text, _ := p.module.Loader.Text(before) // Unreadable text is reported with its item.
	return text == byteOrderMark
}

func checkBytes(p *pass) {
	text := p.body.Text
	// Outside a comment or a string, a NUL is a syntax error.
	if at := strings.IndexByte(text, 0); at >= 0 && (p.function == nil || p.syntax[p.function] == nil) {
		p.errorf(place{offset: int32(at)}, "ptxas rejects a NUL byte, even in a comment")
	}
	if strings.Contains(text, byteOrderMark) {
		p.checkMarksBetweenStatements()
	}
	if strings.Contains(text, `"`) {
		for _, s := range p.statements(model.Directive) {
			for _, o := range s.Operands {
				p.checkASCII(atSpan(o.Span), o.Span.In(text))
			}
		}
	}
}

func (p *pass) checkMarksBetweenStatements() {
	var end int32
	for _, s := range p.body.Statements {
		if at := strings.Index(p.body.Text[end:max(end, s.Span.Start)], byteOrderMark); at >= 0 {
			p.errorf(place{offset: end + int32(at)}, markMessage)
		}
		end = s.Span.End
	}
}

func (p *pass) checkASCII(at place, text string) {
	i := strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	if i >= 0 && strings.Contains(text, `"`) {
		_, size := utf8.DecodeRuneInString(text[i:])
		p.errorf(at, notASCIIMessage, quote(text[i:i+size]))
	}
}
