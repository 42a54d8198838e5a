// Package occupancy works out how many blocks of a kernel are resident on one SM
// at once, as cudaOccupancyMaxActiveBlocksPerMultiprocessor does for a kernel
// that has the default carveout and opts in to the shared memory it asks for.
package occupancy

// Launch is what one block of a kernel needs.
type Launch struct {
	Threads   int
	Registers int   // for each thread, from ptxas: PTX's own are virtual
	Shared    int64 // bytes, static plus dynamic
	Barriers  int
}

// Resource is something that can run out.
type Resource string

// The resources.
const (
	Registers Resource = "registers"
	Shared    Resource = "shared"
	Warps     Resource = "warps"
	Blocks    Resource = "blocks"
	// Barriers count from sm_90 on, and only for a kernel with more than one.
	Barriers Resource = "barriers"
)

// Limit is how many blocks one resource has room for.
type Limit struct {
	Resource Resource
	Blocks   int
}

// Result is what is resident on one SM. No blocks means that the launch fails.
type Result struct {
	Launch
	Blocks int
	Warps  int
	Limits []Limit // of each resource that the launch uses
}

// LimitedBy returns the resources that have no room for one more block.
func (r Result) LimitedBy() []Resource {
	var tight []Resource
	for _, limit := range r.Limits {
		if limit.Blocks == r.Blocks {
			tight = append(tight, limit.Resource)
		}
	}
	return tight
}

// Occupancy returns what is resident on one SM. A launch past the limits for one
// block or thread has no blocks.
func (g GPU) Occupancy(launch Launch) Result {
	warps := int(units(int64(min(max(launch.Threads, 1), 2*MaxThreads)), WarpSize))
	result := Result{Launch: launch, Blocks: g.MaxBlocks}
	limit := func(resource Resource, legal bool, blocks int) {
		if !legal {
			blocks = 0
		}
		result.Limits = append(result.Limits, Limit{resource, blocks})
		result.Blocks = min(result.Blocks, blocks)
	}
	if registers := min(launch.Registers, MaxRegisters); registers > 0 {
		perWarp := int(units(int64(registers)*WarpSize, registerUnit)) * registerUnit
		limit(Registers, launch.Registers <= MaxRegisters, registersPerScheduler/perWarp*schedulers/warps)
	}
	if shared := min(max(launch.Shared, 0), g.sharedBytes) + g.sharedReserved; shared > 0 {
		limit(Shared, launch.Shared <= g.maxShared(), int(g.sharedBytes/g.sharedUnit/units(shared, g.sharedUnit)))
	}
	limit(Warps, launch.Threads >= 1 && launch.Threads <= MaxThreads, g.MaxWarps/warps)
	limit(Blocks, true, g.MaxBlocks)
	if launch.Barriers > 1 && g.barriers > 0 {
		limit(Barriers, true, g.barriers/launch.Barriers)
	}
	result.Warps = result.Blocks * warps
	return result
}

// units returns how many whole units hold n.
func units(n, unit int64) int64 { return (n + unit - 1) / unit }

// Curve returns the occupancy at each block size from one warp to [MaxThreads].
// It ignores launch.Threads.
func (g GPU) Curve(launch Launch) []Result {
	var curve []Result
	for launch.Threads = WarpSize; launch.Threads <= MaxThreads; launch.Threads += WarpSize {
		curve = append(curve, g.Occupancy(launch))
	}
	return curve
}

// FewerRegisters returns the occupancy at the highest register count that gains a
// block. It is not ok when something else is a limit too.
func (g GPU) FewerRegisters(launch Launch) (better Result, ok bool) {
	now := g.Occupancy(launch).Blocks
	for launch.Registers = min(launch.Registers-1, MaxRegisters); launch.Registers > 0; launch.Registers-- {
		if better = g.Occupancy(launch); better.Blocks > now {
			return better, true
		}
	}
	return Result{}, false
}

// LessShared is like [GPU.FewerRegisters], for shared memory.
func (g GPU) LessShared(launch Launch) (better Result, ok bool) {
	now := g.Occupancy(launch).Blocks
	launch.Shared = g.sharedBytes/int64(now+1)/g.sharedUnit*g.sharedUnit - g.sharedReserved
	if better = g.Occupancy(launch); better.Blocks > now {
		return better, true
	}
	return Result{}, false
}
