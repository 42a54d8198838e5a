package cli

import (
	"ptxview/model/export"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
)

// assembledRecord is what ptxas made of a function. A part that is nil is left out.
type assembledRecord struct {
	Arch  string   `json:"arch"`
	Flags []string `json:"flags"`
	*kernelRecord
	*frameRecord
	Host string `json:"host,omitempty"`
	*mixRecord
	Spills   []spillRecord   `json:"spills,omitzero"`
	Messages []messageRecord `json:"messages"`
}

type kernelRecord struct {
	Registers   int   `json:"registers"`
	SharedBytes int64 `json:"shared_bytes"`
	Barriers    *int  `json:"barriers,omitempty"`
}

type frameRecord struct {
	StackBytes           int64 `json:"stack_bytes"`
	SpillStoreBytes      int64 `json:"spill_store_bytes"`
	SpillLoadBytes       int64 `json:"spill_load_bytes"`
	TotalSpillStoreBytes int64 `json:"total_spill_store_bytes"`
	TotalSpillLoadBytes  int64 `json:"total_spill_load_bytes"`
}

type mixRecord struct {
	Count   int      `json:"sass_count"`
	Opcodes sass.Mix `json:"sass_opcodes"`
}

func mixRecordOf(mix sass.Mix) *mixRecord { return &mixRecord{mix.Count(), mix} }

type spillRecord struct {
	Line      int            `json:"line"`
	Stores    int            `json:"stores"`
	Loads     int            `json:"loads"`
	LoopDepth int            `json:"loop_depth"`
	Source    *export.Source `json:"source,omitempty"`
}

type messageRecord struct {
	Code    string `json:"code,omitempty"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// assembledRecordOf returns what ptxas said of a row's function, or nil.
func assembledRecordOf(r *figure.Row) *assembledRecord {
	if r == nil {
		return nil
	}
	f, ok := figure.Of[*ptxas.Figures](r)
	if !ok || f.Form == ptxas.Dropped {
		return nil
	}
	return newAssembledRecord(f)
}

func newAssembledRecord(f *ptxas.Figures) *assembledRecord {
	record := &assembledRecord{Arch: f.Result.Arch, Flags: f.Result.Flags, Host: f.Host, Messages: []messageRecord{}}
	if f.Form == ptxas.Kernel {
		record.kernelRecord = &kernelRecord{Registers: f.Registers, SharedBytes: f.SharedBytes}
		if f.HasBarriers {
			record.Barriers = &f.Barriers
		}
	}
	if f.HasFrame() {
		record.frameRecord = &frameRecord{
			StackBytes: f.StackBytes, SpillStoreBytes: f.SpillStoreBytes, SpillLoadBytes: f.SpillLoadBytes,
			TotalSpillStoreBytes: f.TotalSpillStoreBytes, TotalSpillLoadBytes: f.TotalSpillLoadBytes,
		}
	}
	if f.SASS != nil {
		record.mixRecord = mixRecordOf(f.SASS.Mix())
		record.Spills = []spillRecord{}
	}
	for _, s := range f.Spills {
		if len(record.Spills) == 0 || record.Spills[len(record.Spills)-1].Line != s.Line {
			record.Spills = append(record.Spills, spillRecord{Line: s.Line, Source: export.SourceOf(s.Source)})
		}
		line := &record.Spills[len(record.Spills)-1]
		line.Stores += s.Stores
		line.Loads += s.Loads
		line.LoopDepth = max(line.LoopDepth, s.Depth)
	}
	for _, m := range f.Messages {
		record.Messages = append(record.Messages, messageRecord{m.Code, m.Line, m.Text})
	}
	return record
}
