// Package param says what a function does with each of its parameters, and what the
// source calls them.
//
// It follows a parameter's value from register to register, whatever the order of the
// statements, so it may find too much and never too little. Where the value goes out
// of sight, it claims nothing.
package param

import (
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
)

// Use is what is done with a parameter.
type Use uint8

// The uses. Read and Written are about the memory that a pointer leads to.
const (
	Unused Use = iota
	Value
	Read
	Written
	ReadWritten
	Escapes // anything may be done through it
)

func (u Use) String() string {
	return [...]string{"unused", "value", "read", "written", "read-written", "escapes"}[u]
}

// Usage is a parameter's use, with the evidence.
type Usage struct {
	Use Use
	// Why says how it escapes, as in "passed to a call".
	Why string
	// Statements holds the accesses through it and the places where it escapes, in order.
	Statements []int
}

// Usages returns one for each of a function's parameters. It is nil for a prototype,
// and for a body with a syntax error, which may hide a use.
func Usages(f *analysis.Function) []Usage {
	if f.Outline == nil || !f.Outline.Defined || len(f.Outline.Params) == 0 || isDamaged(f) {
		return nil
	}
	v := newValues(f)
	usages := make([]Usage, len(f.Outline.Params))
	overruns := v.overruns()
	for i := range usages {
		t := trail{values: v, kind: v.kinds[i], evidence: slices.Clone(overruns)}
		t.followParameter(i)
		if len(overruns) > 0 {
			t.escape = "may be loaded through another's name"
		}
		usages[i] = t.usage()
	}
	return usages
}

func isDamaged(f *analysis.Function) bool {
	return slices.ContainsFunc(f.Module.Diagnostics, func(d model.Diagnostic) bool {
		return d.Severity == model.Error && f.Outline.Extent.Line <= d.Line && d.Line <= f.Outline.Extent.EndLine
	})
}

func (t *trail) usage() Usage {
	slices.Sort(t.evidence)
	u := Usage{Statements: slices.Compact(t.evidence)}
	switch {
	case t.escape != "":
		u.Use, u.Why = Escapes, t.escape
	case t.access == isa.ReadWrite:
		u.Use = ReadWritten
	case t.access == isa.Write:
		u.Use = Written
	case t.access == isa.Read && t.veil != "":
		u.Use, u.Why = Escapes, "read "+t.veil
	case t.access == isa.Read:
		u.Use = Read
	case t.used:
		u.Use = Value
	}
	return u
}
