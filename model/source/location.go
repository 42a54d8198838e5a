// Package source ties PTX to the CUDA, C or Python that it was compiled from.
//
// A [Map] gives each statement of a function its [Location], and a [Finder]
// reads the files that locations name.
package source

import (
	"iter"
	"strconv"
	"strings"

	"ptxview/model"
)

// Line is one line of a source file.
type Line struct {
	File string // the path as the module gives it
	// Number is 0 for code that the compiler ties to no line of the file.
	Number int
}

// String returns the file's base name and the number, as in "gemm.cu:41".
func (l Line) String() string {
	name := l.File[strings.LastIndexAny(l.File, `/\`)+1:]
	if l.Number == 0 {
		return name
	}
	return name + ":" + strconv.Itoa(l.Number)
}

// Location is where an instruction came from.
type Location struct {
	Line
	Column    int       // 0 when not known
	InlinedAt *Location // the call that this code replaced, or nil
	depth     int       // how many calls it was inlined through
	callee    *callee   // the inlined function that it is in, if .loc names one
	inLibrary bool
}

// Chain yields the location and then each call that it was inlined at, from the
// innermost. It yields nothing for a nil location.
func (l *Location) Chain() iter.Seq[*Location] {
	return func(yield func(*Location) bool) {
		for link := l; link != nil && yield(link); link = link.InlinedAt {
		}
	}
}

// Outermost returns the end of the chain: the line in the function's own source.
func (l *Location) Outermost() *Location {
	for l != nil && l.InlinedAt != nil {
		l = l.InlinedAt
	}
	return l
}

// Brief returns the [Location.Own] line, and the function's line that this was inlined at, as in
// "tile.cuh:7 in gemm.cu:41".
func (l *Location) Brief() string {
	own := l.Own()
	if own.InlinedAt == nil {
		return own.String()
	}
	return own.String() + " in " + own.Outermost().String()
}

// maxInlining bounds a chain, so that walking each instruction's stays linear.
// Template libraries reach a few dozen.
const maxInlining = 200

func (l *Location) inlineAt(call *Location) {
	if call.depth == maxInlining {
		call = call.InlinedAt
	}
	l.InlinedAt, l.depth = call, call.depth+1
}

// HasPathSuffix reports whether path is suffix, or ends in it after a separator:
// "src/gemm.cu" ends in "gemm.cu", but not in "mm.cu".
func HasPathSuffix(path, suffix string) bool {
	rest, ok := strings.CutSuffix(path, suffix)
	return ok && (rest == "" || strings.HasSuffix(rest, "/") || strings.HasSuffix(rest, `\`))
}

// Hint says how to get line information from the compiler that wrote m, or from
// each of them when m is nil or does not name its compiler.
func Hint(m *model.Module) string {
	const (
		nvidia = "-lineinfo (nvcc, NVRTC) or lineinfo=True (Numba)"
		llvm   = "-gline-tables-only (clang), or without TRITON_DISABLE_LINE_INFO (Triton)"
	)
	flags := nvidia + ", or " + llvm
	switch banner := m.Banner(); {
	case strings.Contains(banner, "NVVM"):
		flags = nvidia
	case strings.Contains(banner, "LLVM"):
		flags = llvm
	}
	return "compile with " + flags
}
