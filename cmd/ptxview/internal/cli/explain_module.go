package cli

import (
	"cmp"
	"context"
	"fmt"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/explain"
	"ptxview/model/export"
	"ptxview/views/style"
)

type floorRecord struct {
	export.Place
	Version      string       `json:"version,omitempty"`
	MinVersion   string       `json:"min_version"`
	MinTarget    string       `json:"min_target,omitempty"`
	Targets      []string     `json:"targets"`
	VersionCause *causeRecord `json:"version_cause,omitempty"`
	TargetCause  *causeRecord `json:"target_cause,omitempty"`
}

type causeRecord struct {
	Line int    `json:"line"`
	What string `json:"text"`
	Part string `json:"part,omitempty"`
}

func (e *explainer) explainModules(ctx context.Context, paths []string, asJSON bool) error {
	document := e.document()
	document.List("modules")
	for m, functions := range e.read.modules(ctx, paths) {
		e.noteDamage(m, functions)
		floor, err := explain.Module(ctx, analysis.New(m))
		if err != nil {
			return err
		}
		record := floorRecord{
			Place: export.PlaceOf(m, m.Extent().Line), Version: m.Version, MinVersion: floor.Version.String(), Targets: targetNames(floor.Targets),
			VersionCause: (*causeRecord)(floor.VersionCause), TargetCause: (*causeRecord)(floor.TargetCause),
		}
		if floor.Target.Known() {
			record.MinTarget = floor.Target.String()
		}
		if asJSON {
			document.Add(record)
		} else {
			e.printFloor(m, &record)
		}
	}
	if asJSON {
		return e.closeDocument(document, e.read)
	}
	return nil
}

func (e *explainer) printFloor(m *model.Module, floor *floorRecord) {
	because := func(cause *causeRecord) string {
		switch {
		case cause == nil:
			return ""
		case cause.Part == "":
			return fmt.Sprintf("for %s on line %d", cause.What, cause.Line)
		}
		return fmt.Sprintf("for %s in %s on line %d", cause.Part, cause.What, cause.Line)
	}
	declared := fmt.Sprintf("declares PTX %s and %s, and needs", cmp.Or(m.Version, "of no version"), cmp.Or(m.Target(), "no target"))
	e.printf("%s %s\n", e.Paint(placeOf(m, floor.Line)+":", style.Bold), style.Printable(declared))
	e.printRows([][]string{
		{".version " + floor.MinVersion, because(floor.VersionCause)},
		{".target " + cmp.Or(floor.MinTarget, "(none fits)"), because(floor.TargetCause)},
	})
}
