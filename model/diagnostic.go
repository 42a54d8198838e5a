package model

import (
	"cmp"
	"slices"
)

// Severity says whether the assembler would go on.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string { return [...]string{"error", "warning"}[s] }

// Diagnostic is a problem at one place in a module.
type Diagnostic struct {
	Line     int
	Column   int
	Severity Severity
	Message  string
	// Unjudged marks a warning about something that may or may not be an error.
	Unjudged bool
	// Mistake is set where one mistake, such as an ill-formed name, can show in several
	// places. Their diagnostics then have the same, and the first says all.
	Mistake string
}

// SortDiagnostics puts diagnostics in file order.
func SortDiagnostics(list []Diagnostic) {
	slices.SortStableFunc(list, func(a, b Diagnostic) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column)
	})
}
