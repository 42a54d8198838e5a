package export

import (
	"ptxview/model"
	"ptxview/model/source"
)

// Place says where something is. Names repeat in real libraries, so every record
// outside a module's nesting embeds one.
type Place struct {
	Input  string `json:"input"`
	Member string `json:"member,omitempty"`
	Module int    `json:"module"`
	Target string `json:"target,omitempty"`
	Line   int    `json:"line"`
}

// PlaceOf returns the place of a line in a module.
func PlaceOf(m *model.Module, line int) Place {
	return Place{Input: m.Input, Member: m.Member, Module: m.Index, Target: m.Target(), Line: line}
}

// Diagnostic is the record of a [model.Diagnostic].
type Diagnostic struct {
	Place
	Column   int     `json:"column,omitempty"`
	Severity string  `json:"severity"`
	Message  string  `json:"message"`
	Source   *Source `json:"source,omitempty"`
}

// DiagnosticOf returns the record of one of a module's diagnostics.
func DiagnosticOf(m *model.Module, d model.Diagnostic) Diagnostic {
	return Diagnostic{Place: PlaceOf(m, d.Line), Column: d.Column, Severity: d.Severity.String(), Message: d.Message}
}

// Source is the record of a [source.Location].
type Source struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// InlinedAt holds the calls that the code replaced, from the innermost.
	InlinedAt []Source `json:"inlined_at,omitzero"`
}

// SourceOf returns the record of a location, or nil when it names no line at all.
func SourceOf(location *source.Location) *Source {
	if location == nil || location.Number == 0 && location.InlinedAt == nil {
		return nil
	}
	record := &Source{location.File, location.Number, location.Column, []Source{}}
	for call := range location.InlinedAt.Chain() {
		record.InlinedAt = append(record.InlinedAt, Source{File: call.File, Line: call.Number, Column: call.Column})
	}
	return record
}

type gapRecord struct {
	Input   string `json:"input"`
	Member  string `json:"member,omitempty"`
	Module  *int   `json:"module,omitempty"`
	Target  string `json:"target,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

// Gaps lists what a result does not cover, if there is anything.
func (d *Document) Gaps(gaps []*model.Gap) {
	if len(gaps) > 0 {
		d.List("unjudged")
	}
	for _, gap := range gaps {
		record := gapRecord{
			Input: gap.Input, Member: gap.Member, Target: gap.Target, Line: gap.Line, Column: gap.Column, Message: gap.Reason,
		}
		if gap.Line > 0 {
			record.Module = &gap.Index
		}
		d.Add(record)
	}
}
