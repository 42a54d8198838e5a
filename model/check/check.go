// Package check finds what ptxas would reject in a module, without ptxas.
//
// In a module whose .version is newer than the instruction table, what is merely
// unknown is a warning that is marked as unjudged.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/model/scope"
)

// Rule is one family of checks.
type Rule struct {
	Name string
	Doc  string

	topLevel func(*pass)
	function func(*pass)
	// whole runs when the bodies have been scanned.
	whole func(*pass, *layout.Memory)
}

var rules = []Rule{
	headerRule, byteRule, directiveRule, tuningRule, needsRule, declarationRule, initializerRule,
	linkageRule, nameRule, instructionRule, callRule, limitRule, kernelRule,
}

// Rules lists what is checked, besides syntax.
func Rules() []Rule { return slices.Clone(rules) }

// Checker checks one module. It is safe for concurrent use.
type Checker struct {
	analysed *analysis.Module
	table    *scope.Table
	module   *model.Module

	version     isa.Version // 0 without a header
	target      isa.Target
	mapsF64     bool // f64 runs as f32 where the target lacks it
	independent bool // samplers are declared apart from textures

	// syntax holds the parser's diagnostics by function, and the rest under nil.
	syntax map[*model.Function][]model.Diagnostic
	// broken holds the items outside functions that have a syntax error.
	broken map[*model.Item]bool

	// illFormed holds the syntax error of each ill-formed name.
	illFormed map[string]model.Diagnostic
	// gpu is the one that a kernel's tuning is held against.
	gpu isa.Target

	mentioned func() mentions
	callees   calleeDemands
}

// New returns a checker for a module.
func New(m *analysis.Module) *Checker {
	c := &Checker{
		analysed: m, table: m.Table(), module: m.Module,
		syntax: map[*model.Function][]model.Diagnostic{}, broken: map[*model.Item]bool{},
		illFormed: map[string]model.Diagnostic{},
	}
	c.mentioned = sync.OnceValue(c.topLevelMentions)
	c.version, _ = isa.ParseVersion(c.module.Version)
	for _, item := range c.module.Items {
		if item.Kind == model.DirectiveItem && item.Name == ".target" {
			for _, word := range item.Args {
				c.target = retarget(c.target, word)
				c.mapsF64 = c.mapsF64 || word == "map_f64_to_f32"
				c.independent = c.independent || word == "texmode_independent"
			}
		}
	}
	c.gpu = c.target
	for _, d := range c.module.Diagnostics {
		var function *model.Function
		if item := c.module.ItemAround(d); item != nil {
			function = item.Function
			c.broken[item] = true
		}
		// What the parser can step over, such as text above the header, ptxas still rejects.
		d.Severity = model.Error
		c.syntax[function] = append(c.syntax[function], d)
		if _, known := c.illFormed[d.Mistake]; d.Mistake != "" && !known {
			c.illFormed[d.Mistake] = d
		}
	}
	return c
}

// On holds tuning against the limits of a GPU, and not of the module's target. The zero
// Target changes nothing. It must come before any checking.
func (c *Checker) On(gpu isa.Target) *Checker {
	c.gpu = cmp.Or(gpu, c.gpu)
	return c
}

// retarget applies one word of a .target directive: the last architecture holds.
func retarget(current isa.Target, word string) isa.Target {
	if target, ok := isa.ParseTarget(word); ok {
		return target
	}
	return current
}

// TopLevel checks everything outside functions, and that the declarations of each
// function agree. Its diagnostics include the syntax errors there.
func (c *Checker) TopLevel() []model.Diagnostic {
	p := pass{Checker: c}
	for _, rule := range rules {
		if rule.topLevel != nil {
			rule.topLevel(&p)
		}
	}
	return p.finish()
}

// Function checks one function. Its diagnostics include the function's syntax errors.
func (c *Checker) Function(f *analysis.Function) []model.Diagnostic {
	p := pass{Checker: c, function: f.Outline, names: f.Names(), body: f.Body, code: f}
	for _, rule := range rules {
		if rule.function != nil {
			rule.function(&p)
		}
	}
	return p.finish()
}

// maxDiagnostics keeps the messages for generated nonsense from filling memory.
const maxDiagnostics = 200_000

var errTooMany = fmt.Errorf("there are more than %d problems in one module, so the rest was not checked", maxDiagnostics)

// All checks the top level and the given functions, on all cores, and then the
// limits on memory. The diagnostics are in file order. If a function cannot be
// read, those of the others still come with the first such error.
func (c *Checker) All(ctx context.Context, functions []*model.Function) ([]model.Diagnostic, error) {
	type result struct {
		diagnostics []model.Diagnostic
		usage       *layout.Usage
	}
	work := func(f *analysis.Function) result { return result{c.Function(f), f.Usage()} }
	all := c.TopLevel()
	var usages []*layout.Usage
	var failure error
	for r, err := range analysis.Map(ctx, c.analysed, functions, work) {
		all, usages, failure = append(all, r.diagnostics...), append(usages, r.usage), cmp.Or(failure, err)
		if len(all) > maxDiagnostics {
			model.SortDiagnostics(all)
			return all[:maxDiagnostics], errTooMany
		}
	}
	p, memory := pass{Checker: c}, layout.NewMemory(c.table, usages)
	for _, rule := range rules {
		if rule.whole != nil {
			rule.whole(&p, memory)
		}
	}
	all = append(all, p.diagnostics...)
	model.SortDiagnostics(all)
	return firstOfEachMistake(all), failure
}
