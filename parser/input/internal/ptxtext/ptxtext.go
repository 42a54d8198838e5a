// Package ptxtext tells the little about PTX text that is needed before it is parsed.
package ptxtext

import (
	"bytes"
	"crypto/sha256"
	"iter"
	"slices"

	"ptxview/internal/lazy"
)

// Comments follows comments from line to line.
type Comments struct {
	inBlock bool
	code    []byte
}

// Strip returns a line without its comments and the space around it. The result is
// good until the next call.
func (c *Comments) Strip(line []byte) []byte {
	c.code = c.code[:0]
	for len(line) > 0 {
		if c.inBlock {
			var closed bool
			_, line, closed = bytes.Cut(line, []byte("*/"))
			c.inBlock = !closed
			continue
		}
		end := bytes.IndexAny(line, `/"`)
		switch {
		case end < 0:
			end = len(line)
		case end > 0:
		case line[0] == '"':
			end = bytes.IndexByte(line[1:], '"') + len(`""`)
		case bytes.HasPrefix(line, []byte("//")):
			return bytes.TrimSpace(c.code)
		case bytes.HasPrefix(line, []byte("/*")):
			line, c.inBlock = line[len("/*"):], true
			continue
		default:
			end = 1
		}
		c.code = append(c.code, line[:end]...)
		line = line[end:]
	}
	return bytes.TrimSpace(c.code)
}

// code yields the lines that hold more than comments.
func code(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var comments Comments
		for line := range bytes.Lines(text) {
			if line = comments.Strip(line); len(line) > 0 && !yield(line) {
				return
			}
		}
	}
}

var target = lazy.Regexp(`\.target\s[\w\s,]*?\b((?:sm|compute)_\w+)`)

// Target returns the architecture that a module's header declares, or "".
func Target(text []byte) string {
	const longestHeader = 512
	var header []byte
	for line := range code(text) {
		header = append(append(header, line[:min(len(line), longestHeader)]...), '\n')
		if len(header) >= longestHeader {
			break
		}
	}
	if match := target().FindSubmatch(header); match != nil {
		return string(match[1])
	}
	return ""
}

// Digest stands for a module's code.
type Digest [sha256.Size]byte

// DigestOf leaves out what NVIDIA's tools drop from the copies that they keep of a
// module: comments, white space, line information and debug data.
func DigestOf(text []byte) Digest {
	hash := sha256.New()
	inSection := false
	for line := range code(text) {
		inSection = inSection || startsWith(line, ".section")
		// No statement is left out, even where it shares a line with such data.
		isData := inSection || startsWith(line, ".loc", ".file", ".loc_intermediate")
		inSection = inSection && bytes.IndexByte(line, '}') < 0
		if !isData || bytes.IndexByte(line, ';') >= 0 {
			hash.Write(slices.DeleteFunc(line, isSpace))
		}
	}
	return Digest(hash.Sum(nil))
}

func isSpace(c byte) bool { return c <= ' ' }

// startsWith reports whether a line's first word is one of some directives.
func startsWith(line []byte, directives ...string) bool {
	for _, directive := range directives {
		if n := len(directive); len(line) > n && string(line[:n]) == directive && isSpace(line[n]) {
			return true
		}
	}
	return false
}
