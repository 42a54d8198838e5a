package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ptxview/internal/untrusted"
	"ptxview/model"
	"ptxview/model/profile"
)

// A path in PTX can name anything, so what is read and kept is bounded.
const (
	maxFileBytes   = 8 << 20
	maxCachedBytes = 64 << 20
	maxPathParts   = 64
)

// extensions are those of the languages that compile to PTX, and of their headers.
var extensions = strings.Fields(`
	.c .cc .cp .cpp .cxx .c++ .cppm .ixx .cu .h .hh .hpp .hxx .h++ .cuh .inl .inc .ipp .tpp .tcc .txx
	.hip .cl .ispc .slang .hlsl .glsl .f .for .ftn .f77 .f90 .f95 .f03 .f08 .f18 .cuf
	.py .pyx .jl .rs .zig .d .mojo .chpl .nim .swift .go .java .kt .scala .cs .fs .hs .ml .lua .t .fut
	.ll .mlir .ttir .ttgir .ptx`)

// File is the text of a source file.
type File struct {
	Path  string   // where it was found
	Lines []string // without their endings
	// ByName says that nothing but its name ties the file to the module, so that it
	// may be an unrelated one.
	ByName bool
}

// Text returns a line by its number, or "" when the file is nil or has no such line.
func (f *File) Text(number int) string {
	if f == nil || number < 1 || number > len(f.Lines) {
		return ""
	}
	return f.Lines[number-1]
}

// Quote returns a line without its indentation. Compilers place an asm statement at its last
// operand, so a line that goes on with one comes after the statement's start: `asm("trap;" … "r"(x));`.
func (f *File) Quote(number int) string {
	const longestStatement = 100
	text := strings.TrimSpace(f.Text(number))
	if !strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, ":") {
		return text
	}
	for above := number - 1; above > max(number-longestStatement, 0); above-- {
		start := strings.TrimSpace(f.Text(above))
		if strings.HasSuffix(start, ";") {
			break
		}
		if strings.HasPrefix(strings.TrimLeft(start, "_"), "asm") {
			return start + " … " + text
		}
	}
	return text
}

// Finder finds source files and remembers them. It is safe for concurrent use.
// Make a new one to see files that have changed.
type Finder struct {
	Dirs []string // folders that the user named, which are searched first
	// Confined keeps to Dirs, the working folder and the input's folder. It is for
	// output that is logged, and so read by people who could not read the files.
	Confined bool

	mu     sync.Mutex
	found  map[request]outcome
	cached int
}

type request struct {
	input, folder string // the module's
	path          string
	size          int64 // that the file must have, or 0
	report        *profile.Report
}

type outcome struct {
	file *File
	err  error
}

// Open reads the file that a module names by path. A copy in the module's report comes
// first. Then it looks under each of Dirs,
// then at the path itself, then beside the module's input. In a folder it tries
// each suffix of the path, from the longest, since sources move between
// machines. The error wraps [fs.ErrNotExist] when there is no such file.
func (f *Finder) Open(m *model.Module, path string) (*File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := request{input: m.Input, folder: m.Folder, path: path}
	if i := slices.IndexFunc(m.Files, func(file model.SourceFile) bool { return file.Path == path }); i >= 0 {
		key.size = m.Files[i].Size
	}
	if m.Profile.Binary != nil {
		key.report = m.Profile.Report
	}
	result, ok := f.found[key]
	if !ok {
		result.file, result.err = f.readFirst(key)
		if f.found == nil || f.cached > maxCachedBytes {
			f.found, f.cached = map[request]outcome{}, 0
		}
		f.found[key] = result
		f.cached += len(path) + result.file.size()
	}
	return result.file, result.err
}

func (f *File) size() (bytes int) {
	if f != nil {
		for _, line := range f.Lines {
			bytes += len(line) + 16
		}
	}
	return bytes
}

// candidate is one place where a file may be.
type candidate struct {
	path   string
	byName bool
}

func (f *Finder) candidates(r request) (all []candidate) {
	parts := strings.FieldsFunc(r.path, func(c rune) bool { return c == '/' || c == '\\' })
	parts = slices.DeleteFunc(parts[max(0, len(parts)-maxPathParts):], func(part string) bool { return part == "." })
	under := func(dir string, named bool) {
		for i := range parts {
			suffix := filepath.Join(parts[i:]...)
			onlyTheName := i > 0 && i == len(parts)-1
			if filepath.IsLocal(suffix) {
				all = append(all, candidate{filepath.Join(dir, suffix), onlyTheName && !named && r.size == 0})
			}
		}
	}
	for _, dir := range f.Dirs {
		under(dir, true)
	}
	beside := filepath.Dir(r.input)
	if !filepath.IsAbs(r.path) {
		all = append(all, candidate{path: filepath.Join(beside, r.path)})
	}
	all = append(all, candidate{path: r.path})
	under(beside, false)
	under(filepath.Join(beside, "src"), false)
	return all
}

func (f *Finder) policy(r request) untrusted.Policy {
	policy := untrusted.Policy{Kind: "a source file", Extensions: extensions, MaxBytes: maxFileBytes}
	if f.Confined {
		policy.Folders = append([]string{".", filepath.Dir(r.input), cmp.Or(r.folder, ".")}, f.Dirs...)
	}
	return policy
}

// readFirst returns the first candidate that can be read, or else the first
// reason that is more than "not there".
func (f *Finder) readFirst(r request) (*File, error) {
	file, refusal := imported(r.report, r.path)
	if file != nil {
		return file, nil
	}
	policy := f.policy(r)
	for _, c := range f.candidates(r) {
		data, err := policy.Read(c.path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			refusal = cmp.Or(refusal, err)
		case r.size != 0 && r.size != int64(len(data)):
			refusal = cmp.Or(refusal, fmt.Errorf("%s is not the file that was compiled, which had %d bytes", c.path, r.size))
		default:
			return &File{Path: c.path, Lines: linesOf(data), ByName: c.byName}, nil
		}
	}
	return nil, cmp.Or(refusal, fmt.Errorf("%s: %w", r.path, fs.ErrNotExist))
}

func linesOf(data []byte) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
