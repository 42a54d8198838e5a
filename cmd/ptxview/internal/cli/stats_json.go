package cli

import (
	"ptxview/model/export"
	"ptxview/model/figure"
	"ptxview/model/stats"
)

type statsRecord struct {
	export.Place
	Name             string           `json:"name"`
	Demangled        string           `json:"demangled"`
	Kind             string           `json:"kind"`
	InstructionCount int              `json:"instruction_count"`
	Opcodes          map[string]int   `json:"opcodes"`
	Counts           map[string]int64 `json:"counts"`
	Loops            []export.Loop    `json:"loops"`
	ParamBytes       *int64           `json:"param_bytes,omitempty"`
	SharedBytes      *int64           `json:"shared_bytes,omitempty"`
	LocalBytes       *int64           `json:"local_bytes,omitempty"`
	Assembled        *assembledRecord `json:"assembled,omitempty"`
}

func (s *statistics) writeJSON(rows []*figure.Row) error {
	document, columns := s.document(), stats.Columns
	document.List("functions")
	for _, r := range rows {
		f := r.Function
		written, _ := figure.Of[*stats.Written](r)
		record := statsRecord{
			Place: export.PlaceOf(r.Module, f.Line), Name: f.Name, Demangled: f.Names().Full, Kind: f.Kind.String(), InstructionCount: f.InstructionCount,
			Opcodes: map[string]int{}, Counts: map[string]int64{}, Loops: export.LoopsOf(written.Loops), Assembled: assembledRecordOf(r),
		}
		for _, share := range stats.Mix(f) {
			record.Opcodes[share.Opcode] = share.Count
		}
		sizes := map[string]**int64{"param_bytes": &record.ParamBytes, "shared_bytes": &record.SharedBytes, "local_bytes": &record.LocalBytes}
		for _, c := range columns {
			switch value, known := c.Value(r); {
			case !known:
			case sizes[c.Key] != nil:
				*sizes[c.Key] = &value
			case c.Unit == figure.Instructions && c.Query != "":
				record.Counts[c.Key] = value
			}
		}
		document.Add(record)
	}
	return s.closeDocument(document, s.read)
}
