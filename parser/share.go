package parser

import (
	"slices"

	"ptxview/model"
)

// share lets a new outline use the strings of the first that had its name. A
// library holds each kernel once for each target, and names, which compilers
// repeat in every parameter, are half of an outline.
func (s *Spool) share(f *model.Function) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	first := s.outlines[f.Name]
	if first == nil {
		if s.outlines == nil {
			s.outlines = map[string]*model.Function{}
		}
		s.outlines[f.Name] = f
		return
	}
	f.Name = first.Name
	variableName := func(v *model.Variable) *string { return &v.Name }
	shareNames(f.Params, first.Params, variableName)
	shareNames(f.Variables, first.Variables, variableName)
	shareNames(f.Labels, first.Labels, func(l *model.Label) *string { return &l.Name })
	if slices.Equal(f.Mnemonics, first.Mnemonics) {
		f.Mnemonics = first.Mnemonics
	}
}

func shareNames[T any](list, earlier []T, nameOf func(*T) *string) {
	for i := range min(len(list), len(earlier)) {
		if name, same := nameOf(&list[i]), *nameOf(&earlier[i]); *name == same {
			*name = same
		}
	}
}
