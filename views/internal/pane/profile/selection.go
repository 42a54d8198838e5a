package profile

import (
	"context"
	"io"

	"ptxview/model/export"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

// selection writes a function's row of the kernel table, with the profile's findings.
func selection(w *workspace.Workspace, sheet workspace.Sheet) *pane.Selection {
	f, store := sheet.Function(), w.Store
	row := &figure.Row{Module: sheet.Module, Function: f}
	w.Overlays.Fill(row)
	json := func(ctx context.Context, out io.Writer) error {
		page, err := store.Analyse(sheet)
		if err != nil {
			return err
		}
		if err := pane.Measure(ctx, []*figure.Row{row}); err != nil {
			return err
		}
		record := export.FiguresOf(row)
		record.AddProfile(stats.NewProfile(page.Code), page.Body)
		document := export.NewDocument(out)
		document.List("functions")
		document.Add(record)
		return document.Close()
	}
	name := code.Bare(f)
	return &pane.Selection{What: "the profile of " + code.Brief(name, 24), Name: name + "-profile", JSON: json, Report: true}
}
