package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
)

// position is a place as .loc writes it.
type position struct{ file, line, column int64 }

// locReader reads the .loc directives of one function, in order.
type locReader struct {
	module *model.Module
	body   *model.Body
	// latest holds the last location given to each position. An inlined_at names
	// only its direct caller, whose own .loc came earlier and holds the rest.
	latest map[position]*Location
	paths  map[int64]string
	named  map[string]string // the path for each file name in a comment

	callees   map[stringRef]*callee
	libraries map[string]bool // by path
}

func newLocReader(m *model.Module, body *model.Body) *locReader {
	return &locReader{
		module: m, body: body, latest: map[position]*Location{}, paths: map[int64]string{}, named: map[string]string{},
		callees: map[stringRef]*callee{}, libraries: map[string]bool{},
	}
}

func (r *locReader) read(s *model.Statement) *Location {
	at, ok := positionOf(s.Operands)
	if !ok {
		return nil
	}
	location := r.locate(at)
	if call, ok := positionOf(s.Operands[min(4, len(s.Operands)):]); ok {
		caller := r.latest[call]
		if caller == nil {
			caller = r.locate(call)
		}
		location.inlineAt(caller)
		location.callee = r.calleeNamed(&s.Operands[3])
		location.callee.noteLine(location.Number)
	} else {
		r.readComment(s, location)
	}
	if earlier := r.latest[at]; earlier != nil && *earlier == *location {
		return earlier
	}
	r.latest[at] = location
	return location
}

func (r *locReader) isLibrary(path string) bool {
	is, known := r.libraries[path]
	if !known {
		is = isLibrary(path)
		r.libraries[path] = is
	}
	return is
}

func (r *locReader) calleeNamed(name *model.Operand) *callee {
	ref := stringRef{name.Name, name.Value}
	if r.callees[ref] == nil {
		ref.label = strings.Clone(ref.label)
		r.callees[ref] = &callee{name: ref}
	}
	return r.callees[ref]
}

func positionOf(operands []model.Operand) (position, bool) {
	if len(operands) < 3 || slices.ContainsFunc(operands[:3], func(o model.Operand) bool {
		return o.Kind != model.Immediate || o.Value < 0
	}) {
		return position{}, false
	}
	return position{operands[0].Value, operands[1].Value, operands[2].Value}, true
}

func (r *locReader) locate(at position) *Location {
	path, ok := r.paths[at.file]
	// Compilers number their files from 1, in order, which spares the search.
	if files := r.module.Files; 0 < at.file && at.file <= int64(len(files)) && int64(files[at.file-1].Index) == at.file {
		path, ok = files[at.file-1].Path, true
	}
	if !ok {
		if path, ok = r.module.File(int(at.file)); !ok {
			path = fmt.Sprintf("<file %d>", at.file)
		}
		r.paths[at.file] = path
	}
	return &Location{Line: Line{path, int(at.line)}, Column: int(at.column), inLibrary: r.isLibrary(path)}
}

// readComment takes the chain from the comment after a .loc, the only place
// where LLVM, and so Triton, writes it:
//
//	.loc 2 170 27  // standard.py:170:27 @[ standard.py:191:40 @[ softmax.py:13:25 ] ]
func (r *locReader) readComment(s *model.Statement, location *Location) {
	comment := strings.TrimLeft(r.body.Text[s.Span.End:], " \t;")
	if !strings.HasPrefix(comment, "//") {
		return
	}
	comment, _, _ = strings.Cut(comment, "\n")
	var chain *Location
	for _, text := range slices.Backward(strings.Split(strings.TrimRight(comment, " ]\r"), " @[ ")[1:]) {
		name, last, ok := cutNumber(text)
		if !ok {
			return
		}
		call := &Location{Line: Line{Number: last}}
		// A column of 0 is left out.
		if before, line, ok := cutNumber(name); ok {
			name, call.Number, call.Column = before, line, last
		}
		call.File = r.pathOf(name)
		call.inLibrary = r.isLibrary(call.File)
		if chain != nil {
			call.inlineAt(chain)
		}
		chain = call
	}
	if chain != nil {
		location.inlineAt(chain)
	}
}

// cutNumber splits "text:12".
func cutNumber(text string) (before string, number int, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	number, err := strconv.Atoi(text[colon+1:])
	if colon < 0 || err != nil || number < 0 {
		return "", 0, false
	}
	return text[:colon], number, true
}

// maxFilesSearched is far above what a compiler writes, and keeps the search linear.
const maxFilesSearched = 2048

// pathOf completes a comment's file name from the module's .file directives.
func (r *locReader) pathOf(name string) string {
	path, ok := r.named[name]
	if !ok {
		path = strings.Clone(name)
		files := r.module.Files[:min(len(r.module.Files), maxFilesSearched)]
		if i := slices.IndexFunc(files, func(f model.SourceFile) bool { return HasPathSuffix(f.Path, name) }); i >= 0 {
			path = files[i].Path
		}
		r.named[strings.Clone(name)] = path
	}
	return path
}
