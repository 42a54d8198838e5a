package markdown

import (
	"strings"

	"ptxview/model/figure"
)

// unknown stands for a figure that is not known.
var unknown = Inline{"–"}

// FigureColumns returns the headings of the kernel table's figures.
func FigureColumns(figures figure.Table) (columns []Column) {
	for _, c := range figures {
		columns = append(columns, Right(c.Group+" "+c.Heading))
	}
	return columns
}

// FigureCells returns the figures of one row, or the most that any of several has.
func FigureCells(figures figure.Table, rows ...*figure.Row) (cells []Inline) {
	for _, c := range figures {
		cell := unknown
		if _, most, known := c.Range(rows); known {
			cell = Number(most)
		}
		cells = append(cells, cell)
	}
	return cells
}

// FigureKinds says how the figures came about, since the reader of a table did not see the command.
func FigureKinds(figures figure.Table) Inline {
	headings := map[figure.Kind][]string{}
	for _, c := range figures {
		headings[c.Kind] = append(headings[c.Kind], strings.TrimSpace(c.Group+" "+c.Heading))
	}
	var sentences []Inline
	for _, kind := range []struct {
		figure.Kind
		words string
	}{
		{figure.WorkedOut, "Worked out from the PTX, for one block"},
		{figure.Assembled, "Assembled by ptxas"},
		{figure.Measured, "Measured on a GPU"},
	} {
		if list := headings[kind.Kind]; list != nil {
			sentences = append(sentences, Textf("%s: %s.", kind.words, strings.Join(list, ", ")))
		}
	}
	which := "The figures"
	if sentences != nil {
		which = "The other figures"
	}
	return Join(append(sentences, Text(which+" are counted in the PTX as it is written, not as it runs."))...)
}
