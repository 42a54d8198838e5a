package pipelines

import (
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/pipeline"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

func (f feature) inspect(at pane.Statement, r *widget.Reading) {
	function := at.Code.Outline
	p := f.of(function)
	if p == nil || at.Syntax().Kind != model.Instruction {
		return
	}
	operations := p.At(function, at.Index)
	if len(operations) > 0 && operations[0].Function == function {
		addOperation(at.Syntax(), operations, r)
		return
	}
	addDescriptorInTheMaking(at, p, r)
	if at.Graph == nil {
		return
	}
	block := at.Graph.Blocks[at.Graph.BlockOf(at.Index)]
	i := slices.IndexFunc(p.Regions, func(region pipeline.Region) bool {
		return region.Function == function && block.Start <= region.Statement && region.Statement < block.End
	})
	if i >= 0 {
		r.Context = slices.Insert(r.Context, 0, fact("reached by", p.Regions[i].Text))
	}
}

func fact(label, text string) widget.Fact {
	return widget.Fact{Label: paint.Dim(label), Text: paint.Text(paint.Plain, text)}
}

// addOperation leads with the descriptors or the barriers of a statement, since its text says little of either.
func addOperation(s *model.Statement, operations []*pipeline.Operation, r *widget.Reading) {
	op := operations[0]
	title := paint.Text(kindStyles[op.Kind]|paint.Bold, op.Text()).Add(paint.Plain, ", by "+op.Who())
	if link := pipeline.LinkOf(operations); link != "" {
		title = title.Add(paint.Faint, "; "+link)
	}
	lead := widget.Section{Above: []paint.Line{title}}
	for _, o := range op.Operands {
		if o.String() == "unknown" {
			continue
		}
		lead.Facts = append(lead.Facts, fact(o.Label(), o.String()))
		i := o.Index
		if s.Guard != nil {
			i++
		}
		if i < len(r.Operands) {
			r.Operands[i].Text = paint.Text(paint.Number, o.String())
			r.Operands[i].Gist = r.Operands[i].Text
		}
	}
	for _, ring := range op.Rings {
		lead.Facts = append(lead.Facts, fact(ring.Name, ring.Summary()))
		for _, detail := range ring.Details() {
			lead.Facts = append(lead.Facts, fact(detail.Label, detail.Text+"; "+detail.Lines()))
		}
	}
	if len(lead.Facts) == 0 && len(op.Partners) == 0 {
		r.Context = slices.Insert(r.Context, 0, fact("run by", op.Who()))
		return
	}
	// What is wasted at a copy matters more than who waits for it.
	r.Lead = slices.Concat(r.Lead, []widget.Section{lead}, swizzles(op.Operands))
}

// addDescriptorInTheMaking decodes the register that a statement writes, if a later one takes it as a descriptor.
func addDescriptorInTheMaking(at pane.Statement, p *pipeline.Pipeline, r *widget.Reading) {
	s := at.Syntax()
	if len(s.Operands) == 0 || s.Operands[0].Name == "" || s.Op.Access(0, len(s.Operands)) != isa.Write {
		return
	}
	for _, op := range p.Operations {
		i := slices.IndexFunc(op.Operands, func(o *pipeline.Operand) bool { return o.Name == s.Operands[0].Name })
		if i < 0 || op.Function != at.Code.Outline || op.Statement < at.Index || op.Operands[i].String() == "unknown" {
			continue
		}
		o := op.Operands[i]
		title := paint.Text(paint.Register, o.Name).Add(paint.Plain, fmt.Sprintf(", as %s takes it on line %d", op.Text(), op.Line))
		lead := widget.Section{Above: []paint.Line{title}, Facts: []widget.Fact{fact(o.Label(), o.String())}}
		r.Lead = slices.Concat(r.Lead, []widget.Section{lead}, swizzles(op.Operands[i:i+1]))
		return
	}
}

// swizzles draws each pattern that the operands have, once.
func swizzles(operands []*pipeline.Operand) (sections []widget.Section) {
	for _, o := range operands {
		if o.Matrix == nil || o.Matrix.Period() == 0 {
			continue
		}
		title := o.Matrix.Fields()[0]
		if !slices.ContainsFunc(sections, func(s widget.Section) bool { return s.Title == title }) {
			sections = append(sections, widget.Section{
				Title: title, Picture: picture(o.Matrix.Pieces()),
				Below: []paint.Line{paint.Dim("Each number is a 16-byte piece of its row, shown where it lies.")},
			})
		}
	}
	return sections
}

// picture picks out the first piece of each row, so that the eye can follow one column of the matrix.
func picture(rows [][]int) (lines []paint.Line) {
	for i, row := range rows {
		line := paint.Dim(fmt.Sprintf("row %d ", i))
		for _, piece := range row {
			s := paint.Plain
			if piece == 0 {
				s = paint.Accent | paint.Pointed
			}
			line = line.Add(s, fmt.Sprintf(" %d ", piece))
		}
		lines = append(lines, line)
	}
	return lines
}
