package ncu

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ptxview/model/profile"
)

// Reason is why a warp did not issue an instruction, in plain words.
type Reason struct {
	Label   string // two or three words
	Meaning string // a sentence or two, or "" for a reason that is not known here
}

var reasons = map[string]Reason{
	longScoreboard:       {"memory wait", "It needs the result of an earlier access to global, local or texture memory."},
	shortScoreboard:      {"shared or math wait", "It needs an earlier result from shared memory, a shuffle, a special register or the unit for functions such as sin."},
	atBarrier:            {"barrier", "The warp has reached a barrier, and other warps have not."},
	"membar":             {"fence", "A fence is waiting for the warp's earlier accesses to be seen."},
	"wait":               {"fixed latency", "The instruction before it takes a few cycles. More warps or more independent work would hide that."},
	"selected":           {"issuing", "This is no stall: the warp issued the instruction."},
	"not_selected":       {"ready", "The warp could go on, and the scheduler took another. There are enough warps here."},
	"math_pipe_throttle": {"math unit busy", "Other warps are using the unit that it needs."},
	"mio_throttle":       {"shared queue full", "The queue for shared memory, shuffles and special functions is full. Fewer, wider accesses without conflicts would drain it."},
	"lg_throttle":        {"global queue full", "The queue for global and local accesses is full. Fewer, wider and coalesced ones would drain it."},
	"tex_throttle":       {"texture queue full", "The queue for textures is full. On some GPUs f64 arithmetic goes through it too."},
	"imc_miss":           {"constant miss", "A parameter or a constant was not in the cache, as is usual when a kernel starts."},
	"no_instructions":    {"instruction fetch", "The instruction had not been fetched yet, as after a jump or in a very large loop."},
	"branch_resolving":   {"branch", "The target of a branch was being worked out."},
	"dispatch_stall":     {"dispatch", "The dispatcher held the instruction back for a conflict."},
	"drain":              {"draining stores", "The warp has ended, and its stores are not done."},
	"sleeping":           {"asleep", "All of the warp's threads are asleep or have yielded."},
	"gmma":               {"wgmma wait", "The warp is waiting for a wgmma."},
	"warpgroup_arrive":   {"warpgroup wait", "The warp is at a wgmma fence or wait, for the rest of its warpgroup."},
	"misc":               {"other", "The hardware gives no reason."},
}

// ReasonFor explains one by the profiler's name for it.
func ReasonFor(name string) Reason {
	if reason, ok := reasons[name]; ok {
		return reason
	}
	return Reason{Label: strings.ReplaceAll(name, "_", " ")}
}

// Percent writes a share from 0 to 1 in at most four columns: "41%", "2.5%", "<.1%".
func Percent(share float64) string {
	switch percent := 100 * share; {
	case percent == 0:
		return "0%"
	case percent < 0.05:
		return "<.1%"
	case percent < 9.95:
		return fmt.Sprintf("%.1f%%", percent)
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}

// Time writes nanoseconds with three digits or so: "23.4 ms".
func Time(nanoseconds float64) string {
	value, units := nanoseconds, []string{"ns", "µs", "ms", "s"}
	for len(units) > 1 && math.Abs(value) >= 999.5 {
		value, units = value/1000, units[1:]
	}
	decimals := 0
	for limit := 99.95; units[0] != "ns" && decimals < 2 && math.Abs(value) < limit; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + " " + units[0]
}

// Extent writes a grid or a block without the axes at its end that are 1, or "" for none.
func Extent(extent [3]int) string {
	if extent == [3]int{} {
		return ""
	}
	text := fmt.Sprintf("%d×%d×%d", extent[0], extent[1], extent[2])
	return strings.TrimSuffix(strings.TrimSuffix(text, "×1"), "×1")
}

// Detail is one thing that is known of a launch as a whole. Its Value is "" if it is not.
type Detail struct{ Name, Value string }

// Details returns the same ones for every launch, with its time first.
func Details(l *profile.Launch) []Detail {
	write := func(f profile.Fact, format func(float64) string) string {
		if value, known := l.Fact(f); known {
			return format(value)
		}
		return ""
	}
	percent := func(value float64) string { return Percent(value / 100) }
	return []Detail{
		{"time", write(profile.Duration, Time)},
		{"grid", Extent(l.Grid)},
		{"block", Extent(l.Block)},
		{"registers", write(profile.Registers, func(n float64) string { return fmt.Sprintf("%.0f", n) })},
		{"occupancy", write(profile.Occupancy, percent)},
		{"compute", write(profile.ComputeThroughput, percent)},
		{"memory", write(profile.MemoryThroughput, percent)},
	}
}

// Summary returns the details that are known, each as a few words.
func Summary(l *profile.Launch) (parts []string) {
	for _, detail := range Details(l) {
		if detail.Value != "" {
			parts = append(parts, strings.TrimPrefix(detail.Name+" "+detail.Value, "time "))
		}
	}
	if binary := l.Binary(); binary != nil && binary.IsDebug {
		parts = append(parts, "a debug build (-G), which is not optimised")
	}
	return parts
}

// StallWords writes one reason with its part of some samples: "memory wait 82%".
func StallWords(c *profile.Counts, stall profile.Stall) string {
	return ReasonFor(stall.Reason).Label + " " + Percent(ratio(stall.Samples, c.Of[profile.Samples]))
}

// Waste returns what some accesses cost beyond their ideal, as in "32× the ideal wavefronts".
func Waste(c *profile.Counts) (parts []string) {
	const worthSaying = 1.1
	add := func(noun string, cost, ideal profile.Counter) {
		if times := ratio(c.Of[cost], c.Of[ideal]); times >= worthSaying {
			parts = append(parts, Times(times)+" the ideal "+noun)
		}
	}
	add("sectors", profile.Sectors, profile.IdealSectors)
	add("wavefronts", profile.Wavefronts, profile.IdealWavefronts)
	return parts
}

// Times writes a factor: "32×", "1.5×".
func Times(factor float64) string {
	return strings.TrimSuffix(fmt.Sprintf("%.1f", factor), ".0") + "×"
}

// Where writes where an instruction is in its function, as nvdisasm does.
func (in *Instruction) Where() string {
	if in.Routine == nil {
		return fmt.Sprintf("%#x", in.Address)
	}
	return fmt.Sprintf("%04x", in.Offset)
}

// Name calls an instruction by its line of PTX, or else by its address.
func (in *Instruction) Name() string {
	if in.Place.Number > 0 {
		return fmt.Sprint("line ", in.Place.Number)
	}
	return in.Where()
}

// Why says in a few words where the time of some instructions went: their main stall, the
// line that they waited for, and what their accesses wasted.
func (r *Run) Why(c *profile.Counts, instructions []*Instruction, name func(*Instruction) string) string {
	var parts []string
	if len(c.Stalls) > 0 {
		words := StallWords(c, c.Stalls[0])
		if awaited := r.Awaited(instructions, c.Stalls[0].Reason); len(awaited) > 0 {
			words += " on " + name(awaited[0])
		}
		parts = append(parts, words)
	}
	return strings.Join(append(parts, Waste(c)...), ", ")
}

// Lack is a set of things that a report does not have for a launch.
type Lack uint8

// What a launch may lack.
const (
	NoCode Lack = 1 << iota
	NoPTX
	NoCounters
)

// LackOf returns what a report lacks for a launch.
func LackOf(l *profile.Launch) (lack Lack) {
	switch {
	case len(l.Functions) == 0 && l.Kind == profile.Kernel:
		lack = NoCode
	case len(l.Functions) > 0 && !l.HasPTX():
		lack = NoPTX
	}
	if !l.Has(profile.Samples) || !l.Has(profile.Executed) {
		lack |= NoCounters
	}
	return lack
}

// Advice names the flags that would add what is lacking, or returns "".
func (lack Lack) Advice() string {
	var parts []string
	if lack&NoCode != 0 {
		parts = append(parts, "for the code, profile with ncu --import-sass yes")
	}
	if lack&NoPTX != 0 {
		parts = append(parts, "for the PTX, compile with nvcc -lineinfo")
	}
	if lack&NoCounters != 0 {
		parts = append(parts, "for the counters of each line, profile kernels with ncu --section SourceCounters or --set full")
	}
	return strings.Join(parts, "; ")
}
