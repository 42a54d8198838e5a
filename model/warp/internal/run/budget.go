package run

import "context"

// budget counts the operations of a run.
type budget struct {
	ctx context.Context
	// total is for the block, and size that of the kernel's code.
	total, warps, size int

	spent     int
	warpStart int
	nextCheck int
}

func (b *budget) startWarp() { b.warpStart = b.spent }

// tight reports whether loops should now be cut short even if their count is known.
// Only totals are gained by running them out, so that is sooner once totals are lost.
func (b *budget) tight(totalsLost bool) bool {
	share := b.total / b.warps
	if totalsLost {
		share = min(share, 1<<13+8*b.size)
	}
	return b.spent-b.warpStart > share
}

// over reports whether the run must stop.
func (b *budget) over() bool {
	if b.spent < b.nextCheck {
		return false
	}
	if b.spent > 2*b.total || b.ctx.Err() != nil {
		return true
	}
	b.nextCheck = b.spent + 1<<12
	return false
}
