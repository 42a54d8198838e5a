package cli

import (
	"strings"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/model/isa"
)

type explanationRecord struct {
	Summary     string              `json:"summary"`
	MinVersion  string              `json:"min_version,omitempty"`
	Targets     []string            `json:"targets,omitzero"`
	Needs       []needRecord        `json:"needs,omitzero"`
	Lanes       []laneRecord        `json:"lanes,omitempty"`
	Details     []sectionRecord     `json:"details"`
	Asm         string              `json:"asm,omitempty"`
	Diagnostics []export.Diagnostic `json:"diagnostics"`
}

type needRecord struct {
	Cause      string   `json:"cause"`
	MinVersion string   `json:"min_version"`
	Targets    []string `json:"targets"`
}

type laneRecord struct {
	A      int  `json:"a"`
	B      int  `json:"b"`
	Active bool `json:"active"`
}

type sectionRecord struct {
	Title   string       `json:"title"`
	Picture []string     `json:"picture,omitempty"`
	Facts   []factRecord `json:"facts"`
}

type factRecord struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

func (e *explainer) record(s *subject) any {
	record := explanationRecord{Summary: s.Summary, Details: []sectionRecord{}, Diagnostics: []export.Diagnostic{}}
	record.Asm = strings.Join(s.Asm, "\n")
	if s.Needs != nil {
		record.MinVersion, record.Targets, record.Needs = s.Needs.Version.String(), targetNames(s.Needs.Targets), []needRecord{}
		for _, r := range s.Needs.Causes {
			record.Needs = append(record.Needs, needRecord{r.Cause, r.Version.String(), targetNames(r.Targets)})
		}
	} else if len(s.Problems) > 0 {
		record.Targets = []string{}
	}
	for _, lane := range s.Lanes {
		record.Lanes = append(record.Lanes, laneRecord(lane))
	}
	for _, section := range s.Details {
		facts := make([]factRecord, len(section.Facts))
		for i, fact := range section.Facts {
			facts[i] = factRecord(fact)
		}
		record.Details = append(record.Details, sectionRecord{section.Title, section.Picture, facts})
	}
	for _, d := range s.Problems {
		record.Diagnostics = append(record.Diagnostics, export.DiagnosticOf(e.module.Module, d))
	}
	if s.names != nil && s.names.Body.Statements[s.index].Kind == model.Instruction {
		return export.Instruction(s.names, s.index, record)
	}
	return struct {
		Line int    `json:"line"`
		Text string `json:"text"`
		explanationRecord
	}{s.line, s.text, record}
}

func targetNames(set isa.TargetSet) []string {
	names := []string{}
	for _, target := range set.List() {
		names = append(names, target.String())
	}
	return names
}
