package screen

import (
	"path/filepath"
	"strings"

	"ptxview/model"
	"ptxview/views/internal/paint"
)

func (e *Explorer) functionName(f *model.Function) string {
	if e.raw {
		return f.Name
	}
	return f.Names().Short
}

func lastPart(plain string) string { return plain[strings.LastIndexByte(plain, ':')+1:] }

// readableName shortens a mangled name, or a parameter that is named after function f.
func readableName(name string, f *model.Function, inFull bool) string {
	const long = 12
	if f != nil && name == f.Name && inFull {
		return f.Names().Short
	}
	if before, _, found := strings.Cut(name, "_param_"); found && len(before) > long && (f == nil || before == f.Name) {
		return "…" + name[len(before):]
	}
	demangled := model.Demangle(name)
	if demangled == name {
		return name
	}
	// A function's static variable is known by its own name.
	if local := strings.LastIndex(demangled, ")::"); local >= 0 && strings.HasPrefix(name, "_ZZ") && !strings.HasSuffix(demangled, ")") {
		return demangled[local+len(")::"):]
	}
	return (&model.Function{Name: name}).Names().Plain
}

// distinctions knows what sets each instance of a template apart from the others in a list.
type distinctions struct {
	*Explorer
	shared map[string]string // the start of all the names, by plain name
}

func (e *Explorer) distinguish(count int, function func(int) *model.Function) distinctions {
	d := distinctions{e, map[string]string{}}
	for i := range count {
		plain, name := function(i).Names().Plain, e.functionName(function(i))
		if shared, seen := d.shared[plain]; seen {
			name = commonPrefix(shared, name)
		}
		d.shared[plain] = name
	}
	return d
}

// own returns a function's name from the first argument that not all instances share.
func (d distinctions) own(f *model.Function) string {
	name, shared := d.functionName(f), d.shared[f.Names().Plain]
	if len(shared) >= len(name) || !strings.HasPrefix(name, shared) {
		return name
	}
	return name[strings.LastIndexAny(shared, "<( ")+1:]
}

// of returns a name that is distinct early, if the whole of it will not fit a width.
func (d distinctions) of(f *model.Function, width int) string {
	name, own, plain := d.functionName(f), d.own(f), lastPart(f.Names().Plain)
	if len(name) <= width || len(name)-len(own) <= len(plain)+1 {
		return name
	}
	return plain[:min(len(plain), max(width/2, 1))] + "…" + own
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

// moduleTag tells functions of the same name apart, when there are several modules.
func (e *Explorer) moduleTag(slot int) paint.Line {
	modules := e.snapshot.Modules
	switch m := modules[slot]; {
	case len(modules) == 1:
		return nil
	case m.Cache != nil:
		return faint(m.Cache.Hash[:min(len(m.Cache.Hash), 6)] + " " + m.Modified.Format("15:04:05"))
	case m.Member != "":
		return faint(m.Target() + " " + m.Member)
	case modules[0].Input != modules[len(modules)-1].Input:
		// What the first and the last name share, the others are likely to share too.
		name, first, last := inputName(m), inputName(modules[0]), inputName(modules[len(modules)-1])
		start := strings.LastIndexAny(commonPrefix(name, commonPrefix(first, last)), "-_") + 1
		if first == last {
			return faint(filepath.Base(filepath.Dir(m.Input)))
		}
		return faint(strings.TrimSuffix(name[start:], ".ptx"))
	default:
		return faint(m.Target())
	}
}
