package tally

import (
	"ptxview/model/warp/internal/cost"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// unrollingWouldCure reports whether a load that conflicts moves on by its own width in each
// turn of a loop, and would not conflict if ptxas joined those turns into one wide load.
func (t *Tally) unrollingWouldCure(site *Site, a *run.Access, address *value.Value) bool {
	const widest = 16
	written := &a.Program.Sites[a.Site]
	loop := a.Program.Steps[written.Step].Loop
	if !written.Plain || written.Kind != program.Loads || written.Bytes >= widest || site.Wide != nil ||
		loop == program.None || a.Program.Loops[loop].Rolled {
		return false
	}
	addresses := cost.StandIns(address)
	var sum uint64
	for lane := range a.Lanes.All() {
		sum += addresses[lane]
	}
	movesOn := sum == site.nextSum
	site.nextSum = sum + uint64(written.Bytes*a.Lanes.Count())
	if !movesOn || t.IsFinal(a.Program) {
		return false
	}
	start := addresses[a.Lanes.First()]
	for lane := range a.Lanes.All() {
		if addresses[lane]%widest != start%widest {
			return false
		}
		addresses[lane] -= start % widest
	}
	return cost.IsFree(&addresses, a.Lanes, cost.Shape{Bytes: widest, IsLoad: true})
}
