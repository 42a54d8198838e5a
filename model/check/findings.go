package check

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/source"
)

// Finding is a diagnostic with the source line that its statement was compiled from.
type Finding struct {
	model.Diagnostic
	Source *source.Location // nil where the module does not say

	function *model.Function
	// more counts the findings that [Group] has folded into this one, of which the last is on lastLine.
	more, lastLine int
}

// Locate finds the source lines of a module's diagnostics, which are in file order.
func Locate(m *analysis.Module, diagnostics []model.Diagnostic) []Finding {
	findings := make([]Finding, len(diagnostics))
	for i, d := range diagnostics {
		findings[i].Diagnostic = d
		if item := m.ItemAround(d); item != nil {
			findings[i].function = item.Function
		}
	}
	for rest := findings; len(rest) > 0; {
		f := rest[0].function
		n := slices.IndexFunc(rest, func(other Finding) bool { return other.function != f })
		if n < 0 {
			n = len(rest)
		}
		if f != nil && f.HasLineInfo {
			// A function that cannot be read again keeps its diagnostics, with no source.
			_ = m.Visit(f, func(code *analysis.Function) { locateIn(code, rest[:n]) })
		}
		rest = rest[n:]
	}
	return findings
}

func locateIn(f *analysis.Function, findings []Finding) {
	statements, at := f.Body.Statements, 0
	for i := range findings {
		for at+1 < len(statements) && statements[at+1].Line <= findings[i].Line {
			at++
		}
		// The brace that ends a function is where errors of the whole are put.
		location := f.Source().At(at)
		if location != nil && statements[at].Kind != model.Close && (location.Number > 0 || location.InlinedAt != nil) {
			findings[i].Source = location
		}
	}
}

// Group folds into the first of them a function's findings that say the same of one
// source line, as those of an unrolled loop do.
func Group(findings []Finding) (groups []Finding) {
	type key struct {
		function     *model.Function
		source, gist string
	}
	index := map[key]int{}
	for _, f := range findings {
		if f.Source == nil {
			groups = append(groups, f)
			continue
		}
		k := key{f.function, f.Source.Own().File + f.Source.Brief(), gistOf(f.Message)}
		if i, ok := index[k]; ok {
			groups[i].more++
			groups[i].lastLine = f.Line
			continue
		}
		index[k] = len(groups)
		groups = append(groups, f)
	}
	return groups
}

// gistOf returns a message up to the end of the first thing that it quotes: the guard,
// modifier or name that it is about. What follows differs between copies of one statement.
func gistOf(message string) string {
	parts := strings.SplitAfterN(message, "`", 3)
	return strings.Join(parts[:min(len(parts), 2)], "")
}

// Text returns the message with its source line.
func (f *Finding) Text() string {
	if f.Source == nil {
		return f.Message
	}
	return f.textWith("from " + f.Source.Brief())
}

// TextAtSource is Text for a message that is put at the source line. It names the place in the PTX.
func (f *Finding) TextAtSource(place string) string {
	origin := "at " + place
	if f.Source.Own().InlinedAt != nil {
		origin += ", inlined in " + f.Source.Outermost().String()
	}
	return f.textWith(origin)
}

func (f *Finding) textWith(origin string) string {
	if f.more > 0 {
		origin = fmt.Sprintf("with %d more like it up to line %d, %s", f.more, f.lastLine, origin)
	}
	if strings.HasSuffix(f.Message, "?") {
		return f.Message + " This is " + origin
	}
	return f.Message + ", " + origin
}
