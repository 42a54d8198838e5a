package workspace

import (
	"slices"
	"sync"

	"ptxview/model"
	"ptxview/model/source"
)

// Sources lets a frame have the source files that tasks have read, with no I/O.
// It is safe for concurrent use.
type Sources struct {
	Finder source.Finder
	files  sync.Map // sourceKey to SourceFile
	names  sync.Map // *model.Module to *source.Names
}

// sourceKey has the size that the module records, since the file must match it.
type sourceKey struct {
	input, path string
	size        int64
}

func keyOf(m *model.Module, path string) sourceKey {
	key := sourceKey{input: m.Input, path: path}
	if i := slices.IndexFunc(m.Files, func(file model.SourceFile) bool { return file.Path == path }); i >= 0 {
		key.size = m.Files[i].Size
	}
	return key
}

// SourceFile is a file, or why there is none. It is zero until the file has been looked for.
type SourceFile struct {
	*source.File
	Err error
}

// Anew returns sources that read their files again, and look under more folders.
func (s *Sources) Anew(dirs ...string) *Sources {
	return &Sources{Finder: source.Finder{Dirs: slices.Concat(s.Finder.Dirs, dirs)}}
}

// Read reads the files that a body's locations name, and returns its counts by line.
func (s *Sources) Read(m *model.Module, locations *source.Map) map[source.Line]source.Count {
	if _, read := s.names.Load(m); !read && !m.Partial {
		names, _ := source.ReadNames(m) // The lines show without them.
		s.names.Store(m, names)
	}
	counts := locations.Counts()
	for line := range counts {
		if s.File(m, line.File) == (SourceFile{}) {
			file, err := s.Finder.Open(m, line.File)
			s.files.Store(keyOf(m, line.File), SourceFile{file, err})
		}
	}
	return counts
}

// File returns the file that a module names by path.
func (s *Sources) File(m *model.Module, path string) SourceFile {
	stored, _ := s.files.Load(keyOf(m, path))
	file, _ := stored.(SourceFile)
	return file
}

// InlinedFunction returns the mangled name of the one that a location is in, or "".
func (s *Sources) InlinedFunction(m *model.Module, at *source.Location) string {
	stored, _ := s.names.Load(m)
	names, _ := stored.(*source.Names)
	return names.Of(at)
}

// Text returns a line without its indentation, or "".
func (s *Sources) Text(m *model.Module, line source.Line) string {
	return s.File(m, line.File).Quote(line.Number)
}

// MissingLines says why a sheet has no source lines, or returns "".
func (s Sheet) MissingLines() string {
	switch f := s.Function(); {
	case f == nil:
		return "Move into a function to see its source."
	case !f.HasLineInfo:
		return "This function has no line information: " + source.Hint(s.Module) + "."
	}
	return ""
}
