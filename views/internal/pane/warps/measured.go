package warps

import (
	"math"
	"slices"

	"ptxview/model/isa"
	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/model/warp"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

// addMeasured puts what a profiler counted for an access under its verdict, and reports whether they differ.
func (f feature) addMeasured(at pane.Statement, finding *warp.Finding, section *widget.Section) (differs bool) {
	heat := f.host.Workspace().Measured.Of(at.Code.Outline)
	if heat == nil || finding.IsBranch || !finding.HasFigures() {
		return false
	}
	noun, cost, ideal := "wavefronts", profile.Wavefronts, profile.IdealWavefronts
	if finding.Space == isa.Global {
		noun, cost, ideal = "sectors", profile.Sectors, profile.IdealSectors
	}
	line := heat.At(at.Code.Module.Profile, at.Syntax().Line)
	if line == nil || line.Of[ideal] == 0 || finding.Ideal == 0 {
		return false
	}
	measured := float64(line.Of[cost]) / float64(line.Of[ideal])
	workedOut := float64(finding.Count) / float64(finding.Ideal)

	const tolerance = 0.1 // The edges of a grid differ a little from its first block.
	differs = math.Abs(measured-workedOut) > tolerance*workedOut
	words := paint.Dim("The report measured the same.")
	if differs {
		words = paint.Text(paint.Warning, "Measured "+ncu.Times(measured)+" the ideal "+noun+", but worked out "+ncu.Times(workedOut)+".")
		section.Below = append(section.Below, paint.Dim("A report has no arguments, and counts all blocks."))
	}
	section.Above = slices.Insert(section.Above, 1, words)
	return differs
}
