package program

import "ptxview/model/isa"

// Threads is what a function's use of %tid says about each axis of its block.
type Threads [3]struct {
	Read bool
	// Tile is the n of a sum such as n·ctaid + tid, or 0. A block is often that wide.
	Tile int
}

// findThreads looks at all the code, in order, and so mostly sees a register's write before its reads.
func findThreads(r *registers) (threads Threads) {
	type role struct {
		axis int // of the thread's index, plus 1
		tile int // what the block's index has been multiplied by
	}
	roles := map[Reg]role{}
	// Most instructions have no source with a role.
	hasRole := make([]bool, len(r.all))
	for i := range r.code {
		in := &r.code[i]
		if in.Op != OpSpecial && !hasRole[in.From[0]] && !hasRole[in.From[1]] {
			continue
		}
		a, b, by := roles[in.From[0]], roles[in.From[1]], &r.all[in.From[1]]
		var result role
		switch {
		case in.Op == OpSpecial && Special(in.Kind) == ThreadIndex:
			result.axis, threads[in.Index].Read = int(in.Index)+1, true
		case in.Op == OpSpecial && Special(in.Kind) == BlockIndex:
			result.tile = 1
		case in.Op == OpMove || in.Op == OpExtend:
			result = a
		case in.Op == OpMultiply && by.isConstant && by.constant <= 1024:
			result.tile = a.tile * int(by.constant)
		case in.Op == OpShiftLeft && by.isConstant && by.constant <= 10:
			result.tile = a.tile << by.constant
		case in.Op == OpAdd || in.Op == OpBitwise && isa.Operation(in.Kind) == isa.OpOr:
			axis, tile := max(a.axis, b.axis), max(a.tile, b.tile)
			if axis > 0 && tile > 1 && threads[axis-1].Tile == 0 {
				threads[axis-1].Tile = tile
			}
		}
		if result != (role{}) && in.To != 0 {
			roles[in.To], hasRole[in.To] = result, true
		}
	}
	return threads
}
