package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/export"
	"ptxview/model/figure"
	"ptxview/model/isa"
	"ptxview/model/ptxas"
	"ptxview/search/query"
	"ptxview/views/style"
)

func (a *app) grepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grep QUERY [INPUT...]",
		Short: "Find instructions by what they are and do",
		Long: `Print the instructions that match a query. The exit code is 1 when none does.

An instruction must match every term. a|b is either, and !a is not.

  ld  cp.async            instructions whose name starts with those parts
  global  .f64            a modifier, in any position; ld.global is ld .global
  generic                 memory instructions that name no state space
  bits<128  bits=32       memory instructions by bits moved per thread
  from:global  to:local   instructions that read or write a state space
  is:CLASS                load, store, copy, tensor, atomic, barrier, branch,
                          call, guarded, f64 or division
  is:uncoalesced          wastes sectors, by what "ptxview warps" works out;
                          likewise is:conflict, is:divergent and is:unjudged
  is:spill  sass:LDS.128  spills; became that machine code. Both run ptxas
  in:loop                 inside a loop
  %r12  %tid.x  sym:NAME  uses that register or symbol
  src:FILE[:LINE]         came from that source, directly or by inlining`,
		Example: `  ptxview grep 'ld global bits<128 in:loop' k.ptx
  ptxview grep is:f64 --by source k.ptx
  ptxview grep is:tensor --by function lib.so`,
		Args: needArgs("a QUERY"),
	}
	g := &grep{app: a, read: a.newReader(cmd), json: jsonFlag(cmd)}
	cmd.Flags().BoolVarP(&g.countOnly, "count", "c", false, "print one total, and not the matches")
	cmd.Flags().StringVar(&g.by, "by", "", "count the matches in each `GROUP`: function or source")
	completeWith(cmd, "by", byFunction, bySource)
	g.sources = a.newSourceReader(cmd)
	a.allowUnjudgedFlag(cmd)
	g.launch = newLaunchFlags(cmd)
	assembler := newAssemblerFlags(cmd)
	g.name = a.demangleFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if cmd.Flags().Changed("by") && g.by != byFunction && g.by != bySource {
			return usageError(cmd, fmt.Errorf("--by takes function or source, not %q", g.by))
		}
		if g.query, err = query.Parse(args[0]); err != nil {
			return err
		}
		if g.query.Needs(figure.Assembled) {
			g.assemblies, err = assembler.require(cmd.Context(), ptxas.WithTally)
		}
		if err != nil {
			return err
		}
		return g.run(cmd.Context(), args[1:])
	}
	return cmd
}

// demangleFlag gives cmd the flag --demangle, and returns what names a function in text.
func (a *app) demangleFlag(cmd *cobra.Command) func(*model.Function) string {
	on := cmd.Flags().BoolP("demangle", "C", false, "print C++ names in place of mangled ones (the default on a terminal, and in Markdown)")
	return func(f *model.Function) string {
		if *on || a.isForPeople(cmd) && !cmd.Flags().Changed("demangle") {
			return f.Names().Short
		}
		return f.Name
	}
}

type grep struct {
	*app
	grouping
	read       *reader
	query      *query.Query
	launch     *launchFlags
	assemblies *assemblies // nil unless the query needs ptxas
	// unjudged counts the statements on which following the warps could not tell.
	unjudged  int
	json      *bool
	countOnly bool
	name      func(*model.Function) string
}

type matchRecord struct {
	export.Place
	Column   int            `json:"column"`
	Function string         `json:"function"`
	Text     string         `json:"text"`
	Source   *export.Source `json:"source,omitempty"`
}

func (g *grep) run(ctx context.Context, paths []string) error {
	var document *export.Document
	listing, total := !g.countOnly && (*g.json || g.by == ""), 0
	if *g.json {
		if document = g.document(); listing {
			document.List("matches")
		}
	}
	search := (*query.Query).Count
	if listing || g.by == bySource {
		search = (*query.Query).Find
	} else {
		g.read.request.Parse.OutlineOnly = !g.query.NeedsBodies()
	}
	g.read.request.Thorough = true
	var lines lineInformation
	var doubts []*model.Gap // matter only if nothing is found
	spelling := query.NewSpelling(g.query)
	for m, functions := range g.read.modules(ctx, paths) {
		g.noteDamage(m, functions)
		if !lines.note(m, g.query.Answerable(m, functions)) {
			if slices.ContainsFunc(functions, func(f *model.Function) bool { return f.Defined }) {
				doubts = append(doubts, m.GapAt(m.Extent().Line, 0, "this module has no line information"))
			}
			continue
		}
		if total == 0 && g.query.NeedsMeanings() {
			doubts = append(doubts, unknownInstructions(m, functions)...)
		}
		analysed := analysis.New(m)
		informed, ok := g.informed(ctx, analysed, functions)
		if !ok {
			continue
		}
		for result, err := range search(informed, ctx, analysed, functions) {
			switch {
			case ctx.Err() != nil:
				return nil
			case err != nil:
				g.fail(placeOf(m, result.Function.Line), err)
			case result.Count > 0:
				total += result.Count
				g.read.request.IgnoreMachineCode.Store(true)
				g.group(m, result)
				if listing {
					g.list(document, m, result, total == result.Count)
				}
			}
		}
		if total == 0 {
			spelling.Look(ctx, analysed, functions)
		}
	}
	if err := g.launch.untaken(); err != nil && g.read.yielded > 0 {
		return err
	}
	answered := lines.report(g.app)
	if total == 0 {
		g.answerNone()
		if answered {
			g.passOver(doubts...)
			g.explainNothing(spelling)
		}
	}
	switch {
	case ctx.Err() != nil:
	case *g.json:
		g.addGroups(document)
		if answered {
			document.Field("count", total)
		}
		return g.closeDocument(document, g.read)
	case !answered:
	case g.by != "":
		g.printGroups()
	case g.countOnly:
		g.printf("%d\n", total)
	}
	return nil
}

// informed returns the query with the notes that it needs on some functions. If the assembler
// fails, that has been said and it is not ok.
func (g *grep) informed(ctx context.Context, m *analysis.Module, functions []*model.Function) (q *query.Query, ok bool) {
	g.launch.offer(functions)
	q = g.query
	if g.assemblies != nil && slices.ContainsFunc(functions, isDefined) {
		result, err := g.assemblies.now(ctx, g.app, m.Module, functions)
		if err != nil {
			return nil, false
		}
		q = q.With(figure.Assembled, ptxas.Notes(m, result.Figures))
	}
	if !q.Needs(figure.WorkedOut) {
		return q, true
	}
	overlays, err := g.launch.survey(ctx, m, functions, functions)
	if err != nil && ctx.Err() == nil {
		g.fail(m.Name(), err)
	}
	for _, f := range functions {
		g.unjudged += len(overlays.Notes(f).With(figure.Unjudged))
	}
	return q.With(figure.WorkedOut, overlays.Notes), true
}

func isDefined(f *model.Function) bool { return f.Defined }

// unknownInstructions returns a gap for each function with an instruction that the table lacks.
func unknownInstructions(m *model.Module, functions []*model.Function) (gaps []*model.Gap) {
	for _, f := range functions {
		i := slices.IndexFunc(f.Mnemonics, func(used model.MnemonicCount) bool {
			isUnknown := func(m isa.Modifier) bool { return m.Role == isa.RoleUnknown }
			return !used.Op.Known || slices.ContainsFunc(used.Op.Modifiers, isUnknown)
		})
		if i >= 0 {
			gaps = append(gaps, m.GapAt(f.Line, 0, "ptxview does not know what `"+f.Mnemonics[i].Op.Text+"` in this function does"))
		}
	}
	return gaps
}

// explainNothing says what else a query that found nothing may have meant.
func (g *grep) explainNothing(spelling *query.Spelling) {
	if err := g.query.Impossible(); err != nil {
		g.message("ptxview", "warning", err.Error())
	}
	if g.unjudged > 0 {
		g.message("ptxview", "warning", style.Plural(g.unjudged, "statement")+" could not be judged; is:unjudged finds them")
	}
	for _, slip := range g.assemblies.slips(g.query) {
		g.message("ptxview", "warning", slip.Remark)
	}
	if doubt := g.query.Doubt(); doubt != "" {
		g.message("ptxview", "warning", doubt)
	}
	for _, absent := range spelling.Absent() {
		if absent.Near != "" {
			g.message("ptxview", "warning", absent.String())
		}
	}
}

func (g *grep) list(document *export.Document, m *model.Module, result query.Result, first bool) {
	if *g.json {
		for _, match := range result.Matches {
			document.Add(matchRecord{export.PlaceOf(m, match.Line), match.Column, result.Function.Name, match.Text, export.SourceOf(match.Source)})
		}
		return
	}
	// C++ names run to hundreds of characters, so a terminal gets each just once.
	name := g.Paint(g.name(result.Function), style.Bold)
	if g.terminal {
		if !first {
			g.printf("\n")
		}
		g.printf("%s\n", name)
		name = ""
	} else {
		name += ": "
	}
	for _, match := range result.Matches {
		note := ""
		if at := match.Source; at != nil {
			note = "  // " + at.Brief()
		}
		g.printf("%s %s%s%s\n", g.Paint(placeOf(m, match.Line)+":", style.Green), name, g.Paint(match.Text), g.Paint(note, style.Dim))
	}
}

// lineInformation finds the inputs that cannot answer a src: term. In a library
// it is enough that one module can.
type lineInformation struct {
	inputs []string
	causes map[string]error // nil for an input that can
}

// note takes what [query.Query.Answerable] says of a module, and reports
// whether that module can answer.
func (l *lineInformation) note(m *model.Module, cause error) bool {
	if l.causes == nil {
		l.causes = map[string]error{}
	}
	if _, seen := l.causes[m.Input]; !seen {
		l.inputs, l.causes[m.Input] = append(l.inputs, m.Input), cause
	} else if cause == nil {
		l.causes[m.Input] = nil
	}
	return cause == nil
}

// report fails each input that cannot answer, and says whether any could.
func (l *lineInformation) report(a *app) (answered bool) {
	for _, input := range l.inputs {
		if cause := l.causes[input]; cause != nil {
			a.fail(input, cause)
		} else {
			answered = true
		}
	}
	return answered
}
