// Package model describes PTX: modules, their functions and variables, and the
// statements inside them.
//
// A [Module] is an outline, small enough to keep for the largest library. The
// statements of a function are a [Body], parsed on demand. Nothing in this
// package changes once the parser has handed it over, so values may be shared
// between goroutines. Lines and columns count from 1, and columns count bytes.
package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ptxview/model/profile"
)

// Origin says where a module's text came from.
type Origin struct {
	Input    string      // the file as the user named it, or "-"
	Member   string      // the archive member that holds the module, if any
	Embedded bool        // inside a binary, or compiled: lines count in the module's own text
	Unpacked bool        // the text is not that of the file Input, but was taken out of it or made from it
	Compiled bool        // Input is source code, and the text is what nvcc made of it
	Modified time.Time   // zero for a pipe
	Cache    *CacheEntry // set for a kernel in a Triton cache
	Folder   string      // the folder that the user named, if Input was found in one
	Build    *Build      // set where a binary or its dump records it
	Profile  profile.PTX // set for a module in a profiler's report
	Marked   bool        // the input starts with a byte-order mark, which its text leaves out
}

// Place names the input, with the archive member in parentheses.
func (o Origin) Place() string {
	if o.Member == "" {
		return o.Input
	}
	return o.Input + "(" + o.Member + ")"
}

// Build is what a fat binary records of how a module is assembled.
type Build struct {
	Options []string // for ptxas
}

// Relocatable reports whether the module was built to be linked with others. A nil Build is not.
func (b *Build) Relocatable() bool {
	return b != nil && (slices.Contains(b.Options, "--compile-only") || slices.Contains(b.Options, "-c"))
}

// CacheEntry is what Triton's cache records beside a kernel.
type CacheEntry struct {
	Hash        string // the name of the kernel's folder
	Warps       int
	Stages      int
	SharedBytes int64 // dynamic shared memory to launch with
	// Settings holds whatever else shapes the machine code or the launch, as "maxnreg=128, num_ctas=2".
	Settings string
	Options  string // for ptxas
}

// Module is the outline of one PTX module.
type Module struct {
	Origin
	Index int // among the modules of its input, from 0

	Version     string   // "9.2"; empty in a fragment with no header
	Targets     []string // the words of the first .target, such as "sm_90a" and "debug"
	AddressSize int      // 0 when the module does not say

	Items     []*Item // everything at the top level, in file order
	Functions []*Function
	Variables []*Variable
	Files     []SourceFile

	// Diagnostics are the syntax errors of the whole module, bodies included.
	Diagnostics []Diagnostic

	// CRLineEnds says that the input's lines ended in CR alone. They end in LF in the text.
	CRLineEnds bool

	// Partial marks a snapshot of a module that is still arriving.
	Partial bool

	// Loader reads the module's text again. It is nil when the text was not kept.
	Loader Loader
}

// SourceFile is one .file directive.
type SourceFile struct {
	Index int
	Path  string
	Size  int64 // in bytes, or 0 if the compiler did not record it
	Line  int   // 0 for a file that only a report's line table names
}

// IsDebug reports whether the module was compiled without optimising, as by nvcc -G.
func (m *Module) IsDebug() bool { return slices.Contains(m.Targets, "debug") }

// Bare returns a module with only this one's place and targets, to keep for messages
// without keeping its outline and text.
func (m *Module) Bare() *Module { return &Module{Origin: m.Origin, Index: m.Index, Targets: m.Targets} }

// Name returns how messages call the module. Inside a binary lines count in each
// module, so it has a number there: "lib.a(x.o)#2".
func (m *Module) Name() string {
	if m.Embedded {
		return m.Place() + "#" + strconv.Itoa(m.Index)
	}
	return m.Place()
}

// Target returns the architecture that the module declares, such as "sm_90a",
// or "" when it declares none.
func (m *Module) Target() string {
	for _, target := range m.Targets {
		if strings.HasPrefix(target, "sm_") || strings.HasPrefix(target, "compute_") {
			return target
		}
	}
	return ""
}

// MatchesArch reports whether target is arch or one of its variants: "sm_90"
// takes in "sm_90a". An empty arch matches every target.
func MatchesArch(target, arch string) bool {
	return arch == "" || target == arch || target == arch+"a" || target == arch+"f"
}

// Banner returns the comment that opens a module, where compilers name themselves.
// It is "" if there is none or it cannot be read, and for a nil module.
func (m *Module) Banner() string {
	if m == nil || m.Loader == nil {
		return ""
	}
	for _, item := range m.Items {
		if item.Kind.IsPTX() {
			break
		}
		if item.Kind == CommentItem {
			text, _ := m.Loader.Text(item.Extent)
			return text
		}
	}
	return ""
}

// File returns the path that .file gave to index.
func (m *Module) File(index int) (path string, ok bool) {
	for _, file := range m.Files {
		if file.Index == index {
			return file.Path, true
		}
	}
	return "", false
}

// ItemAt returns the first item that ends at or after line, or nil.
func (m *Module) ItemAt(line int) *Item {
	i, _ := slices.BinarySearchFunc(m.Items, line, func(item *Item, line int) int { return item.EndLine - line })
	if i == len(m.Items) {
		return nil
	}
	return m.Items[i]
}

// ItemOf returns the item of one of the module's functions.
func (m *Module) ItemOf(f *Function) *Item {
	i, _ := slices.BinarySearchFunc(m.Items, f.Extent.Offset, func(item *Item, offset int64) int {
		return cmp.Compare(item.Offset, offset)
	})
	return m.Items[i]
}

// Damage returns the syntax errors that can change an answer about some functions:
// those in them, and those between any.
func (m *Module) Damage(functions []*Function) (damage []Diagnostic) {
	if len(m.Diagnostics) == 0 {
		return nil
	}
	asked := map[*Function]bool{nil: true}
	for _, f := range functions {
		asked[f] = true
	}
	for _, d := range m.Diagnostics {
		if item := m.ItemAround(d); item == nil || asked[item.Function] {
			damage = append(damage, d)
		}
	}
	return damage
}

// ItemAround returns the last item that starts at or before a diagnostic, or nil.
func (m *Module) ItemAround(d Diagnostic) *Item {
	after, _ := slices.BinarySearchFunc(m.Items, d, func(item *Item, d Diagnostic) int {
		return cmp.Or(item.Line-d.Line, item.Column-d.Column, -1)
	})
	if after == 0 {
		return nil
	}
	return m.Items[after-1]
}

// Extent returns the text that an assembler would take as this module: from its
// first directive to its last, without a dump's framing or padding around it.
func (m *Module) Extent() Extent {
	first := slices.IndexFunc(m.Items, func(item *Item) bool { return item.Kind.IsPTX() })
	if first < 0 {
		return Extent{}
	}
	last := len(m.Items) - 1
	for !m.Items[last].Kind.IsPTX() {
		last--
	}
	return m.Items[first].Through(m.Items[last].Extent)
}
