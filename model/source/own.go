package source

import (
	"slices"
	"strings"

	"ptxview/internal/lazy"
)

// Own returns the link of the chain that its reader would call their own: the innermost line that
// is neither in a library's header nor in a small function around inline assembly. In a kernel that
// is all a library's, it passes over only the latter. It returns nil for nil.
func (l *Location) Own() *Location {
	var inLibrary *Location
	for at := range l.Chain() {
		switch {
		case at.Number == 0 || at.callee.wrapsAssembly():
		case !at.inLibrary:
			return at
		case inLibrary == nil:
			inLibrary = at
		}
	}
	if inLibrary != nil {
		return inLibrary
	}
	return l.Outermost()
}

// Depth chooses a link of every chain, as so many calls further in than [Location.Own].
// A negative one is further out.
type Depth int

// The depths that reach either end of any chain.
const (
	Innermost Depth = maxInlining
	Outermost Depth = -maxInlining
)

// At returns the link at a depth, or the nearest that there is. It returns nil for nil.
func (l *Location) At(depth Depth) *Location {
	at := l.Own()
	if at == nil || depth == 0 {
		return at
	}
	wanted := at.depth + int(depth)
	for at = l; at.InlinedAt != nil && at.depth > wanted; {
		at = at.InlinedAt
	}
	return at
}

// Within returns the nearest depth at which the chain has a link.
func (l *Location) Within(depth Depth) Depth {
	if l == nil {
		return 0
	}
	return Depth(l.At(depth).depth - l.Own().depth)
}

// libraryPath matches the headers of CUDA, of the system and of the common template
// libraries, and the helpers of the compilers for Python.
var libraryPath = lazy.Regexp(`(?i)/targets/[^/]+/include/|/bin/\.\./include/|/cuda[^/]*/(v[\d.]+/)?include/|` +
	`/nvidia/[^/]+/include/|/include/(cub|cuda|cute|cutlass|thrust)/|^/usr/include/|/lib/(clang|gcc)/|^/rustc/|` +
	`/triton/language/|/_inductor/runtime/|/numba(_cuda)?/|/cupy/_core/include/|__nv_nvrtc_builtin_header`)

func isLibrary(path string) bool {
	return libraryPath().MatchString(strings.ReplaceAll(path, `\`, "/"))
}

// callee is what one function's body tells of a function that was inlined in it.
type callee struct {
	name        stringRef
	lines       []int // those that it has code from, until they are too many for a wrapper
	hasAssembly bool
}

// wrapperLines allows for an asm statement and the conversions of its operands.
const wrapperLines = 4

func (c *callee) noteLine(number int) {
	if number > 0 && len(c.lines) <= wrapperLines && !slices.Contains(c.lines, number) {
		c.lines = append(c.lines, number)
	}
}

// wrapsAssembly tells a function whose call says more than its lines, which read like `"r"(phase));`.
func (c *callee) wrapsAssembly() bool {
	return c != nil && c.hasAssembly && len(c.lines) <= wrapperLines
}
