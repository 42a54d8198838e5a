package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/parser/load"
	"ptxview/views/style"
)

// sortByChanges is the key of the order in which the most changed instructions come first.
const sortByChanges = "changes"

func (c *comparison) overviewFlags(cmd *cobra.Command) {
	flags, keys := cmd.Flags(), []string{sortByChanges}
	for _, column := range stats.Columns {
		keys = append(keys, column.Key)
	}
	flags.BoolVar(&c.summary, "summary", false, "print a table of the functions that differ, and their changes by kind")
	flags.String("sort", sortByChanges, "put the largest change in a `COLUMN` of the kernel table first")
	flags.Lookup("sort").DefValue = ""
	completeWith(cmd, "sort", keys...)
	flags.StringArrayVar(&c.options.Ignore, "ignore", nil, "leave out a `MODIFIER`, such as ftz (repeatable)")
	flags.StringArrayVar(&c.options.Pairs, "pair", nil, "also compare the functions `OLD=NEW`, each given as for --function (repeatable)")
	c.options.Choose = load.Choose
}

func (c *comparison) checkOverviewFlags(cmd *cobra.Command) (err error) {
	c.noHunks = c.noHunks || c.summary
	c.options.Ignore, err = diff.ParseModifiers(c.options.Ignore...)
	if err != nil {
		return fmt.Errorf("--ignore: %w", err)
	}
	key := cmd.Flag("sort").Value.String()
	if key == sortByChanges {
		return nil
	}
	c.sortColumn, err = stats.Columns.Find(key)
	switch {
	case err != nil:
		return fmt.Errorf("--sort: %w", err)
	case c.sortColumn.Kind == figure.Assembled && !c.assembler.wanted():
		return fmt.Errorf("--sort %s needs --ptxas, since only the assembler knows that", key)
	case c.sortColumn.Kind == figure.WorkedOut && !c.launch.follows:
		return fmt.Errorf("--sort %s needs --warps", key)
	}
	return nil
}

// printOverview prints a row of deltas for each function that differs, and then the changes by kind.
func (c *comparison) printOverview() {
	functions, name := c.report.Differing(), c.namer()
	if len(functions) == 0 {
		return
	}
	statuses, added, removed := band{"", ""}, band{"", c.Paint("+", style.Bold)}, band{"", c.Paint("-", style.Bold)}
	var names []string
	for _, f := range functions {
		statuses = append(statuses, c.status(f))
		added = append(added, c.Paint(style.Count(f.Added), style.Green))
		removed = append(removed, c.Paint(style.Count(f.Removed), style.Red))
		names = append(names, style.Printable(name(f)))
	}
	deltas := bandsOf(c.Painter, diff.Columns(functions), len(functions), func(column *figure.Column, line int) string {
		delta, known := functions[line].Delta(column)
		return figureCell(c.Painter, "%+d", delta, known)
	})
	figures := append([]band{aligned(statuses, +1), aligned(added, -1), aligned(removed, -1)}, deltas...)
	grid{c.Painter, figures, nil, "function", names}.write(c.out, c.width())
	c.printKinds(diff.Kinds(functions...))
	for _, f := range functions {
		if len(f.Causes) > 0 {
			c.printf("%s: %s\n", c.Paint(name(f), style.Bold), c.Paint(strings.Join(f.Causes, "; ")))
		}
	}
}

func (c *comparison) printKinds(kinds []diff.KindCount) {
	const most = 20
	c.printf("\n")
	for i, kind := range kinds {
		width := len(style.Count(kinds[0].Count))
		if i == most && len(kinds) > most+1 {
			c.printf("%*s %s\n", width, "", c.Paint("and "+style.Count(len(kinds)-most)+" rarer kinds: --json lists them all", style.Dim))
			break
		}
		c.printf("%s %s\n", c.Paint(style.Pad(style.Count(kind.Count), -width), style.Bold), c.Paint(kind.String()))
	}
	if len(kinds) > 0 {
		c.printf("\n")
	}
}
