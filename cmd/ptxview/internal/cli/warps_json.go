package cli

import (
	"slices"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/model/isa"
	"ptxview/model/warp"
)

type warpsRecord struct {
	Name string `json:"name"`
	export.Place
	Launch    launchRecord    `json:"launch"`
	Complete  bool            `json:"complete"`
	Budget    string          `json:"budget,omitempty"`
	Followed  int64           `json:"warp_instructions"`
	Accesses  []accessRecord  `json:"accesses"`
	Branches  []branchRecord  `json:"branches"`
	Loops     []turnsRecord   `json:"loops"`
	Unreached []int           `json:"unreached"`
	Values    []registerLanes `json:"values,omitzero"`
	pipelineRecord
}

type launchRecord struct {
	Block         warp.Extent `json:"block"`
	Grid          warp.Extent `json:"grid"`
	DynamicShared *int64      `json:"dynamic_shared,omitempty"`
	Assumed       []string    `json:"assumed"`
}

// doubtRecord is what may stand in place of a record's figures, or beside them.
type doubtRecord struct {
	Unknown string `json:"unknown,omitempty"`
	Assumes string `json:"assumes,omitempty"`
}

// In an accessRecord, a figure that is known is never 0.
type accessRecord struct {
	Line            int    `json:"line"`
	Space           string `json:"space,omitempty"`
	Requests        int64  `json:"requests"`
	Lanes           int64  `json:"lanes"`
	Sectors         int64  `json:"sectors,omitempty"`
	IdealSectors    int64  `json:"ideal_sectors,omitempty"`
	Wavefronts      int64  `json:"wavefronts,omitempty"`
	IdealWavefronts int64  `json:"ideal_wavefronts,omitempty"`
	MergedWith      []int  `json:"merged_with,omitempty"`
	doubtRecord
}

type branchRecord struct {
	Line       int    `json:"line"`
	Executed   int64  `json:"executed"`
	Divergent  *int64 `json:"divergent,omitempty"`
	Lanes      int64  `json:"lanes"`
	TakenLanes *int64 `json:"taken_lanes,omitempty"`
	doubtRecord
}

type turnsRecord struct {
	Line   int  `json:"line"`
	Fewest *int `json:"fewest_turns,omitempty"`
	Most   *int `json:"most_turns,omitempty"`
}

type registerLanes struct {
	Register string   `json:"register"`
	Lanes    []string `json:"lanes"`
	// Symbolic has the lanes that are no number and are still known, such as "tile + 128".
	Symbolic []string `json:"symbolic,omitempty"`
}

func warpsRecordOf(m *model.Module, r *warp.Report, withValues bool) *warpsRecord {
	record := &warpsRecord{
		Name: r.Kernel.Name, Place: export.PlaceOf(m, r.Kernel.Line), Complete: r.Complete, Budget: r.Budget,
		Followed: r.Instructions, Launch: launchRecord{Block: r.Block, Grid: r.Grid, Assumed: append([]string{}, r.Assumed...)},
		Accesses: []accessRecord{}, Branches: []branchRecord{}, Loops: []turnsRecord{}, Unreached: []int{},
		pipelineRecord: pipelineRecordOf(r.Pipeline),
	}
	if r.DynamicShared >= 0 {
		record.Launch.DynamicShared = new(r.DynamicShared)
	}
	for i := range r.Findings {
		switch f := &r.Findings[i]; {
		case f.Runs == 0:
			record.Unreached = append(record.Unreached, f.Line)
		case f.IsBranch:
			record.Branches = append(record.Branches, branchRecordOf(f))
		default:
			record.Accesses = append(record.Accesses, accessRecordOf(f))
		}
	}
	record.Unreached = slices.Compact(record.Unreached)
	for _, loop := range r.Loops {
		turns := turnsRecord{Line: loop.Line}
		if loop.Known {
			turns.Fewest, turns.Most = new(loop.Fewest), new(loop.Most)
		}
		record.Loops = append(record.Loops, turns)
	}
	if withValues {
		record.Values = []registerLanes{}
	}
	for _, register := range r.Registers() {
		record.Values = append(record.Values, registerLanesOf(&register))
	}
	return record
}

func accessRecordOf(f *warp.Finding) accessRecord {
	record := accessRecord{Line: f.Line, Requests: f.Runs, Lanes: f.Lanes, doubtRecord: doubtRecord{f.Unknown, f.Assumes}}
	if f.Space != 0 {
		record.Space = f.Space.String()
	}
	if f.Space == isa.Global {
		record.Sectors, record.IdealSectors = f.Count, f.Ideal
	} else {
		record.Wavefronts, record.IdealWavefronts = f.Count, f.Ideal
	}
	if f.Merged != nil {
		self := slices.Index(f.Merged.Lines, f.Line)
		record.MergedWith = slices.Delete(slices.Clone(f.Merged.Lines), self, self+1)
	}
	return record
}

func branchRecordOf(f *warp.Finding) branchRecord {
	record := branchRecord{Line: f.Line, Executed: f.Runs, Lanes: f.Lanes, doubtRecord: doubtRecord{f.Unknown, f.Assumes}}
	if f.HasFigures() {
		record.Divergent = new(f.Count)
	}
	if f.Taken >= 0 {
		record.TakenLanes = new(f.Taken)
	}
	return record
}

func registerLanesOf(r *warp.Register) registerLanes {
	record := registerLanes{Register: r.Name}
	var texts []string
	for lane := range warp.Lanes {
		text := r.Text(lane)
		texts = append(texts, text)
		if state, _, _ := r.Lane(lane); state == warp.Offset {
			text, record.Symbolic = "unknown", []string{}
		}
		record.Lanes = append(record.Lanes, text)
	}
	if record.Symbolic != nil {
		record.Symbolic = texts
	}
	return record
}
