package cli

import (
	"context"

	"ptxview/model/diff"
	"ptxview/model/source"
	"ptxview/views/markdown"
)

func (c *comparison) printMarkdown(ctx context.Context) error {
	d, functions, name := new(markdown.Document), c.report.Differing(), c.namer()
	d.Paragraph(markdown.Bold(markdown.Text(c.totals())))
	for _, caveat := range c.report.Caveats() {
		d.Paragraph(markdown.Text(caveat))
	}
	// Their messages go to standard error, which the reader of this will not see.
	if len(c.gaps) > 0 || c.failed {
		d.Paragraph(markdown.Bold(markdown.Text("A part of the builds could not be compared, so a change may be missing.")))
	}
	d.Changes(functions, name)

	d.Block("text", c.assemblies.notes())
	if c.summary {
		d.Kinds(diff.Kinds(functions...))
	}
	if !c.noHunks {
		c.addDeclarations(d)
		for _, f := range functions {
			if f.Status != diff.Changed || ctx.Err() != nil {
				continue
			}
			if err := c.addHunks(d, f, name(f)); err != nil {
				return err
			}
		}
	}
	c.printf("%s", d)
	return ctx.Err()
}

func (c *comparison) addDeclarations(d *markdown.Document) {
	var lines []string
	for _, change := range c.report.Declarations {
		if !change.Minor {
			lines = append(lines, markdown.ChangedLine("-", change.Old)...)
			lines = append(lines, markdown.ChangedLine("+", change.New)...)
		}
	}
	if lines != nil {
		d.Heading(markdown.Text("Outside functions"))
		d.Block("diff", lines)
	}
}

func (c *comparison) addHunks(d *markdown.Document, f *diff.Function, name string) error {
	aligned, err := f.Align()
	if err != nil {
		return err
	}
	if hunks := aligned.Hunks(int(min(c.context, uint(len(aligned.Rows))))); len(hunks) > 0 {
		d.Heading(markdown.Code(name))
		d.Hunks(aligned, hunks, func(line source.Line) string { return c.sources.text(f.New.Module, line) })
	}
	return nil
}
