package sass

import (
	"errors"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/source"
)

// Origins finds the PTX behind machine code. That may lie in any function of the module,
// since a kernel's code takes in its callees.
type Origins struct {
	Module *analysis.Module
	Err    error // of the functions that could not be read

	open map[*model.Function]*analysis.Function
}

// Function reads a function once. It returns nil after an error.
func (o *Origins) Function(outline *model.Function) *analysis.Function {
	if o.open == nil {
		o.open = map[*model.Function]*analysis.Function{}
	}
	f, tried := o.open[outline]
	if !tried {
		var err error
		f, err = o.Module.Open(outline)
		o.open[outline] = f
		o.Err = errors.Join(o.Err, err)
	}
	return f
}

// At returns the instructions on a line as text, and where they came from. Both may be empty.
func (o *Origins) At(line int) (text string, from *source.Location) {
	item := o.Module.ItemAt(line)
	if line == 0 || item == nil || item.Function == nil || o.Function(item.Function) == nil {
		return "", nil
	}
	f := o.Function(item.Function)
	var texts []string
	for _, i := range f.Body.InstructionsOn(line) {
		texts = append(texts, f.Body.Flat(f.Body.Statements[i].Span))
		from = f.Source().At(i)
	}
	return strings.Join(texts, " "), from
}
