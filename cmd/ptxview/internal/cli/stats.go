package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/model/stats"
	"ptxview/views/style"
)

func init() { register((*app).statsCommand) }

const sortByName = "name"

func (a *app) statsCommand() *cobra.Command {
	help, keys := "", []string{sortByName}
	for _, c := range stats.Columns() {
		help += fmt.Sprintf("\n  %-18s %s", c.Key, c.Help)
		keys = append(keys, c.Key)
	}
	cmd := &cobra.Command{
		Use:   "stats [INPUT...]",
		Short: "Print the kernel table: what each function loads, stores and uses",
		Long:  "Print a row for each function. Columns that are 0 throughout are left out.\n" + stats.Caveat + "\n\nColumns:" + help,
		Example: `  ptxview stats k.ptx
  ptxview stats lib.so --arch sm_90 --sort local_bytes
  ptxview stats k.ptx --ptxas --sort registers`,
	}
	s := &statistics{app: a, read: a.newReader(cmd), json: jsonFlag(cmd), assembler: newAssemblerFlags(cmd), name: a.demangleFlag(cmd)}
	cmd.Flags().StringVar(&s.sort, "sort", "", "order by `COLUMN`, largest first, or by name (default: file order)")
	completeWith(cmd, "sort", keys...)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if cmd.Flags().Changed("sort") && s.sort != sortByName {
			if s.sortColumn, err = stats.FindColumn(s.sort); err != nil {
				return fmt.Errorf("--sort: %w", err)
			}
			if s.sortColumn.NeedsAssembler() && !s.assembler.wanted() {
				return fmt.Errorf("--sort %s needs --ptxas, since only the assembler knows that", s.sort)
			}
		}
		return s.run(cmd.Context(), args)
	}
	return cmd
}

type statistics struct {
	*app
	read       *reader
	json       *bool
	assembler  *assemblerFlags
	name       func(*model.Function) string
	sort       string
	sortColumn *stats.Column

	runs  []*assembly
	runOf map[*stats.Row]*assembly
}

// assembly is one run of ptxas on a module.
type assembly struct {
	module *model.Module
	rows   []*stats.Row // its kernels
	result *ptxas.Result
	err    error
}

func (s *statistics) run(ctx context.Context, paths []string) (err error) {
	var assembler *ptxas.Assembler
	if s.assembler.wanted() {
		if assembler, err = s.assembler.find(ctx); err != nil {
			return err
		}
	}
	// One ptxas can take a gigabyte.
	const maxAssemblers = 4
	var assembling errgroup.Group
	assembling.SetLimit(min(runtime.GOMAXPROCS(0), maxAssemblers))
	var all []*stats.Row
	for m, functions := range s.read.modules(ctx, paths) {
		s.reportDamage(m, functions)
		rows, err := stats.Rows(ctx, m, functions)
		if err != nil && ctx.Err() == nil {
			s.fail(moduleName(m), err)
		}
		// The rows stay until the end, and must not keep a whole library's text.
		place := &model.Module{Origin: m.Origin, Index: m.Index, Targets: m.Targets}
		for _, r := range rows {
			r.Module = place
		}
		all = append(all, rows...)
		run := &assembly{module: place, rows: slices.DeleteFunc(rows, func(r *stats.Row) bool { return r.Function.Kind != model.Entry })}
		if assembler != nil && len(run.rows) > 0 {
			s.runs = append(s.runs, run)
			assembling.Go(func() error {
				run.result, run.err = assembler.Assemble(ctx, m, run.kernels(len(functions) < len(m.Functions))...)
				return nil
			})
		}
	}
	if err := errors.Join(assembling.Wait(), ctx.Err()); err != nil {
		return err
	}
	s.takeAssemblies()
	s.order(all)
	if *s.json {
		return s.writeJSON(all)
	}
	s.printTable(all, assembler)
	return nil
}

// kernels returns what to assemble: the selected kernels, or nil for all.
func (run *assembly) kernels(selecting bool) (kernels []*model.Function) {
	for i := 0; selecting && i < len(run.rows); i++ {
		kernels = append(kernels, run.rows[i].Function)
	}
	return kernels
}

func (s *statistics) takeAssemblies() {
	s.runOf = map[*stats.Row]*assembly{}
	for _, run := range s.runs {
		if run.result != nil {
			for _, d := range run.result.Diagnostics {
				s.diagnose(run.module, d)
			}
			for _, note := range run.result.Notes {
				s.message(moduleName(run.module), "warning", note)
			}
		}
		if run.err != nil {
			s.fail(moduleName(run.module), run.err)
			continue
		}
		for _, r := range run.rows {
			if k, ok := run.result.Kernels[r.Function.Name]; ok {
				s.runOf[r] = run
				r.Assembled = &stats.Assembled{Registers: int64(k.Registers), StackBytes: k.StackBytes, SpillStoreBytes: k.SpillStoreBytes, SpillLoadBytes: k.SpillLoadBytes}
			}
		}
	}
}

func (s *statistics) order(rows []*stats.Row) {
	if s.sortColumn != nil {
		s.sortColumn.Sort(rows)
	} else if s.sort == sortByName {
		slices.SortStableFunc(rows, func(a, b *stats.Row) int { return strings.Compare(a.Function.Names().Short, b.Function.Names().Short) })
	}
}

func (s *statistics) printTable(rows []*stats.Row, assembler *ptxas.Assembler) {
	if len(rows) == 0 {
		if s.read.yielded > 0 {
			s.message("ptxview", "warning", "no function has a body")
		}
		return
	}
	kernelTable{s.Painter, rows, s.name}.write(s.out, s.width())
	var notes []string
	for _, run := range s.runs {
		if run.err == nil {
			notes = append(notes, fmt.Sprintf("ptxas %s %s", assembler.Version, strings.Join(run.result.Flags, " ")))
		}
	}
	if slices.Sort(notes); len(notes) == 0 && s.terminal {
		notes = []string{stats.Caveat}
	}
	for _, note := range slices.Compact(notes) {
		s.printf("%s\n", s.Paint(note, style.Dim))
	}
}
