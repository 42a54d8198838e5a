package diff

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/stats"
)

// Figure is one column of the kernel table, before and after.
type Figure struct {
	*stats.Column
	Old, New       int64
	HasOld, HasNew bool // false where the build lacks the function, or the value is unknown
}

// Figures returns the summary of a function that is not the same: the columns
// of the kernel table that are above 0 in either build.
func (f *Function) Figures() []Figure {
	var figures []Figure
	rows := slices.DeleteFunc([]*stats.Row{f.Old.Stats, f.New.Stats}, func(r *stats.Row) bool { return r == nil })
	if len(rows) == 0 {
		return nil
	}
	for _, column := range stats.Shown(rows) {
		figure := Figure{Column: column}
		if f.Old.Stats != nil {
			figure.Old, figure.HasOld = column.Value(f.Old.Stats)
		}
		if f.New.Stats != nil {
			figure.New, figure.HasNew = column.Value(f.New.Stats)
		}
		if figure.HasOld && figure.Old > 0 || figure.HasNew && figure.New > 0 {
			figures = append(figures, figure)
		}
	}
	return figures
}

func measure(ctx context.Context, functions []*Function) error {
	byModule := map[*model.Module][]*Side{}
	for _, f := range functions {
		for _, side := range []*Side{&f.Old, &f.New} {
			if f.Status != Same && side.Function != nil {
				byModule[side.Module] = append(byModule[side.Module], side)
			}
		}
	}
	for module, sides := range byModule {
		outlines := make([]*model.Function, len(sides))
		for i, side := range sides {
			outlines[i] = side.Function
		}
		rows, err := stats.Rows(ctx, module, outlines)
		if err != nil {
			return err
		}
		for i, side := range sides {
			side.Stats = rows[i]
		}
	}
	return nil
}
