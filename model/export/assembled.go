package export

import (
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
)

// Assembled is what ptxas made of a function. A part that is nil is left out.
type Assembled struct {
	Arch  string   `json:"arch"`
	Flags []string `json:"flags"`
	*kernelRecord
	*frameRecord
	Host string `json:"host,omitempty"`
	*Mix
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

// Mix holds the members that count machine instructions.
type Mix struct {
	Count   int      `json:"sass_count"`
	Opcodes sass.Mix `json:"sass_opcodes"`
}

// MixOf returns those of a mix.
func MixOf(mix sass.Mix) *Mix { return &Mix{mix.Count(), mix} }

type spillRecord struct {
	Line      int     `json:"line"`
	Stores    int     `json:"stores"`
	Loads     int     `json:"loads"`
	LoopDepth int     `json:"loop_depth"`
	Source    *Source `json:"source,omitempty"`
}

type messageRecord struct {
	Code    string `json:"code,omitempty"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// AssembledIn returns what ptxas said of a row's function, or nil.
func AssembledIn(r *figure.Row) *Assembled {
	if r == nil {
		return nil
	}
	f, ok := figure.Of[*ptxas.Figures](r)
	if !ok || f.Form == ptxas.Dropped {
		return nil
	}
	return AssembledOf(f)
}

// AssembledOf returns the record of a function's figures.
func AssembledOf(f *ptxas.Figures) *Assembled {
	record := &Assembled{Arch: f.Result.Arch, Flags: f.Result.Flags, Host: f.Host, Messages: []messageRecord{}}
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
		record.Mix = MixOf(f.SASS.Mix())
		record.Spills = []spillRecord{}
	}
	for _, s := range f.Spills {
		if len(record.Spills) == 0 || record.Spills[len(record.Spills)-1].Line != s.Line {
			record.Spills = append(record.Spills, spillRecord{Line: s.Line, Source: SourceOf(s.Source)})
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
