package export

import (
	"math"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/ncu"
	"ptxview/model/profile"
)

// Launch is the record of one in a profiler's report.
type Launch struct {
	Input     string `json:"input"`
	Member    string `json:"member,omitempty"`
	Module    *int   `json:"module,omitempty"`
	Target    string `json:"target,omitempty"`
	Index     int    `json:"launch"`
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Demangled string `json:"demangled"`
	GPU       string `json:"gpu,omitempty"`
	Grid      [3]int `json:"grid,omitzero"`
	Block     [3]int `json:"block,omitzero"`

	Duration      *int64   `json:"duration_ns,omitempty"`
	Registers     *int64   `json:"registers,omitempty"`
	StaticShared  *int64   `json:"static_shared,omitempty"`
	DynamicShared *int64   `json:"dynamic_shared,omitempty"`
	Occupancy     *float64 `json:"occupancy_percent,omitempty"`
	Compute       *float64 `json:"compute_percent,omitempty"`
	Memory        *float64 `json:"memory_percent,omitempty"`
}

// LaunchOf returns the record of a launch in an input.
func LaunchOf(origin model.Origin, l *profile.Launch) Launch {
	exact := func(f profile.Fact) *float64 {
		if value, known := l.Fact(f); known {
			return &value
		}
		return nil
	}
	whole := func(f profile.Fact) *int64 {
		if value := exact(f); value != nil {
			return new(int64(math.Round(*value)))
		}
		return nil
	}
	record := Launch{
		Input: origin.Input, Member: origin.Member, Index: l.Index, Kind: l.Kind.String(),
		Name: l.Name, Demangled: (&model.Function{Name: l.Name}).Names().Full, GPU: l.GPU, Grid: l.Grid, Block: l.Block,
		Duration: whole(profile.Duration), Registers: whole(profile.Registers),
		StaticShared: whole(profile.StaticShared), DynamicShared: whole(profile.DynamicShared),
		Occupancy: exact(profile.Occupancy), Compute: exact(profile.ComputeThroughput), Memory: exact(profile.MemoryThroughput),
	}
	if binary := l.Binary(); binary != nil {
		record.Target = binary.Target
		if len(binary.Modules) == 1 {
			record.Module = new(binary.Modules[binary.FirstPTX().Section])
		}
	}
	return record
}

// Measured is the record of the measured columns of a row, by their keys, with the number of the "launch".
type Measured map[string]int64

func measuredIn(r *figure.Row) Measured {
	figures, ok := figure.Of[*ncu.Figures](r)
	if !ok {
		return nil
	}
	record := Measured{"launch": int64(figures.Launch.Index)}
	for _, c := range ncu.Columns {
		if value, known := c.Value(r); known {
			record[c.Key] = value
		}
	}
	return record
}

// Counters is the record of some machine instructions' counts. Those of memory are left
// out where there is no such access.
type Counters struct {
	Samples         *int64           `json:"samples,omitempty"`
	Executed        *int64           `json:"executed,omitempty"`
	Lanes           *int64           `json:"lanes,omitempty"`
	Divergent       int64            `json:"divergent,omitempty"`
	Sectors         int64            `json:"sectors,omitempty"`
	IdealSectors    int64            `json:"ideal_sectors,omitempty"`
	Wavefronts      int64            `json:"wavefronts,omitempty"`
	IdealWavefronts int64            `json:"ideal_wavefronts,omitempty"`
	Stalls          map[string]int64 `json:"stalls,omitzero"`
}

// CountersOf returns the record of some counts in a launch.
func CountersOf(l *profile.Launch, c *profile.Counts) Counters {
	known := func(counter profile.Counter) *int64 {
		if l.Has(counter) {
			return &c.Of[counter]
		}
		return nil
	}
	record := Counters{
		Samples: known(profile.Samples), Executed: known(profile.Executed), Lanes: known(profile.Lanes),
		Divergent: c.Of[profile.Divergent], Sectors: c.Of[profile.Sectors], IdealSectors: c.Of[profile.IdealSectors],
		Wavefronts: c.Of[profile.Wavefronts], IdealWavefronts: c.Of[profile.IdealWavefronts],
	}
	if l.Has(profile.Stalled) {
		record.Stalls = map[string]int64{}
	}
	for _, stall := range c.Stalls {
		record.Stalls[stall.Reason] = stall.Samples
	}
	return record
}
