package measured

import (
	"context"
	"fmt"

	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/model/ptxas"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// launchReport is what is known of a launch that has no PTX: its figures, and its hottest machine instructions.
type launchReport struct {
	*widget.List
	heat    *workspace.Heat
	hottest []*ncu.Instruction
	texts   map[*ncu.Instruction]string
	textErr error // why some have no text
}

func (m *Measured) showWithoutPTX(heat *workspace.Heat) {
	const most = 200
	hottest := heat.Hottest()
	r := &launchReport{List: &widget.List{Title: m.nameOf(heat.Launch), Reading: true}, heat: heat}
	r.hottest = hottest[:min(len(hottest), most)]
	r.SetBuilder(r.build)
	m.host.ShowReport(r)

	tasks, tools, listed := m.host.Workspace().Tasks, m.tools, r.hottest
	tasks.Start(&m.state().disassembling, tasks.Untidy(func(ctx context.Context) (func(), error) {
		texts, err := textsOf(ctx, tools, listed)
		return func() {
			r.texts, r.textErr = texts, err
			r.Invalidate()
		}, nil
	}))
}

// textsOf disassembles the routines of some instructions.
func textsOf(ctx context.Context, tools ptxas.Options, instructions []*ncu.Instruction) (map[*ncu.Instruction]string, error) {
	texts, byOffset := map[*ncu.Instruction]string{}, map[*ncu.Routine]map[uint64]string{}
	for _, in := range instructions {
		if in.Routine != nil && byOffset[in.Routine] == nil {
			listing, err := ptxas.DisassembleProfiled(ctx, tools, profile.PTX{Binary: in.Routine.Binary}, in.Routine.Name)
			if err != nil {
				return texts, err
			}
			byOffset[in.Routine] = map[uint64]string{}
			for _, one := range listing.Instructions {
				byOffset[in.Routine][uint64(one.Address)] = one.String()
			}
		}
		texts[in] = byOffset[in.Routine][in.Offset]
	}
	return texts, nil
}

func (r *launchReport) build(l *widget.List, width int) {
	const widestText = 52
	addLaunch(l, r.heat.Launch, width)
	addStalls(l, r.heat, width)
	if len(r.hottest) == 0 {
		return
	}
	l.AddHeading("Hottest machine instructions", "share of the "+r.heat.Whole())
	if r.textErr != nil {
		l.AddProse(paint.Faint, fmt.Sprint("Their text is missing: ", r.textErr), 2, width)
	}
	for _, in := range r.hottest {
		l.Add(widget.Entry{Draw: func(width int) paint.Line {
			row := code.Heat(r.heat.Share(&in.Counts)).Indent(2).Add(paint.Faint, "  "+in.Where()+"  ")
			if r.texts[in] != "" {
				row = row.Join(paint.Text(paint.Plain, r.texts[in]).Fit(min(width*2/5, widestText))).Add(paint.Plain, "  ")
			}
			return row.Add(paint.Faint, r.heat.Why(&in.Counts, []*ncu.Instruction{in}, (*ncu.Instruction).Where))
		}})
	}
}
