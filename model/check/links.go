package check

import (
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
)

// Links finds the names that are used and that no input defines. It keeps no module.
// The zero value is ready.
type Links struct {
	exported map[string]bool
	wanted   []Unresolved
}

// Unresolved is a module's first use of a name that it does not define.
type Unresolved struct {
	// Module has only its place: no items and no text.
	Module     *model.Module
	Name       string
	Line       int
	IsFunction bool
	// Sized marks a variable with a known size, to which ptxas gives storage of its own.
	Sized bool
}

// Define notes what a module exports.
func (l *Links) Define(m *model.Module) {
	if l.exported == nil {
		l.exported = map[string]bool{}
	}
	for _, item := range m.Items {
		if item.Name == ".alias" && len(item.Args) > 0 {
			l.exported[item.Args[0]] = true
		}
	}
	for _, f := range m.Functions {
		if f.Defined && f.Linkage != "" {
			l.exported[f.Name] = true
		}
	}
	for _, v := range m.Variables {
		if v.Linkage != "" && v.Linkage != "extern" {
			l.exported[v.Name] = true
		}
	}
}

// Want notes a use that its module, and those that were followed with it, leave open.
func (l *Links) Want(use analysis.Use) {
	// A prototype that is not .extern has an error of its own.
	symbol := use.Module.Table().Lookup(use.Name)
	if symbol != nil && symbol.Function() != nil && symbol.Function().Linkage != "extern" {
		return
	}
	u := Unresolved{Module: use.Module.Bare(), Name: use.Name, Line: use.Line, IsFunction: use.Variable == nil}
	if use.Variable != nil {
		size, known := use.Variable.Size()
		u.Sized = known && size > 0 || len(use.Variable.Dims) == 0
	}
	l.wanted = append(l.wanted, u)
}

// Unresolved returns the wanted names that no module has exported, in the order of their uses.
func (l *Links) Unresolved() []Unresolved {
	return slices.DeleteFunc(slices.Clone(l.wanted), func(u Unresolved) bool { return l.exported[u.Name] })
}

// Diagnostic says what ptxas does about the name when it assembles a whole program.
func (u Unresolved) Diagnostic() model.Diagnostic {
	const advice = "name the file that does, or give --relocatable for a build with `ptxas -c`"
	d := model.Diagnostic{Line: u.Line, Column: 1}
	d.Message = fmt.Sprintf("%s is used here, and no input defines it: %s", quote(model.Demangle(u.Name)), advice)
	if u.Sized {
		d.Severity = model.Warning
	}
	return d
}
