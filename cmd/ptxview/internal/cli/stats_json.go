package cli

import (
	"ptxview/model/export"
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

type assembledRecord struct {
	Arch            string   `json:"arch"`
	Flags           []string `json:"flags"`
	Registers       int      `json:"registers"`
	StackBytes      int64    `json:"stack_bytes"`
	SpillStoreBytes int64    `json:"spill_store_bytes"`
	SpillLoadBytes  int64    `json:"spill_load_bytes"`
	SharedBytes     int64    `json:"shared_bytes"`
	Barriers        *int     `json:"barriers,omitempty"`
}

func (s *statistics) writeJSON(rows []*stats.Row) error {
	document, columns := s.document(), stats.Columns()
	document.List("functions")
	for _, r := range rows {
		f := r.Function
		record := statsRecord{
			Place: export.PlaceOf(r.Module, f.Line), Name: f.Name, Demangled: f.Names().Full, Kind: f.Kind.String(), InstructionCount: f.InstructionCount,
			Opcodes: map[string]int{}, Counts: map[string]int64{}, Loops: export.LoopsOf(r.Loops),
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
			case c.Unit == stats.Instructions && c.Query != "":
				record.Counts[c.Key] = value
			}
		}
		if run := s.runOf[r]; run != nil {
			k := run.result.Kernels[f.Name]
			record.Assembled = &assembledRecord{run.result.Arch, run.result.Flags, k.Registers, k.StackBytes, k.SpillStoreBytes, k.SpillLoadBytes, k.SharedBytes, nil}
			if k.HasBarriers {
				record.Assembled.Barriers = &k.Barriers
			}
		}
		document.Add(record)
	}
	return s.closeDocument(document, s.read)
}
