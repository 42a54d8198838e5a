package ptxtext

import (
	"bytes"

	"ptxview/internal/lazy"
)

var (
	// A target that goes on as "%d" is a template's.
	header      = lazy.Regexp(`\A\.version\s+\d+\.\d+(?:\s|//[^\n]*\n|/\*[^*]*\*/)*\.target\s[\w\s,]*?(?:sm|compute)_\d\d`)
	declaration = lazy.Regexp(`\.(?:entry|func|global|const|shared)\b`)
)

// Modules returns the modules in a run of a program's text. C ends each string, but
// Rust and Go put other text right up to both ends of one. A header that declares
// nothing is no module: compilers keep such strings to write from.
func Modules(run []byte) (modules [][]byte) {
	start := nextModule(run, 0)
	for start.header < len(run) {
		next := nextModule(run, start.header+1)
		text := run[start.comments:next.comments]
		if declaration().Match(run[start.header:next.comments]) {
			modules = append(modules, withoutTail(text))
		}
		start = next
	}
	return modules
}

// start is where a module's header is, and the comments above it.
type start struct{ comments, header int }

// nextModule returns the first module from an offset on, or else the end of the run.
func nextModule(run []byte, from int) start {
	const longestHeader = 1 << 10
	for at := from; ; at++ {
		skipped := bytes.Index(run[at:], []byte(".version"))
		if skipped < 0 {
			return start{len(run), len(run)}
		}
		at += skipped
		if header().Match(run[at:min(at+longestHeader, len(run))]) {
			return start{from + commentsAbove(run[from:at], from == 0), at}
		}
	}
}

// commentsAbove returns where the comments at the end of some text start. The blank
// lines before them count too if nothing else stands there.
func commentsAbove(text []byte, isFirst bool) int {
	start := len(text)
	for rest := text; len(rest) > 0; {
		lineStart := bytes.LastIndexByte(rest[:len(rest)-1], '\n') + 1
		line := rest[lineStart:]
		code, _, isComment := bytes.Cut(line, []byte("//"))
		switch {
		case len(bytes.TrimSpace(code)) == 0 && isComment:
			start = lineStart
		case len(bytes.TrimSpace(code)) == 0:
		case isComment && !mayEndModule(code):
			return lineStart + len(code)
		default:
			return start
		}
		rest = rest[:lineStart]
	}
	if isFirst {
		return 0
	}
	return start
}

// withoutTail drops what follows the module's last line and the comments after that.
func withoutTail(text []byte) []byte {
	end, offset := 0, 0
	for line := range bytes.Lines(text) {
		code, _, _ := bytes.Cut(line, []byte("//"))
		if mayEndModule(code) || end == offset && len(bytes.TrimSpace(code)) == 0 {
			end = offset + len(line)
		}
		offset += len(line)
	}
	return text[:end]
}

func mayEndModule(line []byte) bool {
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return false
	}
	first, last := line[0], line[len(line)-1]
	return first == '.' || first == '}' || last == ';' || last == '}' && line[max(len(line)-2, 0)] != '{'
}
