package ncu

import (
	"math"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/profile"
)

// Figures is the measured overlay of a kernel: one of its launches.
type Figures struct {
	Launch *profile.Launch
	total  func() *profile.Counts // nil if they cannot be unpacked
}

// NewFigures does no work yet.
func NewFigures(l *profile.Launch) *Figures {
	return &Figures{Launch: l, total: sync.OnceValue(func() *profile.Counts {
		counted, err := l.Unpack()
		if err != nil {
			return nil
		}
		total := new(profile.Counts)
		for _, c := range counted {
			total.Add(&c.Counts)
		}
		return total
	})}
}

// Kind implements [figure.Overlay].
func (*Figures) Kind() figure.Kind { return figure.Measured }

// Columns are the measured part of the kernel table.
var Columns = figure.Table{
	factColumn("duration_ns", "ns", "nanoseconds that the longest launch in a report took", profile.Duration),
	column("launches", "runs", "launches in the report", func(f *Figures) (int64, bool) {
		return int64(len(f.Launch.Binary().Launches(f.Launch.Name))), true
	}),
	factColumn("launch_registers", "reg", "registers of a thread in the longest launch", profile.Registers),
	factColumn("occupancy_percent", "occ%", "its achieved occupancy", profile.Occupancy),
	factColumn("compute_percent", "sm%", "its throughput of compute, as a part of the peak", profile.ComputeThroughput),
	factColumn("memory_percent", "mem%", "its throughput of memory, as a part of the peak", profile.MemoryThroughput),
	excessColumn("excess_sectors", "+sectors", "its global sectors above the ideal", profile.Sectors, profile.IdealSectors),
	excessColumn("excess_wavefronts", "+waves", "its shared wavefronts above the ideal", profile.Wavefronts, profile.IdealWavefronts),
}

func column(key, heading, help string, read func(*Figures) (int64, bool)) *figure.Column {
	return &figure.Column{
		Key: key, Group: "measured", Heading: heading, Help: help, Kind: figure.Measured, Unit: figure.Other,
		Value:  figure.Reading(read),
		Exempt: func(r *figure.Row) bool { return r.Function.Kind == model.Func },
	}
}

func factColumn(key, heading, help string, fact profile.Fact) *figure.Column {
	return column(key, heading, help, func(f *Figures) (int64, bool) {
		value, known := f.Launch.Fact(fact)
		if !known {
			return 0, false
		}
		return int64(math.Round(value)), true
	})
}

func excessColumn(key, heading, help string, cost, ideal profile.Counter) *figure.Column {
	excess := func(c *profile.Counts) int64 { return max(c.Of[cost]-c.Of[ideal], 0) }
	c := column(key, heading, help, func(f *Figures) (int64, bool) {
		// A kernel with no such access has no such counter, though its other accesses were counted.
		wasCounted := f.Launch.Has(ideal) || f.Launch.Has(profile.Sectors) || f.Launch.Has(profile.Wavefronts)
		if !wasCounted || f.total() == nil {
			return 0, false
		}
		return excess(f.total()), true
	})
	c.Statements = func(r *figure.Row, code *analysis.Function) (statements []int) {
		f, ok := figure.Of[*Figures](r)
		if !ok {
			return nil
		}
		for statement, line := range Measure(f.Launch).In(code) {
			if excess(&line.Counts) > 0 {
				statements = append(statements, statement)
			}
		}
		return statements
	}
	return c
}
