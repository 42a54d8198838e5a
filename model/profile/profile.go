// Package profile is what a profiler's report holds, as data: the launches with their
// counters, and the machine code and source files that they ran.
//
// A report may have thousands of launches, so their counters and the code stay packed
// until they are asked for. Package ncu makes figures of them. A [Report] grows while it
// is read, and all of it is safe for concurrent use.
package profile

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"
	"sync"
)

// Report is what the launches of one file share. The zero Report is empty.
type Report struct {
	// Memory, unless 0, is the bytes that the heap may take. It must not change once the report is in use.
	Memory int64

	mutex    sync.Mutex
	launches map[kernel][]*Launch
	sources  map[string]*io.SectionReader
	code     codeCache
}

type kernel struct {
	binary *Binary
	name   string
}

// Limit returns the most that there may be of something: the usual number, or where memory is
// short, as many as fit in an eighth of it.
func (r *Report) Limit(usual, bytesEach int) int {
	if r.Memory == 0 {
		return usual
	}
	return int(min(int64(usual), r.Memory/8/int64(bytesEach)))
}

// Add makes a launch known to the kernel that it ran. It must not change afterwards.
func (r *Report) Add(l *Launch) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.launches == nil {
		r.launches = map[kernel][]*Launch{}
	}
	if binary := l.Binary(); binary != nil {
		key := kernel{binary, l.Name}
		r.launches[key] = append(r.launches[key], l)
	}
}

// AddSource keeps a source file that was imported into the report.
func (r *Report) AddSource(path string, text *io.SectionReader) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.sources == nil {
		r.sources = map[string]*io.SectionReader{}
	}
	r.sources[path] = text
}

// Source returns an imported file, or nil.
func (r *Report) Source(path string) *io.SectionReader {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.sources[path]
}

// Binary is a cubin in a report.
type Binary struct {
	Report *Report
	Data   *io.SectionReader
	Target string // of its machine code
	// Modules numbers the PTX that it holds among the modules of the input, by the name of its section.
	Modules map[string]int
	// IsDebug says that its PTX was compiled without optimising.
	IsDebug bool
}

// Launches returns those of one of the binary's kernels so far, in order.
func (b *Binary) Launches(name string) []*Launch {
	b.Report.mutex.Lock()
	defer b.Report.mutex.Unlock()
	return slices.Clip(b.Report.launches[kernel{b, name}])
}

// PTX is one module in a binary. The zero PTX is none.
type PTX struct {
	*Binary
	Section string
}

// FirstPTX returns the binary's only module, unless it was linked from several or has none.
func (b *Binary) FirstPTX() PTX {
	if len(b.Modules) == 0 {
		return PTX{Binary: b}
	}
	return PTX{b, slices.Min(slices.Collect(maps.Keys(b.Modules)))}
}

// Chosen returns the launch that stands for a kernel, or nil: the preferred one if it is the
// kernel's, and otherwise the longest.
func (p PTX) Chosen(name string, preferred *Launch) *Launch {
	switch {
	case p.Binary == nil:
		return nil
	case preferred != nil && preferred.Name == name && preferred.Binary() == p.Binary:
		return preferred
	}
	return Longest(p.Launches(name))
}

// Longest returns the first of some launches that took the most time, or nil.
func Longest(launches []*Launch) *Launch {
	if len(launches) == 0 {
		return nil
	}
	return slices.MaxFunc(launches, CompareTime)
}

// CompareTime orders launches by their durations. One that is not known is the shortest.
func CompareTime(a, b *Launch) int { return cmp.Compare(a.Facts[Duration], b.Facts[Duration]) }

// Kind says what was profiled as one piece.
type Kind uint8

// The kinds. All but the first stand for several kernels together.
const (
	Kernel Kind = iota
	Range
	CommandList
	Graph
)

func (k Kind) String() string { return [...]string{"kernel", "range", "command list", "graph"}[k] }

// Launch is one result in a report.
type Launch struct {
	Index       int // in the report, from 0
	Kind        Kind
	Name        string // a kernel's symbol
	GPU         string
	Grid, Block [3]int // zero if not known
	Facts       Facts
	// Functions are those whose code the report has, the kernel first.
	Functions []Function
	// Collected is the counters that were taken for each instruction, and Packed their values: see [Packer].
	Collected Counters
	Packed    *io.SectionReader
}

// Function is where one lay on the GPU.
type Function struct {
	Binary  *Binary
	Name    string // "" if only the binary's symbols tell
	Address uint64
}

// Binary returns the one with the launch's kernel, or nil.
func (l *Launch) Binary() *Binary {
	if l.Kind != Kernel || len(l.Functions) == 0 {
		return nil
	}
	return l.Functions[0].Binary
}

// Ran reports whether the launch has a function of a binary, or for the name "" any of them.
func (l *Launch) Ran(binary *Binary, name string) bool {
	return slices.ContainsFunc(l.Functions, func(f Function) bool { return f.Binary == binary && (name == "" || f.Name == name) })
}

// HasPTX reports whether the report holds PTX for any of the launch's code.
func (l *Launch) HasPTX() bool {
	return slices.ContainsFunc(l.Functions, func(f Function) bool { return len(f.Binary.Modules) > 0 })
}

// Fact is a figure of a whole launch.
type Fact uint8

// The facts.
const (
	Duration          Fact = iota // in nanoseconds
	Registers                     // of one thread
	StaticShared                  // bytes for one block
	DynamicShared                 // bytes for one block
	Occupancy                     // achieved, in percent
	ComputeThroughput             // in percent of the peak
	MemoryThroughput              // in percent of the peak
	facts
)

// Facts holds each fact, or NaN where it was not collected.
type Facts [facts]float64

// NoFacts returns facts that are all unknown.
func NoFacts() (f Facts) {
	for i := range f {
		f[i] = math.NaN()
	}
	return f
}

// Fact returns one, if it was collected.
func (l *Launch) Fact(f Fact) (value float64, known bool) { return l.Facts[f], !math.IsNaN(l.Facts[f]) }
