package occupancy

import (
	"fmt"
	"strings"

	"ptxview/model/isa"
)

// What every GPU from sm_70 onward has in common.
const (
	WarpSize     = 32
	MaxThreads   = 1024 // in a block
	MaxRegisters = 255  // for a thread

	// An SM has four schedulers, each with its own registers. A warp takes its
	// registers from one of them, in whole units.
	schedulers            = 4
	registersPerScheduler = 16 << 10
	registerUnit          = 256
)

// GPU is the limits of one streaming multiprocessor (SM) of an architecture.
type GPU struct {
	Arch      string // "sm_90", also for sm_90a
	MaxWarps  int
	MaxBlocks int

	sharedBytes    int64 // with the largest carveout
	sharedUnit     int64
	sharedReserved int64 // by the driver, for each block
	barriers       int   // 0 where they never run out
}

// gpus holds the limits that NVIDIA publishes in cuda_occupancy.h and in
// cuda/__device/arch_traits.h. The latter omits sm_72, which is as sm_70, and
// sm_101, which became sm_110.
var gpus = []GPU{
	{"sm_70", 64, 32, 96 << 10, 256, 0, 0},
	{"sm_72", 64, 32, 96 << 10, 256, 0, 0},
	{"sm_75", 32, 16, 64 << 10, 256, 0, 0},
	{"sm_80", 64, 32, 164 << 10, 128, 1024, 0},
	{"sm_86", 48, 16, 100 << 10, 128, 1024, 0},
	{"sm_87", 48, 16, 164 << 10, 128, 1024, 0},
	{"sm_88", 48, 16, 100 << 10, 128, 1024, 0},
	{"sm_89", 48, 24, 100 << 10, 128, 1024, 0},
	{"sm_90", 64, 32, 228 << 10, 128, 1024, 64},
	{"sm_100", 64, 32, 228 << 10, 128, 1024, 64},
	{"sm_101", 48, 24, 228 << 10, 128, 1024, 24},
	{"sm_103", 64, 32, 228 << 10, 128, 1024, 64},
	{"sm_110", 48, 24, 228 << 10, 128, 1024, 24},
	{"sm_120", 48, 24, 100 << 10, 128, 1024, 24},
	{"sm_121", 48, 24, 100 << 10, 128, 1024, 24},
}

// For returns the limits of an architecture such as "sm_90" or "sm_90a".
func For(arch string) (GPU, error) {
	target, _ := isa.ParseTarget(arch)
	plain := isa.Target{Number: target.Number}.String()
	for _, gpu := range gpus {
		if gpu.Arch == plain && target.Known() {
			return gpu, nil
		}
	}
	return GPU{}, fmt.Errorf("no limits are known for %q: choose from %s", arch, strings.Join(Architectures(), ", "))
}

// Architectures lists those that [For] knows, oldest first.
func Architectures() []string {
	names := make([]string, len(gpus))
	for i, gpu := range gpus {
		names[i] = gpu.Arch
	}
	return names
}

// RegistersFor returns the most registers for a thread at which some warps fit on an SM.
func RegistersFor(warps int) int {
	perScheduler := (warps + schedulers - 1) / schedulers
	units := registersPerScheduler / registerUnit / perScheduler
	return min(units*registerUnit/WarpSize, MaxRegisters)
}

// maxShared returns the most shared memory that one block may opt in to.
func (g GPU) maxShared() int64 { return g.sharedBytes - g.sharedReserved }
