package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/views/style"
)

const (
	sortByName = "name"
	byTemplate = "template"
)

func (a *app) statsCommand() *cobra.Command {
	help, keys := "", []string{sortByName}
	for _, c := range stats.Columns {
		help += fmt.Sprintf("\n  %-18s %s", c.Key, c.Help)
		keys = append(keys, c.Key)
	}
	cmd := &cobra.Command{
		Use:   "stats [INPUT...]",
		Short: "Print the kernel table: what each function loads, stores and uses",
		Long:  "Print a row for each function. Columns that are 0 throughout are left out.\n" + stats.Caveat + "\n\nColumns:" + help,
		Example: `  ptxview stats k.ptx
  ptxview stats lib.so --arch sm_90 --sort local_bytes
  ptxview stats lib.so --by template --sort instructions
  ptxview stats k.ptx --ptxas --sort registers`,
	}
	s := &statistics{app: a, read: a.newReader(cmd), json: jsonFlag(cmd), assembler: newAssemblerFlags(cmd), name: a.demangleFlag(cmd)}
	s.markdown = markdownFlag(cmd)
	s.launch = newWarpsFlags(cmd, warpsColumnsUsage)
	cmd.Flags().StringVar(&s.sort, "sort", "", "order by `COLUMN`, largest first, or by name (default: file order)")
	completeWith(cmd, "sort", keys...)
	cmd.Flags().StringVar(&s.by, "by", byFunction, "a row for each `GROUP`: function, or template for a family of instances")
	completeWith(cmd, "by", byFunction, byTemplate)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if s.by != byFunction && s.by != byTemplate {
			return usageError(cmd, fmt.Errorf("--by takes function or template, not %q", s.by))
		}
		if cmd.Flags().Changed("sort") && s.sort != sortByName {
			if s.sortColumn, err = stats.Columns.Find(s.sort); err != nil {
				return fmt.Errorf("--sort: %w", err)
			}
			s.launch.follows = s.launch.follows || s.sortColumn.Kind == figure.WorkedOut
			if s.sortColumn.Kind == figure.Assembled && !s.assembler.wanted() {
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
	markdown   *bool
	assembler  *assemblerFlags
	launch     *launchFlags
	name       func(*model.Function) string
	by         string
	sort       string
	sortColumn *figure.Column
	assemblies *assemblies
}

func (s *statistics) run(ctx context.Context, paths []string) (err error) {
	s.assemblies, err = s.assembler.scheduler(ctx)
	if err != nil {
		return err
	}
	var all []*figure.Row
	for p := range prepared(ctx, s.read, paths, s.measure) {
		m, rows := p.module, p.result.rows
		s.noteDamage(m, p.functions)
		s.launch.offer(p.functions)
		if p.result.err != nil && ctx.Err() == nil {
			s.fail(m.Name(), p.result.err)
		}
		all = append(all, rows...)
		s.assemblies.start(ctx, m, rows)
		detach(m, rows)
	}
	s.assemblies.finish(ctx, s.app)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := s.launch.untaken(); err != nil && s.read.yielded > 0 {
		return err
	}
	s.order(all)
	if *s.json {
		return s.writeJSON(all)
	}
	s.printTable(all)
	return nil
}

// measured is the rows of one module.
type measured struct {
	rows []*figure.Row
	err  error
}

func (s *statistics) measure(ctx context.Context, m *model.Module, functions []*model.Function) measured {
	analysed := analysis.New(m)
	rows, err := stats.Rows(ctx, analysed, functions)
	return measured{rows, cmp.Or(err, s.launch.addColumns(ctx, analysed, rows))}
}

// detach leaves rows only what is printed of them, so that they do not keep a
// whole library's text and outline until the end.
func detach(m *model.Module, rows []*figure.Row) {
	place := m.Bare()
	for _, r := range rows {
		f := r.Function
		r.Module, r.Function = place, &model.Function{Name: f.Name, Kind: f.Kind, Line: f.Line, InstructionCount: f.InstructionCount, Mnemonics: f.Mnemonics}
	}
}

func (s *statistics) order(rows []*figure.Row) {
	if s.sortColumn != nil {
		s.sortColumn.Sort(rows)
	} else if s.sort == sortByName {
		slices.SortStableFunc(rows, func(a, b *figure.Row) int { return strings.Compare(a.Function.Names().Short, b.Function.Names().Short) })
	}
}

func (s *statistics) writeJSON(rows []*figure.Row) error {
	document := s.document()
	if s.by == byTemplate {
		document.Families(figure.Families(rows))
	} else {
		document.Rows(rows)
	}
	return s.closeDocument(document, s.read)
}

func (s *statistics) printTable(rows []*figure.Row) {
	if len(rows) == 0 {
		if s.read.yielded > 0 && s.status() == exitDone {
			s.message("ptxview", "warning", "no function has a body")
		}
		return
	}
	table := kernelTable{Painter: s.Painter, rows: rows, name: s.name}
	if s.by == byTemplate {
		table.families = figure.Families(rows)
	}
	notes := s.assemblies.notes()
	if *s.markdown {
		s.printf("%s", table.markdown(notes))
		return
	}
	table.write(s.out, s.width())
	if len(notes) == 0 && s.terminal {
		notes = []string{stats.Caveat}
	}
	for _, note := range notes {
		s.printf("%s\n", s.Paint(note, style.Dim))
	}
}
