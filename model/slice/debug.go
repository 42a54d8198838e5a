package slice

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
)

// stringSection holds the names of inlined functions, which .loc refers to by label.
const stringSection = ".debug_str"

// isDebugDirective reports whether a directive says only where code came from.
func isDebugDirective(name string) bool {
	return name == ".loc" || name == ".file" || name == ".loc_intermediate" || name == ".nv_intermediate_source_section"
}

// isDebug reports whether an item is debug information. Before PTX 2.0 a section's
// data followed it on lines that read as comments.
func isDebug(item *model.Item, text string) bool {
	return item.Kind == model.SectionItem || isDebugDirective(item.Name) ||
		item.Kind == model.CommentItem && strings.Contains(text, "@@DWARF")
}

// debugNeeds is the debug information that a slice keeps.
type debugNeeds struct {
	// all is for a module with DWARF. That is bytes with offsets into each other, which
	// cannot be cut, and in a debug build it decides what stays in registers.
	all     bool
	leftOut map[string]bool // the names that it may have, and the slice has not

	files  map[string]bool // by index
	labels map[string]bool // in the string section
}

func (s *Slice) findDebugNeeds(ctx context.Context) (debugNeeds, error) {
	isDWARF := func(item *model.Item) bool { return item.Kind == model.SectionItem && item.Name != stringSection }
	if s.code == nil || slices.ContainsFunc(s.module.Items, isDWARF) {
		return debugNeeds{all: true, leftOut: s.namesLeftOut()}, nil
	}
	needs := debugNeeds{files: map[string]bool{}, labels: map[string]bool{}}
	located := slices.DeleteFunc(slices.Clone(s.Functions), func(f *model.Function) bool { return !f.HasLineInfo })
	for _, f := range located {
		if err := s.module.Visit(f, needs.note); err != nil {
			return needs, err
		}
	}
	return needs, ctx.Err()
}

func (n debugNeeds) note(f *analysis.Function) {
	// The operands of .loc are a position, and for inlined code a label and a second position.
	const file, label, callersFile = 0, 3, 4
	for i := range f.Body.Statements {
		statement := &f.Body.Statements[i]
		if statement.Kind != model.Directive || statement.Name != ".loc" {
			continue
		}
		for at, operand := range statement.Operands {
			switch at {
			case file, callersFile:
				n.files[strconv.FormatInt(operand.Value, 10)] = true
			case label:
				n.labels[strings.Clone(operand.Name)] = true
			}
		}
	}
}

func (s *Slice) namesLeftOut() map[string]bool {
	leftOut := map[string]bool{}
	for _, item := range s.module.Items {
		for _, name := range namesIn(item) {
			everywhere, seen := leftOut[name]
			leftOut[name] = !s.has(item) && (everywhere || !seen)
		}
	}
	return leftOut
}

// namesIn returns those that an item declares and that have an address.
func namesIn(item *model.Item) (names []string) {
	for _, v := range item.Variables {
		names = append(names, v.Name)
	}
	f := item.Function
	if f == nil {
		return names
	}
	for _, v := range slices.Concat(f.Returns, f.Params, f.Variables) {
		names = append(names, v.Name)
	}
	for _, label := range f.Labels {
		names = append(names, label.Name)
	}
	return append(names, f.Name)
}

// keeps reports whether some of a debug item stays.
func (n debugNeeds) keeps(item *model.Item) bool {
	switch {
	case n.all:
		return true
	case item.Name == ".file":
		return len(item.Args) > 0 && n.files[item.Args[0]]
	case item.Kind == model.SectionItem:
		return len(n.labels) > 0
	}
	return item.Kind == model.DirectiveItem
}

// sectionEdits fits a section to the slice.
func (n debugNeeds) sectionEdits(section *model.Body) []edit {
	if n.all {
		return n.buryLeftOut(section)
	}
	return n.dropStrings(section)
}

// buryLeftOut gives what is left out the address 1, as a linker does. Two zeros would
// end a list of locations, and ptxas would misread all that follows it.
func (n debugNeeds) buryLeftOut(section *model.Body) (edits []edit) {
	isLeftOut := func(o model.Operand) bool { return n.leftOut[o.Name] }
	for i := range section.Statements {
		for _, operand := range section.Statements[i].Operands {
			if isLeftOut(operand) || slices.ContainsFunc(operand.Parts, isLeftOut) {
				edits = append(edits, edit{operand.Span, "1"})
			}
		}
	}
	return edits
}

// dropStrings takes out of the string section what no .loc of the slice names.
func (n debugNeeds) dropStrings(section *model.Body) (edits []edit) {
	// A .loc may count from the start of the section.
	if n.labels[stringSection] {
		return nil
	}
	needed := true
	for i := range section.Statements {
		s := &section.Statements[i]
		if s.Kind == model.LabelDef {
			needed = n.labels[s.Name]
		}
		if !needed && s.Kind != model.Close {
			edits = append(edits, removal(section.Text, s.Span))
		}
	}
	return edits
}

// dropDebugDirectives takes them out of a function's body.
func dropDebugDirectives(body *model.Body) (edits []edit) {
	for i := range body.Statements {
		if s := &body.Statements[i]; s.Kind == model.Directive && isDebugDirective(s.Name) {
			edits = append(edits, removal(body.Text, s.Span))
		}
	}
	return edits
}
