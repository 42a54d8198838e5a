package diff

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/diff/internal/align"
	"ptxview/model/scope"
)

// unit is a module in its build.
type unit struct {
	*scope.Table
	analysed *analysis.Module
	target   string // only what shares it can pair
	path     string // within its build
	settings []setting
	partner  *unit
	couple   int // shared with its partner alone
	// oldNames holds what the old build calls the symbols that it names otherwise.
	oldNames map[string]string
	// reusesNames says that the old build has one of those names for something else.
	reusesNames bool
}

// rename notes what the old build calls a symbol of this module.
func (u *unit) rename(name, old string) {
	u.oldNames[name] = old
	u.reusesNames = u.reusesNames || u.partner == nil || u.partner.Lookup(name) != nil
}

// identity returns the name by which both builds know a symbol of the module.
func (u *unit) identity(name string) string {
	if old, ok := u.oldNames[name]; ok {
		return old
	}
	return name
}

type builds struct {
	old, new []*unit
	prints   fingerprints
}

func newBuilds(old, new []*model.Module) *builds {
	// Two builds for one target each are meant to be compared, whatever the targets.
	ignoreTargets := hasOneTarget(old) && hasOneTarget(new)
	units := func(modules []*model.Module, first int) []*unit {
		list := make([]*unit, len(modules))
		for i, m := range modules {
			analysed := analysis.New(m)
			list[i] = &unit{
				Table: analysed.Table(), analysed: analysed, path: pathOf(m), settings: settingsOf(m),
				couple: first + i, oldNames: map[string]string{},
			}
			if !ignoreTargets {
				list[i].target = m.Target()
			}
		}
		return list
	}
	return &builds{units(old, 0), units(new, len(old)), fingerprints{}}
}

// pathOf says where a module lies within the input that the user named.
func pathOf(m *model.Module) string {
	if m.Folder == "" {
		return m.Member
	}
	path, _ := filepath.Rel(m.Folder, m.Input)
	return path + "\x00" + m.Member
}

func hasOneTarget(modules []*model.Module) bool {
	return !slices.ContainsFunc(modules, func(m *model.Module) bool { return m.Target() != modules[0].Target() })
}

func definitions(units []*unit) []Side {
	var sides []Side
	for _, u := range units {
		for _, f := range u.Module.Functions {
			if f.Defined {
				sides = append(sides, Side{Module: u.Module, Function: f, unit: u})
			}
		}
	}
	return sides
}

// pairFunctions pairs by name, and among namesakes by equal content, then by module,
// and then by likeness.
func (b *builds) pairFunctions(ctx context.Context) ([]*Function, error) {
	p := newPairing(definitions(b.old), definitions(b.new))
	exact := func(f *model.Function) string { return f.Name }
	unhashed := func(f *model.Function) string { return withoutHashes(f.Names().Full) }
	for _, name := range []func(*model.Function) string{exact, unhashed} {
		inTarget := func(s Side) key { return key{target: s.unit.target, name: name(s.Function)} }
		inCouple := func(s Side) key { return key{couple: s.unit.couple, name: name(s.Function)} }
		// One on each side leaves no choice.
		if err := b.prints.take(ctx, p.sharing(inTarget, 3)); err != nil {
			return nil, err
		}
		p.alike(b.withContent(inCouple))
		p.alike(b.withContent(inTarget))
		p.closest(inCouple, Side.sketch)
		p.closest(inTarget, Side.sketch)
	}
	// Among overloads, nothing says which became which.
	unsigned := func(s Side) string { return withoutHashes(withoutSignature(s.Function.Names())) }
	p.unique(func(s Side) key { return key{couple: s.unit.couple, name: unsigned(s)} })
	p.unique(func(s Side) key { return key{target: s.unit.target, name: unsigned(s)} })
	return functionsOf(p), nil
}

// withContent narrows a key by the fingerprint, and skips a function that has none.
func (b *builds) withContent(keyOf func(Side) key) func(Side) key {
	return func(s Side) key {
		if b.prints[s.Function] == 0 {
			return skipped
		}
		k := keyOf(s)
		k.content = b.prints[s.Function]
		return k
	}
}

func (s Side) sketch() sketch { return s.unit.sketch(s.Function) }

func functionsOf(p *pairing[Side]) []*Function {
	var functions []*Function
	for i, side := range p.new {
		f := &Function{New: side, Status: Added, Added: side.Function.InstructionCount}
		if old := p.OfNew[i]; old != align.None {
			f = &Function{Old: p.old[old], New: side}
			if name := f.Old.Function.Name; name != side.Function.Name {
				side.unit.rename(side.Function.Name, name)
			}
		}
		functions = append(functions, f)
	}
	for i, side := range p.old {
		if p.OfOld[i] == align.None {
			functions = append(functions, &Function{Old: side, Status: Removed, Removed: side.Function.InstructionCount})
		}
	}
	return functions
}

// compilerHashes matches the parts of a name that change with a file's path or
// text, a run of the compiler, or the version of a library.
var compilerHashes = lazy.Regexp(strings.Join([]string{
	`\b_INTERNAL_\w+::`,                 // nvcc, for internal linkage
	`__(?:intern|static)__[0-9a-f]{8,}`, // clang -fgpu-rdc
	`\[abi:[^\]]*\]`,                    // Numba
	`\b(?:_V|CUB|THRUST)_\d{6}_\w+::`,   // the inline namespaces of CUB and Thrust
}, "|"))

func withoutHashes(readable string) string {
	return compilerHashes().ReplaceAllLiteralString(readable, "")
}

// withoutSignature keeps the qualified name and its template arguments.
func withoutSignature(names *model.Names) string {
	depth := 0
	for i := strings.LastIndexByte(names.Short, ')'); i >= 0; i-- {
		switch names.Short[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			return names.Plain + " " + names.Short[:i]
		}
	}
	return names.Plain + " " + names.Short
}
