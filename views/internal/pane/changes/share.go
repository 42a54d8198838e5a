package changes

import (
	"ptxview/model/diff"
	"ptxview/model/source"
	"ptxview/views/internal/widget"
	"ptxview/views/markdown"
)

// Share implements [pane.Sharer].
func (o *overview) Share(d *markdown.Document) (what string) {
	r := o.result
	if len(r.differing) == 0 {
		return o.List.Share(d)
	}
	d.Heading(markdown.Text(o.Title))
	d.Paragraph(markdown.Text(o.Corner.String()))
	r.shareCaveats(d)
	d.Changes(r.differing[:min(len(r.differing), widget.MostShared)], r.nameOf)
	widget.ShareRest(d, len(r.differing))
	d.Kinds(r.kinds)
	return "the changes"
}

func (r *result) shareCaveats(d *markdown.Document) {
	for _, caveat := range r.report.Caveats() {
		d.Paragraph(markdown.Text(caveat))
	}
}

// Share implements [pane.Sharer], with the function's figures and all its changes.
func (c *comparison) Share(d *markdown.Document) (what string) {
	d.Heading(markdown.Code(c.result.nameOf(c.function)))
	d.Paragraph(markdown.Text(c.result.figureLine(c.function).String()))
	c.result.shareCaveats(d)
	const context = 2
	var hunks []diff.Hunk
	rows := 0
	for _, hunk := range c.aligned.Hunks(context) {
		if room := widget.MostShared - rows; room > 0 {
			hunks = append(hunks, diff.Hunk{Start: hunk.Start, End: min(hunk.End, hunk.Start+room)})
		}
		rows += hunk.End - hunk.Start
	}
	d.Hunks(c.aligned, hunks, func(line source.Line) string {
		return c.host.Workspace().Sources.Text(c.function.New.Module, line)
	})
	widget.ShareRest(d, rows)
	return "the function's changes"
}
