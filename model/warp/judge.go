package warp

import (
	"math/bits"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/merge"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/tally"
	"ptxview/model/warp/internal/value"
)

// judge turns the counts of a run into findings.
type judge struct {
	*wording
	setting  *Setting
	stopped  bool // by the budget
	complete bool
	merged   map[*merge.Wide]*Merged
	// tookRound says that some figures, though not their verdicts, rest on an unknown's stand-in.
	tookRound bool
}

// judge returns the finding at a site. closed is the parts of the launch that closed a way to it.
func (j *judge) judge(f *tally.Function, index int, closed value.Basis) Finding {
	written, site := &f.Program.Sites[index], &f.Sites[index]
	finding := Finding{IsBranch: written.Kind == program.Branches, Runs: site.Runs, Lanes: site.Lanes}
	switch {
	case site.Runs == 0:
		finding.Space = written.Space &^ isa.Generic
		finding.Elsewhere, finding.Settle = j.unreached(closed)
	case finding.IsBranch:
		j.branch(&finding, site)
	default:
		if site.Wide != nil {
			finding.Merged, site = j.mergedOf(f.Program, site.Wide), &f.Sites[site.Wide.Sites[0]]
		}
		j.access(&finding, written, site)
		if written.Space == isa.Generic && site.Spaces&isa.Generic == 0 && closed == 0 && !j.stopped {
			finding.spaces = site.Spaces
		}
	}
	switch {
	case j.stopped:
		finding.Elsewhere, finding.Settle = "the budget ran out before all of the block was followed", ""
	case finding.HasFigures() && finding.Assumes == "":
		finding.Elsewhere, finding.Settle = j.elsewhere(site.Rests)
	}
	return finding
}

func (j *judge) mergedOf(p *program.Program, wide *merge.Wide) *Merged {
	if j.merged[wide] == nil {
		merged := &Merged{Bytes: wide.Bytes}
		for _, site := range wide.Sites {
			merged.Lines = append(merged.Lines, p.Sites[site].Line)
		}
		if j.merged == nil {
			j.merged = map[*merge.Wide]*Merged{}
		}
		j.merged[wide] = merged
	}
	return j.merged[wide]
}

func (j *judge) branch(f *Finding, site *tally.Site) {
	f.Count, f.Taken = site.Divergent, site.Taken
	if site.WasOpen {
		f.Taken = -1
	}
	switch {
	case site.SurelyDivergent:
	case site.Unknown.Kind != 0:
		f.Unknown = j.sentence(unknownTest, site.Unknown).text
	case site.Hinge.Kind != 0:
		f.assume(j.sentence(assumption, site.Hinge))
	}
}

func (f *Finding) assume(s sentence) { f.Assumes, f.Settle = s.text, s.flag }

func (j *judge) access(f *Finding, written *program.Site, site *tally.Site) {
	if bits.OnesCount16(uint16(site.Spaces)) == 1 {
		f.Space = site.Spaces &^ isa.Generic
	}
	switch {
	case written.Kind == program.Unfollowed:
		f.Unknown = "PTX does not say which lane touches which bytes"
	case site.Spaces&isa.Generic != 0:
		f.Unknown = j.sentence(unknownSpace, site.Unknown).text
	case f.Space == 0:
		f.Unknown = "the address is now in one state space and now in another"
	case site.Unknown.Kind != 0:
		f.Unknown = j.sentence(unknownAddress, site.Unknown).text
	}
	if !f.HasFigures() {
		return
	}

	f.Count, f.Ideal = site.Count, site.Ideal
	// Without totals, nothing says how lean and wasteful requests weigh against each other.
	isMixed := f.Space == isa.Global && site.MayBeLean && site.MayWaste && !j.complete
	holds := site.Least == site.Most || holdsThroughout(f, site) && !isMixed
	switch {
	case !holds && site.Slack.IsData():
		f.Unknown, f.Count, f.Ideal = j.sentence(unknownAddress, site.Slack).text, 0, 0
		return
	case !holds && site.Slack.Kind == tally.OnDistance && site.Hinge.Kind != tally.OnStandIn:
		f.assume(j.distance(site.Slack, f, written.Bytes))
	case site.Hinge.Kind != 0 && (site.Hinge.Kind != tally.OnSource || !f.IsWasteful()):
		f.assume(j.sentence(assumption, site.Hinge))
	case !holds:
		f.assume(j.sentence(assumption, site.Slack))
	case isMixed:
		f.Assumes = "assumes that the requests which were followed are typical: some are coalesced and some are not"
	case site.Least != site.Most:
		j.tookRound = true
	}
	if site.Sample != nil {
		f.Request = newRequest(site.Sample, f)
	}
}

// holdsThroughout reports whether the verdict is the same for the least and the most that the access can cost.
func holdsThroughout(f *Finding, site *tally.Site) bool {
	limit := site.Need + 1
	if f.Space == isa.Global {
		limit = 2 * site.Need
	}
	if f.IsWasteful() {
		return site.Least >= limit
	}
	return site.Most < limit
}

func (j *judge) unreached(closed value.Basis) (why, flag string) {
	if closed&(value.Thread|value.BlockShape) != 0 {
		return "a block of " + j.setting.Block.String() + " does not reach it, and another might", "--block"
	}
	return "block 0 does not reach it, and another block might", j.gridFlag()
}

const oneBlock = "--grid 1"

// gridFlag returns the flag that rules out other blocks, unless the grid is given.
func (j *judge) gridFlag() string {
	if j.setting.doubtful&value.GridShape != 0 {
		return oneBlock
	}
	return ""
}

// elsewhere says why a sure verdict may not hold beyond the block that was followed.
func (j *judge) elsewhere(rests value.Basis) (why, flag string) {
	byBlock := rests&(value.Thread|value.BlockShape) != 0
	switch {
	case byBlock && (j.setting.shapeMatters || rests&value.Spread != 0):
		return "the verdict is for a block of " + j.setting.Block.String() + ", which is not certain", "--block"
	case rests&value.Spread != 0:
		return "the verdict is for block 0, and may be another in another block", j.gridFlag()
	}
	return "", ""
}
