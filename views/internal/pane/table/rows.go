package table

import (
	"cmp"
	"context"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/search"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

// rows is the figures of one load.
type rows struct {
	modules   []measured // by slot
	slots     map[*model.Module]int
	folded    map[*model.Function]string // names in lower case, for the filter
	measuring task.Slot
}

// measured holds a module's rows: from its outline at first, and then in full.
type measured struct {
	module *model.Module
	rows   []*figure.Row
	full   bool
}

// gather returns a row for each function that has come. It measures the next modules
// in the background, and then calls changed.
func (r *rows) gather(w *workspace.Workspace, changed func()) (all []*figure.Row) {
	r.slots = map[*model.Module]int{}
	for slot, m := range w.Modules {
		r.slots[m] = slot
		if slot == len(r.modules) {
			r.modules = append(r.modules, measured{})
		}
		if r.modules[slot].module != m {
			r.modules[slot] = measured{module: m}
			for _, f := range w.Definitions(m) {
				r.modules[slot].rows = append(r.modules[slot].rows, stats.Outline(m, f))
			}
		}
		all = append(all, r.modules[slot].rows...)
	}
	for _, row := range all {
		w.Overlays.Fill(row)
	}
	if !r.measuring.Busy() {
		r.measure(w, changed)
	}
	return all
}

func (r *rows) measure(w *workspace.Workspace, changed func()) {
	const batchInstructions = 1 << 18 // between two updates of the screen
	batch, size := map[int]measured{}, 0
	for slot, m := range r.modules {
		if !m.full && !m.module.Partial && size < batchInstructions {
			batch[slot] = m
			for _, row := range m.rows {
				size += row.Function.InstructionCount
			}
		}
	}
	if len(batch) == 0 {
		return
	}
	store := w.Store
	w.Tasks.Start(&r.measuring, func(ctx context.Context) (func(), error) {
		var failure error
		for slot, m := range batch {
			rows, err := stats.Rows(ctx, store.Analysed(slot, m.module), store.Definitions(m.module))
			batch[slot], failure = measured{m.module, rows, true}, cmp.Or(err, failure)
		}
		return func() {
			for slot, m := range batch {
				r.modules[slot] = m
			}
			changed()
			if failure != nil {
				w.Tasks.Fail(failure)
			}
		}, nil
	})
}

// hasWords reports whether a function's name is one that some words keep.
func (r *rows) hasWords(f *model.Function, words search.Words) bool {
	if words.IsEmpty() {
		return true
	}
	if r.folded == nil {
		r.folded = map[*model.Function]string{}
	}
	if r.folded[f] == "" {
		r.folded[f] = strings.ToLower(f.Names().Full + " " + f.Name)
	}
	return words.HeldBy(r.folded[f])
}
