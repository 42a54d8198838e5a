package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
)

// assemblies gives rows the assembler's figures, and reports on its runs in order.
// A nil one does nothing, for a command without --ptxas.
type assemblies struct {
	scheduler *ptxas.Scheduler
	version   string
	started   []assembly
	commands  []string
}

type assembly struct {
	*ptxas.Run
	rows []*figure.Row
}

// start assembles the kernels among some rows of a module.
func (as *assemblies) start(ctx context.Context, m *model.Module, rows []*figure.Row) {
	var kernels []*model.Function
	for _, r := range rows {
		if r.Function.Kind == model.Entry {
			kernels = append(kernels, r.Function)
		}
	}
	if as != nil && len(kernels) > 0 {
		as.started = append(as.started, assembly{as.scheduler.Start(ctx, m, kernels), rows})
	}
}

// finish waits for the runs.
func (as *assemblies) finish(ctx context.Context, a *app) {
	if as == nil {
		return
	}
	for _, run := range as.started {
		result, err := run.Wait()
		if ctx.Err() != nil {
			continue
		}
		module := run.rows[0].Module
		if result != nil {
			for _, d := range result.Diagnostics {
				a.diagnose(module, d)
			}
			for _, note := range result.Notes {
				a.message(module.Name(), "warning", note)
			}
		}
		if err != nil {
			a.fail(module.Name(), err)
			continue
		}
		as.commands = append(as.commands, fmt.Sprintf("ptxas %s %s", as.version, strings.Join(result.Flags, " ")))
		for _, r := range run.rows {
			if figures := result.Figures(r.Function); figures != nil {
				r.Set(figures)
			}
		}
	}
}

// notes returns each way that ptxas was run, once.
func (as *assemblies) notes() []string {
	if as == nil {
		return nil
	}
	slices.Sort(as.commands)
	return slices.Compact(slices.Clone(as.commands))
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

// assembledRecordOf returns what ptxas said of a row's kernel, or nil.
func assembledRecordOf(r *figure.Row) *assembledRecord {
	if r == nil {
		return nil
	}
	k, ok := figure.Of[*ptxas.Figures](r)
	if !ok {
		return nil
	}
	record := &assembledRecord{
		Arch: k.Result.Arch, Flags: k.Result.Flags,
		Registers: k.Registers, StackBytes: k.StackBytes, SharedBytes: k.SharedBytes,
		SpillStoreBytes: k.SpillStoreBytes, SpillLoadBytes: k.SpillLoadBytes,
	}
	if k.HasBarriers {
		record.Barriers = &k.Barriers
	}
	return record
}
