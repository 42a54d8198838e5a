package cli

import (
	"ptxview/model"
	"ptxview/model/export"
	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/model/source"
	"ptxview/parser/input"
)

// hotPage is what is printed of one launch, in any format.
type hotPage struct {
	*ncu.Run
	origin model.Origin
	rows   []hotRow
	more   int // rows past the limit
	// byAddress says that the rows are machine instructions, for want of lines.
	byAddress bool
}

// hotRow is a line of PTX, a line of source, or a machine instruction.
type hotRow struct {
	*profile.Counts
	instructions []*ncu.Instruction
	place        ncu.Place // only of a line of PTX
	source       *source.Location
	text         string
}

func (h *hotRun) pageOf(l input.Launch) *hotPage {
	p := &hotPage{Run: ncu.Measure(l.Launch), origin: l.Origin}
	if h.by == bySource {
		for _, line := range limited(p, p.Sources(), h.limit) {
			at := line.Location()
			text := h.sources.text(p.module(line.Instructions[0]), at.Line, at.Outermost().Line)
			p.rows = append(p.rows, hotRow{Counts: &line.Counts, instructions: line.Instructions, source: at, text: text})
		}
	} else {
		for _, line := range limited(p, p.Lines(), h.limit) {
			at := h.locator.Of(line.PTX.Position(line.Number))
			p.rows = append(p.rows, hotRow{&line.Counts, line.Instructions, line.Place, at, line.PTX.Text(line.Number)})
		}
	}
	p.byAddress = len(p.rows) == 0
	if p.byAddress {
		for _, in := range limited(p, p.Hottest(), h.limit) {
			p.rows = append(p.rows, hotRow{Counts: &in.Counts, instructions: []*ncu.Instruction{in}, source: h.locator.Of(in.Source)})
		}
	}
	return p
}

func limited[T any](p *hotPage, all []T, limit int) []T {
	if limit == 0 || len(all) <= limit {
		return all
	}
	p.more = len(all) - limit
	return all[:limit]
}

// module stands for the one that an instruction is in, to find its source files.
func (p *hotPage) module(in *ncu.Instruction) *model.Module {
	m := &model.Module{Origin: p.origin}
	m.Profile.Binary = in.Routine.Binary
	for _, file := range m.Profile.Code().Files() {
		m.Files = append(m.Files, model.SourceFile{Path: file.Path, Size: file.Size})
	}
	return m
}

type hotRecord struct {
	export.Launch
	export.Counters
	Lines        []hotLineRecord `json:"lines"`
	Instructions []hotLineRecord `json:"instructions,omitzero"`
}

type hotLineRecord struct {
	Module   *int           `json:"module,omitempty"`
	Line     int            `json:"line,omitempty"`
	Function string         `json:"function,omitempty"`
	Address  *uint64        `json:"address,omitempty"`
	Text     string         `json:"text,omitempty"`
	Source   *export.Source `json:"source,omitempty"`
	export.Counters
	WaitsFor map[string][]int `json:"waits_for,omitempty"`
}

func (p *hotPage) record() hotRecord {
	record := hotRecord{export.LaunchOf(p.origin, p.Launch), export.CountersOf(p.Launch, &p.Total), []hotLineRecord{}, nil}
	for _, row := range p.rows {
		line := hotLineRecord{
			Line: row.place.Number, Text: row.text, Source: export.SourceOf(row.source),
			Counters: export.CountersOf(p.Launch, row.Counts), WaitsFor: p.waits(row),
		}
		if line.Line > 0 && record.Module == nil {
			line.Module = new(row.place.PTX.Modules[row.place.PTX.Section])
		}
		if !p.byAddress {
			record.Lines = append(record.Lines, line)
		} else if in := row.instructions[0]; in.Routine != nil {
			line.Function, line.Address = in.Routine.Name, &in.Offset
			record.Instructions = append(record.Instructions, line)
		}
	}
	return record
}

// waits returns the lines of PTX that a row waits for, by reason.
func (p *hotPage) waits(row hotRow) map[string][]int {
	lines := map[string][]int{}
	for _, stall := range row.Stalls {
		for _, place := range ncu.PlacesOf(p.Awaited(row.instructions, stall.Reason)) {
			lines[stall.Reason] = append(lines[stall.Reason], place.Number)
		}
	}
	return lines
}
