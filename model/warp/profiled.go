package warp

import (
	"cmp"
	"math"

	"ptxview/model"
	"ptxview/model/profile"
)

// withProfile fills in what a launch leaves open from a kernel's launch in a profiler's
// report, if its module is from one. It reports whether that gave the block.
func (l Launch) withProfile(m *model.Module, kernel *model.Function) (_ *Launch, gaveBlock bool) {
	profiled := m.Profile.Chosen(kernel.Name, l.Profiled)
	if profiled == nil {
		return &l, false
	}
	// A damaged report may have sizes that no GPU launches.
	block, _ := ParseBlock(Extent(profiled.Block).join(","))
	grid, _ := ParseGrid(Extent(profiled.Grid).join(","))
	gaveBlock = l.Block == Extent{} && block != Extent{}
	l.Block, l.Grid = cmp.Or(l.Block, block), cmp.Or(l.Grid, grid)
	if bytes, known := profiled.Fact(profile.DynamicShared); known && bytes <= math.MaxInt32 && l.DynamicShared == nil {
		l.DynamicShared = new(int64(bytes))
	}
	return &l, gaveBlock
}
