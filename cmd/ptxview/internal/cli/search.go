package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/model/export"
	"ptxview/parser"
	"ptxview/search"
	"ptxview/views/style"
)

type searchResult struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Demangled string `json:"demangled,omitempty"`
	export.Instance
	Count int `json:"count"`
	export.Place
}

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search WORDS [INPUT...]",
		Short: "Find opcodes and symbols by a few of their letters",
		Long: `Find opcodes, functions, variables, parameters and labels, best first, as / does in the explorer.
Each result has its first place and a count: of instructions for an opcode, and of declarations otherwise.
!WORD leaves out the names that hold it. The instances of a template share a row.`,
		Example: `  ptxview search ldglobalv4 k.ptx
  ptxview search 'philox normal !log' libcurand.so --limit 5`,
		Args: needArgs("WORDS"),
	}
	read, asJSON := a.newReader(cmd), jsonFlag(cmd)
	a.allowUnjudgedFlag(cmd)
	limit := cmd.Flags().Int("limit", 50, "print at most `N` results; 0 prints all")
	instances := cmd.Flags().Bool("instances", false, "print each instance of a template, as --json always does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *limit < 0 || search.ParseWords(args[0]).IsEmpty() {
			return usageError(cmd, errors.New("search needs at least one word, and a --limit of 0 or more"))
		}
		read.request.Thorough = true
		read.request.Parse.Spool = new(parser.Spool) // to find an opcode's line
		var index search.Index
		for m, functions := range read.modules(cmd.Context(), args[1:]) {
			a.noteDamage(m, functions)
			index.Add(m, read.selection.Items(m))
		}
		options := search.Options{Limit: *limit, Families: !*instances && !*asJSON}
		names, total := index.Search(cmd.Context(), args[0], options)
		if total == 0 {
			a.answerNone()
		}
		for i := range names {
			if err := placeOpcode(&names[i]); err != nil {
				return err
			}
		}
		if *asJSON {
			return a.printSearchJSON(names, total, read)
		}
		a.printSearch(args[0], names, total)
		return nil
	}
	return cmd
}

// placeOpcode finds the first line with an opcode, which the outline does not keep.
func placeOpcode(name *search.Name) error {
	if name.Kind != search.Opcode {
		return nil
	}
	body, err := name.Module.Body(name.Function.Extent)
	if err == nil {
		name.Line = body.Statements[name.Occurrences(body)[0]].Line
	}
	return err
}

func (a *app) printSearchJSON(names []search.Name, total int, read *reader) error {
	document := a.document()
	document.Field("total", total)
	document.List("results")
	for _, name := range names {
		result := searchResult{Kind: name.Kind.String(), Name: name.Name, Count: name.Count, Place: export.PlaceOf(name.Module, name.Line)}
		if text := name.Text(); text != name.Name {
			result.Demangled = text
		}
		if name.Kind == search.Function {
			result.Instance = export.InstanceOf(name.Function)
		}
		document.Add(result)
	}
	return a.closeDocument(document, read)
}

func (a *app) printSearch(words string, names []search.Name, total int) {
	placeWidth, countWidth := 0, 0
	for _, name := range names {
		placeWidth = max(placeWidth, style.Width(style.Printable(placeOf(name.Module, name.Line))))
		countWidth = max(countWidth, len(style.Count(name.Count)))
	}
	for _, name := range names {
		kind, text := name.Kind.String(), a.marked(name.Text(), words)
		if name.Instances > 1 {
			text += a.Paint("  // "+style.Plural(name.Instances, "instance"), style.Dim)
		}
		if name.IsFamily() {
			kind = "family"
		}
		a.printf("%s  %-9s  %s  %s\n", style.Pad(a.Paint(placeOf(name.Module, name.Line), style.Magenta), placeWidth),
			kind, style.Pad(style.Count(name.Count), -countWidth), text)
	}
	if total > len(names) && a.terminal {
		a.printf("%s\n", a.Paint("and "+style.Count(total-len(names))+" more: --limit 0 prints all", style.Dim))
	}
}

func (a *app) marked(name, words string) string {
	var out strings.Builder
	for run, matched := range search.Marked(name, words) {
		if matched {
			out.WriteString(a.Paint(run, style.Bold, style.Red))
		} else {
			out.WriteString(a.Paint(run))
		}
	}
	return out.String()
}
