package check

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// pass is one run of the rules: over a function, or with none over the top level.
type pass struct {
	*Checker
	function *model.Function
	names    *scope.Names
	body     *model.Body
	code     *analysis.Function

	diagnostics []model.Diagnostic
	// inBody holds the diagnostics whose Column is still an offset in the body.
	inBody []model.Diagnostic
}

// place is a line and column, or with no column an offset in the body.
type place struct {
	line, column int
	offset       int32
}

func atItem(item *model.Item) place      { return place{line: item.Line, column: item.Column} }
func atVariable(v *model.Variable) place { return place{line: v.Line, column: v.Column} }
func atSpan(span model.Span) place       { return place{offset: span.Start} }

func atFunction(f *model.Function) place {
	if f.Line == f.Extent.Line {
		return place{line: f.Line, column: f.Extent.Column}
	}
	return place{line: f.Line, column: 1}
}

func (p *pass) report(at place, severity model.Severity, message string) {
	p.add(at, model.Diagnostic{Severity: severity, Message: message})
}

func (p *pass) add(at place, d model.Diagnostic) {
	switch {
	case len(p.inBody)+len(p.diagnostics) > 2*maxDiagnostics:
	case at.column == 0:
		d.Column = int(at.offset)
		p.inBody = append(p.inBody, d)
	default:
		d.Line, d.Column = at.line, at.column
		p.diagnostics = append(p.diagnostics, d)
	}
}

// unjudgedf reports something that may or may not be an error.
func (p *pass) unjudgedf(at place, format string, args ...any) {
	p.add(at, model.Diagnostic{Severity: model.Warning, Message: fmt.Sprintf(format, args...), Unjudged: true})
}

func (p *pass) errorf(at place, format string, args ...any) {
	p.report(at, model.Error, fmt.Sprintf(format, args...))
}

func (p *pass) warnf(at place, format string, args ...any) {
	p.report(at, model.Warning, fmt.Sprintf(format, args...))
}

// unknownf reports something that a later version of PTX may have made legal.
func (p *pass) unknownf(at place, format string, args ...any) {
	if p.version > isa.NewestVersion {
		p.unjudgedf(at, format, args...)
	} else {
		p.errorf(at, format, args...)
	}
}

// finish returns the pass's diagnostics with the parser's, in order.
func (p *pass) finish() []model.Diagnostic {
	all := slices.Concat(p.syntax[p.function], p.diagnostics, p.located())
	model.SortDiagnostics(all)
	p.blameIllFormedNames(all)
	return firstOfEachMistake(slices.Compact(all))
}

// located turns offsets into places in one sweep, since a body may be one line.
func (p *pass) located() []model.Diagnostic {
	if len(p.inBody) == 0 {
		return nil
	}
	slices.SortStableFunc(p.inBody, func(a, b model.Diagnostic) int { return cmp.Compare(a.Column, b.Column) })
	line, lineStart, swept := p.body.Extent.Line, 1-p.body.Extent.Column, 0
	for i := range p.inBody {
		d := &p.inBody[i]
		passed := p.body.Text[swept:d.Column]
		if newline := strings.LastIndexByte(passed, '\n'); newline >= 0 {
			line, lineStart = line+strings.Count(passed, "\n"), swept+newline+1
		}
		swept = d.Column
		d.Line, d.Column = line, swept-lineStart+1
	}
	return p.inBody
}

// items yields the items of a kind that have no syntax error.
func (p *pass) items(kind model.ItemKind) iter.Seq[*model.Item] {
	return func(yield func(*model.Item) bool) {
		for _, item := range p.module.Items {
			if item.Kind == kind && !p.broken[item] && !yield(item) {
				return
			}
		}
	}
}

// statements yields the statements of a kind that have no syntax error.
func (p *pass) statements(kind model.StatementKind) iter.Seq2[int, *model.Statement] {
	return func(yield func(int, *model.Statement) bool) {
		for i := range p.body.Statements {
			if s := &p.body.Statements[i]; s.Kind == kind && !s.Broken && !yield(i, s) {
				return
			}
		}
	}
}

// headerIsWhole reports whether a function's outline can be trusted to hold all
// that its header says.
func (c *Checker) headerIsWhole(f *model.Function) bool {
	last := f.Line + 1
	if len(f.Params) > 0 {
		last = f.Params[len(f.Params)-1].Line + 1
	}
	return len(c.syntax[f]) == 0 || c.syntax[f][0].Line > last
}

// before reports whether the module declares a version, and an older one.
func (c *Checker) before(version isa.Version) bool { return c.version != 0 && c.version < version }

// quote sets text from the file off in a message. Mangled names run to kilobytes.
func quote(text string) string {
	const longest = 80
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return "`" + text + "`"
}

// didYouMean returns the end of a message about an unknown word, or "".
func didYouMean(word string, candidates []string) string {
	if near := isa.Suggest(word, candidates); near != "" && near != word {
		return suggestion(near)
	}
	return ""
}

func suggestion(word string) string { return "; did you mean " + quote(word) + "?" }
