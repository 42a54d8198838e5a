package check

import (
	"slices"
	"strings"

	"ptxview/model"
)

// blameIllFormedNames gives each line of the body that uses an ill-formed name the
// error of that name, in place of whatever the parser or a rule made of it.
func (p *pass) blameIllFormedNames(diagnostics []model.Diagnostic) {
	if p.body == nil || len(p.illFormed) == 0 || len(diagnostics) == 0 {
		return
	}
	causes := map[int]model.Diagnostic{}
	line := p.body.Extent.Line
	for text := range strings.Lines(p.body.Text) {
		for word := range strings.FieldsFuncSeq(text, isSeparator) {
			stem, _, _ := strings.Cut(word, "_param_")
			if cause, ok := p.illFormed[stem]; ok {
				causes[line] = cause
			}
		}
		line++
	}
	for i := range diagnostics {
		d := &diagnostics[i]
		if cause, ok := causes[d.Line]; ok && d.Mistake == "" && d.Severity == model.Error {
			d.Message = cause.Message
			d.Mistake = cause.Mistake
		}
	}
}

func isSeparator(r rune) bool { return r <= ' ' || strings.ContainsRune(",;:<[](){}=+", r) }

func firstOfEachMistake(sorted []model.Diagnostic) []model.Diagnostic {
	seen := map[string]bool{}
	return slices.DeleteFunc(sorted, func(d model.Diagnostic) bool {
		repeated := d.Mistake != "" && seen[d.Mistake]
		seen[d.Mistake] = true
		return repeated
	})
}
