package check

import (
	"strings"

	"ptxview/model/internal/feature"
)

var needsRule = Rule{
	Name:     "needs",
	Doc:      "directives, types and initial values that are too new for the `.version` or `.target`",
	topLevel: func(p *pass) { p.checkNeeds(feature.TopLevel(p.table)) },
	function: func(p *pass) { p.checkNeeds(feature.InFunction(p.function, p.names)) },
}

func (p *pass) checkNeeds(uses []feature.Use) {
	for _, use := range uses {
		at, what := place{use.Line, use.Column, use.Offset}, use.What
		if !strings.Contains(what, " ") {
			what = quote(what)
		}
		if p.before(use.Version) {
			p.errorf(at, "%s needs `.version %s` or later, and the module declares %s", what, use.Version, p.version)
		}
		if p.target.Known() && !use.Targets.Has(p.target) {
			p.errorf(at, "%s needs %s, and the module's target is %s", what, use.Targets, p.target)
		}
	}
}
