package check

import (
	"maps"
	"slices"

	"ptxview/model"
)

var tuningRule = Rule{
	Name:     "tuning",
	Doc:      "the directives in a function's header, such as `.maxntid` and `.noreturn`",
	function: checkTuning,
}

type tuning struct {
	of       model.FunctionKind
	values   int // the most that it takes; at least one if any
	positive bool
	excludes string
	requires []string
}

var tunings = map[string]tuning{
	".pragma":               {of: model.Entry},
	".maxnreg":              {of: model.Entry, values: 1, positive: true},
	".maxntid":              {of: model.Entry, values: 3, positive: true},
	".reqntid":              {of: model.Entry, values: 3, positive: true, excludes: ".maxntid"},
	".minnctapersm":         {of: model.Entry, values: 1, positive: true},
	".maxnctapersm":         {of: model.Entry, values: 1, positive: true},
	".reqnctapercluster":    {of: model.Entry, values: 3},
	".explicitcluster":      {of: model.Entry},
	".maxclusterrank":       {of: model.Entry, values: 1, excludes: ".reqnctapercluster"},
	".blocksareclusters":    {of: model.Entry, requires: []string{".reqntid", ".reqnctapercluster"}},
	".minperctamemory":      {of: model.Entry, values: 1},
	".language":             {},
	".noreturn":             {of: model.Func},
	".abi_preserve":         {of: model.Func, values: 1},
	".abi_preserve_control": {of: model.Func, values: 1},
}

var kindWords = [...]string{model.Entry: "a kernel", model.Func: "a device function"}

func checkTuning(p *pass) {
	f, next := p.function, 0
	for i := range p.body.Statements {
		switch s := &p.body.Statements[i]; {
		case s.Kind != model.Directive:
		case s.Declares != nil && s.Declares.Prototype != nil && !s.Broken:
			for i := range s.Declares.Prototype.Tuning {
				p.checkOneTuning(atSpan(s.Span), s.Declares.Prototype, i, model.Func)
			}
		case s.Depth == 0 && next < len(f.Tuning):
			if next++; s.Broken {
				continue
			}
			if f.Kind == model.Entry && !f.Defined {
				p.errorf(atSpan(s.Span), "%s belongs on the kernel's definition, not on its prototype", quote(s.Name))
			} else if f.Defined || s.Name != ".pragma" {
				p.checkOneTuning(atSpan(s.Span), &f.Signature, next-1, f.Kind)
			}
		}
	}
}

func (p *pass) checkOneTuning(at place, signature *model.Signature, index int, kind model.FunctionKind) {
	written := &signature.Tuning[index]
	name := written.Name
	t, known := tunings[name]
	lacks := func(other string) bool { return signature.Directive(other) == nil }
	switch count := len(written.Values); {
	case !known:
		p.unknownf(at, "unknown directive %s%s", quote(name), didYouMean(name, slices.Sorted(maps.Keys(tunings))))
	case name == ".language": // for either kind of function, with names or numbers
	case t.of != kind:
		p.errorf(at, "`%s` is for the header of %s, and this is %s", name, kindWords[t.of], kindWords[kind])
	case count == 0 && t.values > 0:
		p.errorf(at, "`%s` needs a number", name)
	case count > t.values:
		p.errorf(at, "`%s` takes %s", name, [...]string{0: "no number", 1: "one number", 3: "up to three numbers"}[t.values])
	case t.positive && slices.Contains(written.Values, 0):
		p.errorf(at, "`%s` needs numbers above 0", name)
	case t.excludes != "" && !lacks(t.excludes):
		p.errorf(at, "`%s` and `%s` exclude each other", name, t.excludes)
	case slices.ContainsFunc(t.requires, lacks):
		p.errorf(at, "`%s` needs `%s` too", name, t.requires[slices.IndexFunc(t.requires, lacks)])
	case kind == model.Func && signature.Directive(name) != written:
		p.errorf(at, "`%s` is given twice", name)
	case name == ".noreturn" && len(signature.Returns) > 0:
		p.errorf(at, "a `.noreturn` function cannot have a return value")
	case name == ".noreturn" && index > 0:
		p.errorf(at, "`.noreturn` comes before the other directives")
	case name == ".maxnctapersm" && p.version >= 201:
		p.errorf(at, "`.maxnctapersm` was removed in PTX 2.1: use `.minnctapersm`")
	}
}
