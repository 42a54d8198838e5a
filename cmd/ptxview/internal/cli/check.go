package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/check"
	"ptxview/model/export"
	"ptxview/search/query"
	"ptxview/views/style"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [INPUT...]",
		Short: "Report what the assembler would reject, and broken guards",
		Long: `Report what ptxas would reject, without needing it. The exit code is 1 for an
error or a broken guard.

Besides syntax, it checks:

` + ruleList() + `
A guard is a query: see "ptxview grep --help". No selected function may hold
what --forbid matches, and each selected kernel must hold what --require does.
A guard that cannot be decided gives exit code 2.`,
		Example: `  ptxview check k.ptx
  ptxview check k.ptx --forbid is:f64 --forbid local
  ptxview check lib.so --function gemm --require is:tensor`,
	}
	c := &checkRun{app: a, read: a.newReader(cmd), json: jsonFlag(cmd), blind: map[string]bool{}}
	forbid := cmd.Flags().StringArray("forbid", nil, "fail for each instruction that matches `QUERY` (repeatable)")
	require := cmd.Flags().StringArray("require", nil, "fail for each kernel in which nothing matches `QUERY` (repeatable)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if c.forbid, err = parseGuards("--forbid", *forbid); err != nil {
			return err
		}
		if c.require, err = parseGuards("--require", *require); err != nil {
			return err
		}
		for _, guard := range c.forbid {
			if doubt := guard.Doubt(); doubt != "" {
				a.message("ptxview", "warning", "--forbid: "+doubt)
			}
		}
		c.spelling = query.NewSpelling(slices.Concat(c.forbid, c.require)...)
		a.answersAtEnd = true
		return c.run(cmd.Context(), args)
	}
	return cmd
}

func ruleList() string {
	const indent, width = 16, 80
	var list strings.Builder
	for _, rule := range check.Rules() {
		fmt.Fprintf(&list, "  %-13s %s\n", rule.Name, wrap(strings.ReplaceAll(rule.Doc, "`", ""), indent, width))
	}
	return list.String()
}

func parseGuards(flag string, texts []string) ([]*query.Query, error) {
	var guards []*query.Query
	for _, text := range texts {
		guard, err := query.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		guards = append(guards, guard)
	}
	return guards, nil
}

type checkRun struct {
	*app
	read            *reader
	json            *bool
	forbid, require []*query.Query
	spelling        *query.Spelling

	bodies, kernels, errors int
	blind                   map[string]bool // inputs that lack the line information for a guard
}

func (c *checkRun) run(ctx context.Context, paths []string) error {
	var document *export.Document
	if *c.json {
		document = c.document()
		document.List("diagnostics")
	}
	for m, functions := range c.read.modules(ctx, paths) {
		diagnostics := c.module(ctx, m, functions)
		if ctx.Err() != nil {
			return nil
		}
		for _, d := range diagnostics {
			if d.Severity == model.Error {
				c.errors++
				c.answerNo()
			}
			if *c.json {
				document.Add(export.DiagnosticOf(m, d))
			} else {
				c.diagnose(m, d)
			}
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil
	case c.read.yielded == 0:
	case len(c.require) > 0 && c.kernels == 0:
		c.fail("ptxview", errors.New("--require has no kernel to hold in: none is selected"))
	case len(c.forbid) > 0 && c.bodies == 0:
		c.fail("ptxview", errors.New("--forbid has no code to look at: no function with a body is selected"))
	case len(c.blind) == 0:
		c.reportAbsentNames()
	}
	if *c.json {
		return c.closeDocument(document, c.read)
	}
	if c.terminal && c.status != exitFailed {
		c.printf("%s in %s\n", style.Plural(c.errors, "error"), style.Plural(c.bodies, "function"))
	}
	return nil
}

func (c *checkRun) reportAbsentNames() {
	for _, absent := range c.spelling.Absent() {
		if absent.Mistaken {
			c.fail("ptxview", errors.New(absent.String()))
		} else {
			c.message("ptxview", "warning", absent.String())
		}
	}
}

// module returns a module's diagnostics and broken guards, in file order.
func (c *checkRun) module(ctx context.Context, m *model.Module, functions []*model.Function) []model.Diagnostic {
	analysed := analysis.New(m)
	diagnostics, err := check.New(analysed).All(ctx, functions)
	c.failed(ctx, moduleName(m), err)

	bodies := slices.DeleteFunc(slices.Clone(functions), func(f *model.Function) bool { return !f.Defined })
	kernels := slices.DeleteFunc(slices.Clone(bodies), func(f *model.Function) bool { return f.Kind == model.Func })
	c.bodies, c.kernels = c.bodies+len(bodies), c.kernels+len(kernels)
	c.spelling.Look(ctx, analysed, bodies)
	for _, guard := range c.forbid {
		for result, err := range guard.Find(ctx, analysed, c.answerable(guard, m, bodies)) {
			c.failed(ctx, moduleName(m), err)
			for _, match := range result.Matches {
				diagnostics = append(diagnostics, forbidden(guard, result.Function, match))
			}
		}
	}
	for _, guard := range c.require {
		for result, err := range guard.Count(ctx, analysed, c.answerable(guard, m, kernels)) {
			if c.failed(ctx, moduleName(m), err); err == nil && result.Count == 0 {
				diagnostics = append(diagnostics, model.Diagnostic{Line: result.Function.Line, Column: 1,
					Message: fmt.Sprintf("--require `%s` matches nothing in %s", guard, guardedName(result.Function))})
			}
		}
	}
	model.SortDiagnostics(diagnostics)
	return diagnostics
}

func (c *checkRun) failed(ctx context.Context, place string, err error) {
	if err != nil && ctx.Err() == nil {
		c.fail(place, err)
	}
}

// answerable returns the functions, or none if the guard cannot be decided for
// them. Unlike a search, a guard may not pass over one module of a library.
func (c *checkRun) answerable(guard *query.Query, m *model.Module, functions []*model.Function) []*model.Function {
	err := guard.Answerable(m, functions)
	if err == nil || len(functions) == 0 {
		return functions
	}
	if !c.blind[m.Input] {
		c.blind[m.Input] = true
		c.fail(moduleName(m), err)
	}
	return nil
}

func forbidden(guard *query.Query, f *model.Function, match query.Match) model.Diagnostic {
	message := fmt.Sprintf("--forbid `%s` matches `%s` in %s", guard, match.Text, guardedName(f))
	if at := match.Source; at != nil {
		message += ", from " + sourceName(at.Line, at.InlinedAt.Outermost())
	}
	return model.Diagnostic{Line: match.Line, Column: match.Column, Message: message}
}

func guardedName(f *model.Function) string { return "`" + style.Clip(f.Names().Short, 120) + "`" }
