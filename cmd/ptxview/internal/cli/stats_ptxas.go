package cli

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/model/stats"
)

// assemblies runs ptxas on several modules at once, and gives rows its figures.
type assemblies struct {
	running errgroup.Group
	runs    []*assembly
	runOf   map[*stats.Row]*assembly
}

// assembly is one run of ptxas on a module.
type assembly struct {
	module  *model.Module // for messages
	rows    []*stats.Row  // its kernels
	version string
	result  *ptxas.Result
	err     error
}

// start assembles the selected kernels of m in the background, as soon as there is room.
func (as *assemblies) start(ctx context.Context, assembler *ptxas.Assembler, run *assembly, m *model.Module, selected []*model.Function) {
	// One ptxas can take a gigabyte.
	const maxAssemblers = 4
	if len(as.runs) == 0 {
		as.running.SetLimit(min(runtime.GOMAXPROCS(0), maxAssemblers))
	}
	var kernels []*model.Function // none stands for the whole module
	if len(selected) < len(m.Functions) {
		kernels = slices.DeleteFunc(slices.Clone(selected), func(f *model.Function) bool { return f.Kind != model.Entry || !f.Defined })
	}
	as.runs, run.version = append(as.runs, run), assembler.Version
	as.running.Go(func() error {
		run.result, run.err = assembler.Assemble(ctx, m, kernels...)
		return nil
	})
}

// finish waits for the runs, and reports on them in order.
func (as *assemblies) finish(ctx context.Context, a *app) {
	if _ = as.running.Wait(); ctx.Err() != nil {
		return
	}
	as.runOf = map[*stats.Row]*assembly{}
	for _, run := range as.runs {
		if run.result != nil {
			for _, d := range run.result.Diagnostics {
				a.diagnose(run.module, d)
			}
			for _, note := range run.result.Notes {
				a.message(moduleName(run.module), "warning", note)
			}
		}
		if run.err != nil {
			a.fail(moduleName(run.module), run.err)
			continue
		}
		for _, r := range run.rows {
			if k, ok := run.result.Kernels[r.Function.Name]; ok {
				as.runOf[r] = run
				r.Assembled = &stats.Assembled{Registers: int64(k.Registers), StackBytes: k.StackBytes, SpillStoreBytes: k.SpillStoreBytes, SpillLoadBytes: k.SpillLoadBytes}
			}
		}
	}
}

// commands returns each way that ptxas was run, once.
func (as *assemblies) commands() (lines []string) {
	for _, run := range as.runs {
		if run.err == nil {
			lines = append(lines, fmt.Sprintf("ptxas %s %s", run.version, strings.Join(run.result.Flags, " ")))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

type assembledRecord struct {
	Arch            string   `json:"arch"`
	Flags           []string `json:"flags"`
	Registers       int      `json:"registers"`
	StackBytes      int64    `json:"stack_bytes"`
	SpillStoreBytes int64    `json:"spill_store_bytes"`
	SpillLoadBytes  int64    `json:"spill_load_bytes"`
	SharedBytes     int64    `json:"shared_bytes"`
	Barriers        *int     `json:"barriers,omitempty"`
}

// record returns what ptxas said of a row's kernel, or nil.
func (as *assemblies) record(r *stats.Row) *assembledRecord {
	run := as.runOf[r]
	if run == nil {
		return nil
	}
	k := run.result.Kernels[r.Function.Name]
	record := &assembledRecord{run.result.Arch, run.result.Flags, k.Registers, k.StackBytes, k.SpillStoreBytes, k.SpillLoadBytes, k.SharedBytes, nil}
	if k.HasBarriers {
		record.Barriers = &k.Barriers
	}
	return record
}
