package diff

import (
	"ptxview/model"
	"ptxview/model/analysis"
)

// Excerpt is a statement or a declaration in one build. Module is nil where the
// build lacks it.
type Excerpt struct {
	Module *model.Module
	Line   int
	Text   string       // on one line, without comments
	Marks  []model.Span // the parts of Text that differ
}

// Excerpts returns the text of a row's two sides.
func (a *Alignment) Excerpts(row Row) (old, new Excerpt) {
	return excerpt(a.Old, row.Old, row.OldMarks), excerpt(a.New, row.New, row.NewMarks)
}

func excerpt(f *analysis.Function, index int, marks []model.Span) Excerpt {
	if index == Absent {
		return Excerpt{}
	}
	body := f.Body
	s := &body.Statements[index]
	e := Excerpt{Module: f.Module.Module, Line: s.Line}
	var text []byte
	last := s.Span.Start
	for w := range split(body.Text, s.Span) {
		if w.Start > last {
			text = append(text, ' ')
		}
		if len(marks) > 0 && w.Start == marks[0].Start {
			e.Marks = append(e.Marks, model.Span{Start: int32(len(text))})
		}
		text, last = append(text, w.In(body.Text)...), w.End
		if len(marks) > 0 && w.End == marks[0].End {
			e.Marks[len(e.Marks)-1].End, marks = int32(len(text)), marks[1:]
		}
	}
	e.Text = string(text)
	return e
}
