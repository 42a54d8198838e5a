package fault

import (
	"fmt"

	"ptxview/model"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// partialArrival is the last barrier that a warp reached while some of its lanes were elsewhere.
type partialArrival struct {
	site
	warp          int
	lanes, absent value.Mask
}

// Barrier implements [run.Observer]. Lanes that are on their way out do not count, since
// a GPU stops waiting for a lane that exits. They do if they then reach another barrier.
func (f *Finder) Barrier(b *run.Barrier) {
	if f.GuessedBlock || b.Lanes == 0 || b.Presence != run.Certain || b.Way&shaky != 0 {
		return
	}
	at, earlier := site{b.Program, b.Site}, f.partial
	f.partial = partialArrival{at, b.Warp, b.Lanes, b.Alive &^ b.Lanes}
	switch {
	case b.Waiting != 0:
		f.split(f.partial, b.Waiting)
	case earlier.warp == b.Warp && earlier.site != at && earlier.absent&b.Lanes != 0:
		f.split(earlier, b.Lanes)
		f.split(f.partial, earlier.lanes)
	}
}

func (f *Finder) split(arrival partialArrival, others value.Mask) {
	f.note(arrival.site, model.Error, true, func() string {
		return fmt.Sprintf("only %d of the %d lanes of warp %d reach this barrier, which needs them all to come together",
			arrival.lanes.Count(), (arrival.lanes | others).Count(), arrival.warp)
	})
}
