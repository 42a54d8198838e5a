package disassembly

import (
	"strings"

	"ptxview/views/internal/widget"
	"ptxview/views/markdown"
	"ptxview/views/style"
)

// Share implements [pane.Sharer], with the range or else the rows that show.
func (p *codePane) Share(d *markdown.Document) (what string) {
	if !p.update() {
		return ""
	}
	first, last := p.Top, min(p.Top+p.PageRows(), len(p.rows))-1
	if p.marked.IsMarked() {
		first, last = p.marked.To(p.Row)
	}
	p.marked.Drop()
	f := p.host.Cursor().Sheet.Function()
	_, caption := p.machine.Code(f)
	d.Heading(markdown.Text("SASS of"), markdown.Code(p.host.Names().Function(f)))
	d.Paragraph(markdown.Code(caption))
	lines := strings.Split(p.textOf(first, min(last, first+widget.MostShared-1)), "\n")
	d.Block("text", lines)
	widget.ShareRest(d, last-first+1)
	return style.Plural(len(lines), "line") + " of SASS"
}
