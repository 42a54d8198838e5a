package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
	"ptxview/search/query"
)

// assemblies gives rows the assembler's figures, and reports on its runs in order.
// A nil one does nothing, for a command without --ptxas.
type assemblies struct {
	scheduler *ptxas.Scheduler
	version   string
	detail    ptxas.Detail
	started   []assembly
	commands  []string
	said      map[string]bool
	opcodes   sass.Mix // all that were met, by [assemblies.whole]
}

type assembly struct {
	*ptxas.Run
	rows []*figure.Row
}

// start assembles the functions of some rows of a module.
func (as *assemblies) start(ctx context.Context, m *model.Module, rows []*figure.Row) {
	if as == nil || len(rows) == 0 {
		return
	}
	request := ptxas.Request{Detail: as.detail}
	for _, r := range rows {
		request.Functions = append(request.Functions, r.Function)
	}
	as.started = append(as.started, assembly{as.scheduler.Start(ctx, m, request), rows})
}

func fill(rows []*figure.Row, result *ptxas.Result) {
	for _, r := range rows {
		if figures := result.Figures(r.Function); figures != nil {
			r.Set(figures)
		}
	}
}

// finish waits for the runs.
func (as *assemblies) finish(ctx context.Context, a *app) {
	if as == nil {
		return
	}
	for _, run := range as.started {
		result, err := run.Wait()
		if ctx.Err() != nil || !as.report(a, run.rows[0].Module, result, err) {
			continue
		}
		if result.NoSASS != nil {
			as.sayOnce(a, "ptxview", "the figures of the machine code are missing: "+result.NoSASS.Error())
		}
		fill(run.rows, result)
	}
	as.started = nil
}

// report says what there is to say of a run, and reports whether it gave figures.
func (as *assemblies) report(a *app, m *model.Module, result *ptxas.Result, err error) bool {
	if result != nil {
		for _, message := range result.Messages {
			a.diagnose(m, message.Diagnostic())
		}
		for _, caveat := range result.Caveats() {
			as.sayOnce(a, m.Name(), caveat)
		}
	}
	if err != nil {
		a.fail(m.Name(), err)
		return false
	}
	as.commands = append(as.commands, as.command(result))
	return true
}

func (as *assemblies) command(result *ptxas.Result) string {
	return fmt.Sprintf("ptxas %s %s", as.version, strings.Join(result.Flags, " "))
}

// now assembles some functions for an answer that cannot do without all that was asked for.
// It has reported any error that it returns.
func (as *assemblies) now(ctx context.Context, a *app, m *model.Module, functions []*model.Function) (*ptxas.Result, error) {
	result, err := as.whole(ctx, m, functions)
	if ctx.Err() == nil {
		as.report(a, m, result, err)
	}
	return result, err
}

// whole is [assemblies.now] with nothing said.
func (as *assemblies) whole(ctx context.Context, m *model.Module, functions []*model.Function) (*ptxas.Result, error) {
	result, err := as.scheduler.Now(ctx, m, ptxas.Request{Functions: functions, Detail: as.detail})
	if err != nil {
		return result, err
	}
	for _, f := range functions {
		if figures := result.Figures(f); figures != nil && figures.SASS != nil {
			maps.Copy(as.opcodes, figures.SASS.Mix())
		}
	}
	return result, result.NoSASS
}

// slips returns the sass: terms that may not mean what they seem to.
func (as *assemblies) slips(queries ...*query.Query) (slips []query.MachineSlip) {
	if as == nil || len(as.opcodes) == 0 {
		return nil
	}
	for _, q := range queries {
		slips = append(slips, q.MachineSlips(as.opcodes)...)
	}
	return slips
}

// sayOnce keeps a library from repeating a warning for each of its modules.
func (as *assemblies) sayOnce(a *app, place, warning string) {
	if !as.said[warning] {
		as.said[warning] = true
		a.message(place, "warning", warning)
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
