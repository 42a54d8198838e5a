package source

import (
	"bytes"
	"strings"

	"ptxview/model"
)

const stringSection = ".debug_str"

// stringRef is how a .loc names a function: by a place in the string section.
type stringRef struct {
	label  string
	offset int64
}

// Names holds those of the functions that were inlined in a module.
type Names struct {
	data   []byte
	labels map[string]int // offsets in data
}

// ReadNames reads a module's .debug_str sections.
func ReadNames(m *model.Module) (*Names, error) {
	names := &Names{labels: map[string]int{stringSection: 0}}
	for _, item := range m.Items {
		if item.Kind != model.SectionItem || item.Name != stringSection {
			continue
		}
		section, err := m.Body(item.Extent)
		if err != nil {
			return nil, err
		}
		for i := range section.Statements {
			names.add(&section.Statements[i])
		}
	}
	return names, nil
}

func (n *Names) add(s *model.Statement) {
	if s.Kind == model.LabelDef {
		n.labels[strings.Clone(s.Name)] = len(n.data)
	}
	if s.Kind == model.Directive && s.Name == ".b8" {
		for _, operand := range s.Operands {
			n.data = append(n.data, byte(operand.Value))
		}
	}
}

// Of returns the name of the inlined function that a location is in, as the compiler
// mangled it. It returns "" for code that was not inlined, or if the module does not say.
func (n *Names) Of(at *Location) string {
	if n == nil || at == nil || at.callee == nil {
		return ""
	}
	start, ok := n.labels[at.callee.name.label]
	offset := at.callee.name.offset
	if !ok || offset < 0 || offset >= int64(len(n.data)-start) {
		return ""
	}
	name, _, _ := bytes.Cut(n.data[start+int(offset):], []byte{0})
	return string(name)
}
