package diff

import (
	"context"

	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/warp"
)

// WorkOut follows the warps of the functions that differ, in both builds, and adds that to their figures.
func (r *Report) WorkOut(ctx context.Context, launch warp.Launch) error {
	rows := map[*analysis.Module][]*figure.Row{}
	for _, f := range r.Functions {
		for _, side := range []*Side{&f.Old, &f.New} {
			if f.Status != Same && side.Stats != nil {
				rows[side.unit.analysed] = append(rows[side.unit.analysed], side.Stats)
			}
		}
	}
	for module, rows := range rows {
		err := warp.NewFollower(module, warp.Options{Launch: launch}).Fill(ctx, rows)
		if err != nil {
			return err
		}
	}
	return nil
}

// ChangedInstructions returns how many [Report.WorkOut] would go through.
func (r *Report) ChangedInstructions() (count int) {
	for _, f := range r.Functions {
		for _, side := range []*Side{&f.Old, &f.New} {
			if f.Status != Same && side.Function != nil {
				count += side.Function.InstructionCount
			}
		}
	}
	return count
}
