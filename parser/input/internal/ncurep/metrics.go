package ncurep

import (
	"bytes"
	"math"

	"ptxview/model/profile"
)

// metric is what one of the report's metrics is to us. The zero metric is nothing.
type metric struct {
	role    role
	fact    profile.Fact
	counter profile.Counter
	reason  string
}

type role uint8

const (
	isFact role = 1 + iota
	isCounter
	isGPU
	isEntries // the addresses of the functions that ran
)

func fact(f profile.Fact) metric       { return metric{role: isFact, fact: f} }
func counter(c profile.Counter) metric { return metric{role: isCounter, counter: c} }

var metricsByName = map[string]metric{
	"device__attribute_display_name": {role: isGPU},
	"launch__function_pcs":           {role: isEntries},

	"gpu__time_duration.sum":                                           fact(profile.Duration),
	"launch__registers_per_thread":                                     fact(profile.Registers),
	"launch__shared_mem_per_block_static":                              fact(profile.StaticShared),
	"launch__shared_mem_per_block_dynamic":                             fact(profile.DynamicShared),
	"sm__warps_active.avg.pct_of_peak_sustained_active":                fact(profile.Occupancy),
	"sm__throughput.avg.pct_of_peak_sustained_elapsed":                 fact(profile.ComputeThroughput),
	"gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed": fact(profile.MemoryThroughput),

	"smsp__pcsamp_sample_count":                  counter(profile.Samples),
	"inst_executed":                              counter(profile.Executed),
	"thread_inst_executed_true":                  counter(profile.Lanes),
	"smsp__branch_targets_threads_divergent":     counter(profile.Divergent),
	"memory_l2_theoretical_sectors_global":       counter(profile.Sectors),
	"memory_l2_theoretical_sectors_global_ideal": counter(profile.IdealSectors),
	"memory_l1_wavefronts_shared":                counter(profile.Wavefronts),
	"memory_l1_wavefronts_shared_ideal":          counter(profile.IdealWavefronts),

	// Earlier versions had other names for the last four.
	"memory_l2_sectors_global":            counter(profile.Sectors),
	"memory_l2_sectors_global_ideal":      counter(profile.IdealSectors),
	"memory_l2_transactions_global":       counter(profile.Sectors),
	"memory_ideal_l2_transactions_global": counter(profile.IdealSectors),
	"memory_l1_sectors_shared":            counter(profile.Wavefronts),
	"memory_l1_sectors_shared_ideal":      counter(profile.IdealWavefronts),
}

const (
	stallPrefix = "smsp__pcsamp_warps_issue_stalled_"
	// notIssued ends the name of a part of the samples with a reason.
	notIssued = "_not_issued"

	maxReason     = 64
	maxReasons    = 64      // in one launch
	maxMetricName = 1 << 20 // names after so many are passed over
)

// metricTable is the report's table of strings, less those that are no metric of ours.
type metricTable struct {
	byID  map[uint64]metric
	count uint64
}

// extend adds a ProfilerStringTable message, and reports whether it is sound.
func (t *metricTable) extend(message []byte) bool {
	const text = 1
	if t.byID == nil {
		t.byID = map[uint64]metric{}
	}
	f := fields{rest: message}
	for t.count < maxMetricName && f.next() {
		if f.number != text {
			continue
		}
		if m := metricNamed(f.bytes); m.role != 0 {
			t.byID[t.count] = m
		}
		t.count++
	}
	return !f.damaged
}

func metricNamed(name []byte) metric {
	reason, isStall := bytes.CutPrefix(name, []byte(stallPrefix))
	if isStall && len(reason) > 0 && len(reason) <= maxReason && !bytes.HasSuffix(reason, []byte(notIssued)) {
		return metric{role: isCounter, counter: profile.Stalled, reason: string(reason)}
	}
	return metricsByName[string(name)]
}

// The fields of a ProfileMetricValue.
const (
	stringValue = 1 + iota
	floatValue
	doubleValue
	uint32Value
	uint64Value
)

// largest keeps a false value within what an int64 holds.
const largest = 1 << 62

// realOf returns a value of any type, or NaN for one that no metric of ours can have.
func realOf(message []byte) float64 {
	f := fields{rest: message}
	f.next()
	value := math.NaN()
	switch f.number {
	case floatValue:
		value = float64(math.Float32frombits(uint32(f.value)))
	case doubleValue:
		value = math.Float64frombits(f.value)
	case uint32Value, uint64Value:
		value = float64(f.value)
	}
	if value < 0 || value > largest {
		return math.NaN()
	}
	return value
}

// wholeOf is realOf without rounding a large integer, and with 0 for NaN.
func wholeOf(message []byte) uint64 {
	f := fields{rest: message}
	if f.next() && (f.number == uint32Value || f.number == uint64Value) {
		return f.value
	}
	if value := realOf(message); !math.IsNaN(value) {
		return uint64(math.Round(value))
	}
	return 0
}
