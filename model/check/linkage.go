package check

import (
	"fmt"
	"slices"
	"strconv"

	"ptxview/model"
	"ptxview/model/scope"
)

var linkageRule = Rule{
	Name: "linkage",
	Doc:  "a module's names declared twice, prototypes that differ from their definition or lack one, `.alias`",
	topLevel: func(p *pass) {
		checkRedeclarations(p)
		checkPrototypes(p, checkAliases(p))
	},
}

// redeclarations tracks the names of a module, each by its latest declaration
// that ptxas keeps.
type redeclarations struct {
	*pass
	functions map[string]*model.Function
	variables map[string]*model.Variable // a range under its stem and "<"
}

func checkRedeclarations(p *pass) {
	r := redeclarations{p, map[string]*model.Function{}, map[string]*model.Variable{}}
	for _, item := range p.module.Items {
		if f := item.Function; f != nil && f.Kind != model.Fragment && f.Name != "" {
			r.declareFunction(f)
		}
		for _, v := range item.Variables {
			if !p.broken[item] {
				r.declareVariable(v)
			}
		}
	}
	for _, v := range p.module.Variables {
		stem := stemOf(v.Name)
		number, err := strconv.ParseInt(v.Name[len(stem):], 10, 64)
		if all := r.variables[stem+"<"]; err == nil && !v.HasRange && all != nil && number < all.Range && all.Linkage != "extern" {
			p.errorf(atVariable(v), "%s is also declared by the range on line %d", quote(v.Name), all.Line)
		}
	}
}

func (r *redeclarations) declareVariable(v *model.Variable) {
	key := v.Name
	if v.HasRange {
		key += "<"
	}
	earlier := r.variables[key]
	switch f := r.functions[key]; {
	case f != nil:
		r.errorf(atVariable(v), "%s is already a function, on line %d", quote(v.Name), f.Line)
	case earlier == nil:
	case earlier.Linkage != "extern" && v.Linkage != "extern":
		r.errorf(atVariable(v), "%s is already defined on line %d", quote(v.Name), earlier.Line)
	case !sameType(earlier, v):
		r.errorf(atVariable(v), "%s has another type or size on line %d", quote(v.Name), earlier.Line)
	case v.Linkage == "":
		r.errorf(atVariable(v), "%s is `.extern` on line %d, so its definition must be `.visible`", quote(v.Name), earlier.Line)
	}
	if earlier == nil || earlier.Linkage == "extern" {
		r.variables[key] = v
	}
}

// sameType lets an open first dimension match any.
func sameType(a, b *model.Variable) bool {
	if a.Type != b.Type || a.Vector != b.Vector || len(a.Dims) != len(b.Dims) {
		return false
	}
	return len(a.Dims) == 0 || slices.Equal(a.Dims[1:], b.Dims[1:]) && (length(a) == length(b) || length(a) == 0 || length(b) == 0)
}

// length is an array's first dimension, or 0 while it is open.
func length(v *model.Variable) int64 {
	if v.Dims[0] <= 0 && v.Init != nil {
		return int64(v.Init.Count)
	}
	return max(v.Dims[0], 0)
}

var functionLinkages = []string{".visible", ".extern", ".weak"}

func (r *redeclarations) declareFunction(f *model.Function) {
	at, name := atFunction(f), quote(f.Name)
	earlier := r.functions[f.Name]
	switch v, reserved := r.variables[f.Name], reservedName(f.Name, true); {
	case reserved != "":
		r.errorf(at, "%s", reserved)
	case f.Linkage == "common":
		r.errorf(at, "`.common` is for data in `.global`")
	case f.Linkage != "" && !slices.Contains(functionLinkages, "."+f.Linkage):
		r.unknownf(at, "unknown linkage %s%s", quote("."+f.Linkage), didYouMean("."+f.Linkage, functionLinkages))
	case f.Linkage == "extern" && f.Defined:
		r.errorf(at, "an `.extern` function has no body: to export %s, make it `.visible`", name)
	case v != nil:
		r.errorf(at, "%s is already a variable, on line %d", name, v.Line)
	case earlier == nil:
	case earlier.Defined:
		r.errorf(at, "%s is already defined on line %d", name, earlier.Line)
	case earlier.Kind != f.Kind:
		r.errorf(at, "%s is %s on line %d", name, kindWords[earlier.Kind], earlier.Line)
	case earlier.Linkage != f.Linkage && (f.Linkage != "" || earlier.Linkage == "extern"):
		r.errorf(at, "%s has another linkage on line %d", name, earlier.Line)
	default:
		if difference := r.signatureDifference(earlier, f); difference != "" {
			r.errorf(at, "%s differs from its prototype on line %d in %s", name, earlier.Line, difference)
		}
	}
	if earlier == nil || f.Defined {
		r.functions[f.Name] = f
	}
}

// signatureDifference names the first thing in which two functions differ, or is "".
func (c *Checker) signatureDifference(a, b *model.Function) string {
	switch {
	case !c.headerIsWhole(a) || !c.headerIsWhole(b):
		return ""
	case len(a.Returns) != len(b.Returns):
		return "the number of return values"
	case len(a.Params) != len(b.Params):
		return "the number of parameters"
	}
	others := slices.Concat(a.Returns, a.Params)
	for i, v := range slices.Concat(b.Returns, b.Params) {
		switch other := &others[i]; {
		case v.Space != other.Space:
			return "the state space of " + quote(v.Name)
		case !sameType(&v, other) || isOpenArray(&v) != isOpenArray(other):
			return "the type of " + quote(v.Name)
		case alignment(&v) != alignment(other):
			return "the alignment of " + quote(v.Name)
		}
	}
	for _, name := range []string{".noreturn", ".abi_preserve", ".abi_preserve_control"} {
		x, y := a.Directive(name), b.Directive(name)
		if (x == nil) != (y == nil) || x != nil && !slices.Equal(x.Values, y.Values) {
			return quote(name)
		}
	}
	return ""
}

func alignment(v *model.Variable) int64 { return max(v.Alignment(), v.ElementSize()) }

// checkAliases returns the names that are aliases.
func checkAliases(p *pass) map[string]bool {
	aliased := map[string]bool{}
	for item := range p.items(model.DirectiveItem) {
		if item.Name != ".alias" {
			continue
		}
		if fault := p.aliasFault(item, aliased); fault != "" {
			p.errorf(atItem(item), "%s", fault)
		}
		aliased[item.Args[0]] = true
	}
	return aliased
}

func (p *pass) aliasFault(item *model.Item, aliased map[string]bool) string {
	if len(item.Args) != 2 {
		return "`.alias` takes two functions: the new name, then the one that is defined"
	}
	var pair [2]*model.Function
	for i, name := range item.Args {
		first := p.table.FirstDeclaration(name)
		if first == nil || first.Offset > item.Offset {
			return quote(name) + " must be declared before `.alias` names it"
		}
		if s := p.table.Lookup(name); s.Kind != scope.Function || s.Function().Kind != model.Func {
			return fmt.Sprintf("`.alias` joins device functions, and %s is none", quote(name))
		}
		pair[i] = p.table.Lookup(name).Function()
	}
	switch alias, aliasee := pair[0], pair[1]; {
	case alias == aliasee:
		return "a function cannot be its own alias"
	case aliased[alias.Name]:
		return quote(alias.Name) + " is already an alias"
	case alias.Defined && alias.Extent.Offset < item.Offset:
		return fmt.Sprintf("%s has a body on line %d, so it cannot be an alias", quote(alias.Name), alias.Line)
	case aliasee.Linkage == "extern" || aliasee.Linkage == "weak":
		return fmt.Sprintf("%s is `.%s`, so it cannot have an alias", quote(aliasee.Name), aliasee.Linkage)
	}
	if difference := p.signatureDifference(pair[0], pair[1]); difference != "" {
		return "the alias differs from its function in " + difference
	}
	return ""
}

func checkPrototypes(p *pass, aliased map[string]bool) {
	if p.module.Partial || p.module.Version == "" {
		return
	}
	for item := range p.items(model.FunctionItem) {
		f := item.Function
		if s := p.table.Lookup(f.Name); s != nil && s.Item == item && !f.Defined && f.Linkage != "extern" && !aliased[f.Name] && !scope.DriverSupplies(f.Name) {
			p.errorf(atFunction(f), "%s is never defined: if another module defines it, declare it `.extern`", quote(f.Name))
		}
	}
}
