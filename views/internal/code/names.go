// Package code draws PTX and what stands around it: statements, names, loops and
// source lines. It keeps no state, so tasks may use it too.
package code

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ptxview/model"
	"ptxview/model/family"
	"ptxview/model/figure"
	"ptxview/model/flow"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// Names writes names the way that the user has chosen.
type Names struct {
	Raw bool // as the file has them
}

// Function returns a function's name, with its arguments.
func (n Names) Function(f *model.Function) string {
	if n.Raw {
		return f.Name
	}
	return f.Names().Short
}

// Variable returns the name of a variable or a parameter in a list about function f, which may be nil.
func (n Names) Variable(name string, f *model.Function) string {
	if n.Raw {
		return name
	}
	return strings.TrimPrefix(Readable(name, f, false), "…_")
}

// Call returns "%r2 = twice(%r1)".
func (n Names) Call(call flow.Call) string {
	if !n.Raw {
		call.Name = Readable(call.Name, nil, false)
	}
	return call.String()
}

// Bare returns a function's name without its namespaces and arguments.
func Bare(f *model.Function) string {
	plain := f.Names().Plain
	return plain[strings.LastIndexByte(plain, ':')+1:]
}

// Readable shortens a mangled name, or a parameter that is named after function f.
func Readable(name string, f *model.Function, inFull bool) string {
	const long = 12
	if f != nil && name == f.Name && inFull {
		return f.Names().Short
	}
	if before, _, found := strings.Cut(name, "_param_"); found && len(before) > long && (f == nil || before == f.Name) {
		return "…" + name[len(before):]
	}
	return model.SourceName(name)
}

// Brief cuts a name down for a message.
func Brief(name string, width int) string { return style.Clip(style.Printable(name), width) }

// Distinctions shortens the names in a list, and keeps what tells them apart.
type Distinctions struct {
	names  Names
	sorted []string
}

// Distinguish looks at a list of functions.
func (n Names) Distinguish(count int, function func(int) *model.Function) Distinctions {
	names := make([]string, count)
	for i := range names {
		names[i] = n.Function(function(i))
	}
	return n.Among(names)
}

// Among looks at a list of any names, and keeps it.
func (n Names) Among(names []string) Distinctions {
	slices.Sort(names)
	return Distinctions{n, names}
}

// Of fits a function's name into a width.
func (d Distinctions) Of(f *model.Function, width int) string {
	return d.Fit(d.names.Function(f), width)
}

// Fit fits one of the list's names into a width.
func (d Distinctions) Fit(name string, width int) string {
	return style.Shorten(style.Printable(name), d.sorted, width)
}

// Repeats reports whether the list has a name more than once.
func (d Distinctions) Repeats(name string) bool {
	i, _ := slices.BinarySearch(d.sorted, name)
	return i+1 < len(d.sorted) && d.sorted[i+1] == name
}

// Longest returns the bytes in the longest name.
func (d Distinctions) Longest() (length int) {
	for _, name := range d.sorted {
		length = max(length, len(name))
	}
	return length
}

// Instances names each of a family's functions by the template arguments in which they differ.
func (n Names) Instances(functions []*model.Function) []string {
	names, columns := make([]string, len(functions)), family.Differences(functions)
	for i, f := range functions {
		var values []string
		for _, c := range columns {
			values = append(values, c.Values[i])
		}
		names[i] = strings.Join(values, ", ")
		if n.Raw || len(values) == 0 {
			names[i] = n.Function(f)
		}
	}
	return names
}

func commonPrefix(a, b string) string {
	if strings.HasPrefix(b, a) {
		return a
	}
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// InputName returns the file that a module came from, without its folder.
func InputName(m *model.Module) string {
	switch {
	case m.Input == "-":
		return "standard input"
	case m.Member != "":
		return filepath.Base(m.Input) + "(" + m.Member + ")"
	}
	return filepath.Base(m.Input)
}

// CacheTag tells the entries of a Triton cache apart.
func CacheTag(m *model.Module) string {
	return m.Cache.Hash[:min(len(m.Cache.Hash), 6)] + " " + m.Modified.Format(time.TimeOnly)
}

// ModuleTag tells functions of the same name apart, when there are several modules.
func ModuleTag(modules []*model.Module, slot int) paint.Line {
	m, first, last := modules[slot], modules[0], modules[len(modules)-1]
	switch {
	case len(modules) == 1:
		return nil
	case m.Cache != nil:
		return paint.Dim(CacheTag(m))
	case m.Member != "":
		return paint.Dim(m.Target() + " " + m.Member)
	case first.Input == last.Input:
		return paint.Dim(m.Target())
	case InputName(first) == InputName(last):
		return paint.Dim(filepath.Base(filepath.Dir(m.Input)))
	}
	// What the first and the last name share, the others are likely to share too.
	name := InputName(m)
	shared := commonPrefix(name, commonPrefix(InputName(first), InputName(last)))
	return paint.Dim(strings.TrimSuffix(name[strings.LastIndexAny(shared, "-_")+1:], ".ptx"))
}

// ColumnName returns what a column of the kernel table is called away from it.
func ColumnName(c *figure.Column) string { return strings.TrimSpace(c.Group + " " + c.Heading) }
