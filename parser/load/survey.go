package load

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/parser/input"
)

// survey finds the GPU code for which no PTX was read.
//
// Machine code is covered by PTX of the same name in the same file. A cubin that
// stands alone is covered by PTX beside it, as in Triton's cache. Code whose names
// cannot be told is covered by PTX in its own fat binary.
type survey struct {
	selection Selection
	code      []input.MachineCode
	inFile    map[definition]bool
	inFolder  map[definition]bool
	groups    map[group]bool // those that hold PTX
}

type definition struct{ place, name string }

type group struct {
	file   string
	number int
}

func newSurvey(s Selection) *survey {
	return &survey{selection: s, inFile: map[definition]bool{}, inFolder: map[definition]bool{}, groups: map[group]bool{}}
}

func (s *survey) noteCode(code input.MachineCode) {
	if s.selection.hasGPU(code.Target) {
		s.code = append(s.code, code)
	}
}

func (s *survey) notePTX(m *model.Module, text *input.Text) {
	folder := filepath.Dir(text.File)
	s.groups[group{text.File, text.Group}] = true
	for _, f := range m.Functions {
		if f.Defined {
			s.inFile[definition{text.File, f.Name}] = true
			s.inFolder[definition{folder, f.Name}] = true
		}
	}
}

// uncovered returns the selected functions of some code that have no PTX.
func (s *survey) uncovered(code input.MachineCode) (names []string) {
	folder := filepath.Dir(code.File)
	for _, name := range code.Functions {
		covered := s.inFile[definition{code.File, name}] || code.Alone && s.inFolder[definition{folder, name}]
		if !covered && s.selection.Has(&model.Function{Name: name}) {
			names = append(names, name)
		}
	}
	return names
}

// hidden is what one file or member holds without PTX.
type hidden struct {
	origin    model.Origin
	functions []string
	nameless  []string
	digests   []uint64
}

// gaps returns one for each file or member that has such code.
func (s *survey) gaps() (gaps []error) {
	var places []*hidden
	for _, code := range s.code {
		functions := s.uncovered(code)
		nameless := code.Nameless != "" && (code.Group == 0 || !s.groups[group{code.File, code.Group}])
		if len(functions) == 0 && !nameless {
			continue
		}
		if len(places) == 0 || places[len(places)-1].origin.Place() != code.Place() {
			places = append(places, &hidden{origin: code.Origin})
		}
		h := places[len(places)-1]
		h.functions = append(h.functions, functions...)
		h.digests = append(h.digests, code.Digest)
		if nameless {
			h.nameless = append(h.nameless, code.Nameless)
		}
	}
	for _, h := range places {
		slices.Sort(h.digests)
		gaps = append(gaps, &model.Gap{Origin: h.origin, Reason: h.describe(), Content: fmt.Sprint(h.digests)})
	}
	return gaps
}

func (h *hidden) describe() string {
	parts := distinct(h.nameless)
	if functions := distinct(h.functions); len(functions) > 0 {
		parts = append(parts, "machine code for "+listed(functions))
	}
	return "there is no PTX for its " + strings.Join(parts, " and ")
}

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// listed names the first few of some functions.
func listed(functions []string) string {
	const most = 3
	var names []string
	for _, name := range functions {
		names = append(names, "`"+(&model.Function{Name: name}).Names().Plain+"`")
	}
	names = distinct(names)
	text := strings.Join(names[:min(len(names), most)], ", ")
	if len(functions) == len(names) && len(names) <= most {
		return text
	}
	return fmt.Sprintf("%d functions, such as %s", len(functions), text)
}
