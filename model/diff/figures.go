package diff

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/stats"
)

// Figure is one column of the kernel table, before and after.
type Figure struct {
	*figure.Column
	Old, New       int64
	HasOld, HasNew bool // false where the build lacks the function, or the value is unknown
}

// Figures returns the summary of a function that is not the same: the columns
// of the kernel table that are above 0 in either build.
func (f *Function) Figures() []Figure {
	var figures []Figure
	rows := slices.DeleteFunc([]*figure.Row{f.Old.Stats, f.New.Stats}, func(r *figure.Row) bool { return r == nil })
	if len(rows) == 0 {
		return nil
	}
	for _, column := range stats.Columns.Shown(rows) {
		value := Figure{Column: column}
		if f.Old.Stats != nil {
			value.Old, value.HasOld = column.Value(f.Old.Stats)
		}
		if f.New.Stats != nil {
			value.New, value.HasNew = column.Value(f.New.Stats)
		}
		if value.HasOld && value.Old > 0 || value.HasNew && value.New > 0 {
			figures = append(figures, value)
		}
	}
	return figures
}

func measure(ctx context.Context, functions []*Function) error {
	byModule := map[*analysis.Module][]*Side{}
	for _, f := range functions {
		for _, side := range []*Side{&f.Old, &f.New} {
			if f.Status != Same && side.Function != nil {
				byModule[side.unit.analysed] = append(byModule[side.unit.analysed], side)
			}
		}
	}
	for module, sides := range byModule {
		// A function that the user has paired may be on two sides.
		var outlines []*model.Function
		indexOf := map[*model.Function]int{}
		for _, side := range sides {
			if _, known := indexOf[side.Function]; !known {
				indexOf[side.Function] = len(outlines)
				outlines = append(outlines, side.Function)
			}
		}
		rows, err := stats.Rows(ctx, module, outlines)
		if err != nil {
			return err
		}
		for _, side := range sides {
			side.Stats = rows[indexOf[side.Function]]
		}
	}
	return nil
}
