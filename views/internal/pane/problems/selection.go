package problems

import (
	"context"
	"io"

	"ptxview/model/export"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// selectResults writes the list of problems as the check command's JSON.
func (p problems) selectResults(l *widget.List) *pane.Selection {
	w := p.host.Workspace()
	if l != workspace.Local[checked](w).list {
		return nil
	}
	var records []export.Diagnostic
	for slot, m := range w.Modules {
		for _, d := range diagnostics(w, slot) {
			records = append(records, export.DiagnosticOf(m, d))
		}
	}
	gaps := pane.GapsIn(w.Snapshot)
	json := func(_ context.Context, out io.Writer) error {
		document := export.NewDocument(out)
		document.List("diagnostics")
		for _, record := range records {
			document.Add(record)
		}
		document.Gaps(gaps)
		return document.Close()
	}
	what := style.Plural(len(records), "problem")
	return &pane.Selection{What: what, Name: "problems", JSON: json, Text: pane.TextOfList(l), Unfinished: w.Loading, Report: true}
}
