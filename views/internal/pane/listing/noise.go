package listing

import (
	"maps"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// Noise is what compilers write and readers skip. Their bookkeeping has no row, and a run
// of copies or of register declarations has that of its first statement.

// bookkeeping is how the comments start that say nothing of the code.
var bookkeeping = []string{
	"begin inline asm", "end inline asm", "inline asm", "demoted variable", "%bb.", "BB#", "callseq ", "Callseq ",
	"-- Begin function", "-- End function", "wait for regs:", "implicit-def:", "kill:", ".globl",
}

// debugLabels is how the labels start that only debug sections refer to.
var debugLabels = []string{"$L__tmp", "Ltmp", "$L__func_begin", "Lfunc_begin", "$L__func_end", "Lfunc_end"}

func startsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func isLoc(s *model.Statement) bool {
	return s.Kind == model.Directive && s.Name == ".loc" && !s.Broken
}

// isBookkeeping reports whether a statement is such a comment or label.
func isBookkeeping(body *model.Body, i int) bool {
	switch s := &body.Statements[i]; s.Kind {
	case model.LabelDef:
		return startsWithAny(s.Name, debugLabels)
	case model.Comment:
		return isBookkeepingComment(s.Span.In(body.Text))
	}
	return false
}

func isBookkeepingComment(comment string) bool {
	text, isLine := strings.CutPrefix(strings.TrimSpace(comment), "//")
	if !isLine || strings.Contains(text, "\n") {
		return false
	}
	text = strings.TrimSpace(text)
	return text == "" || startsWithAny(text, bookkeeping) || strings.HasSuffix(text, " has been demoted")
}

// branchedTo returns the labels that look like a debugger's, and are not.
func branchedTo(body *model.Body) map[string]bool {
	labels := map[string]bool{}
	for i := range body.Statements {
		s := &body.Statements[i]
		if s.Name != ".branchtargets" && (s.Kind != model.Instruction || s.Op.Effects&isa.Branch == 0) {
			continue
		}
		for j := range s.Operands {
			if name := s.Operands[j].Name; startsWithAny(name, debugLabels) {
				labels[name] = true
			}
		}
	}
	return labels
}

// runKind is a kind of statement of which a run is folded.
type runKind struct {
	name     string
	shortest int
}

var (
	copies    = runKind{"mov", 4}
	registers = runKind{".reg", 3}
)

// runKindOf returns the zero kind for a statement that is worth a row. So is a mov
// that reads a special register, takes an address, or has a guard or a comment.
func runKindOf(body *model.Body, i int) runKind {
	s := &body.Statements[i]
	switch {
	case s.Broken:
	case s.Kind == model.Declaration && strings.HasPrefix(s.Span.In(body.Text), ".reg") && !trails(body, i+1):
		return registers
	case s.Kind == model.Instruction && strings.HasPrefix(s.Name, "mov.") && s.Guard == nil && len(s.Operands) == 2:
		from := &s.Operands[1]
		_, isSpecial := isa.LookupSpecial(from.Name)
		if from.Kind != model.Symbol && !isSpecial && !trails(body, i+1) {
			return copies
		}
	}
	return runKind{}
}

// foldRuns gives each run its first row alone. A statement that must show starts a run anew.
func foldRuns(body *model.Body, rows []row, mustShow func(statement int) bool) []row {
	kindOf := func(r row) runKind {
		if r.kind != statementRow {
			return runKind{}
		}
		return runKindOf(body, int(r.statement))
	}
	kept := rows[:0]
	for len(rows) > 0 {
		kind, length := kindOf(rows[0]), 1
		for kind != (runKind{}) && length < len(rows) && kindOf(rows[length]) == kind && !mustShow(int(rows[length].statement)) {
			length++
		}
		if length < kind.shortest {
			kept = append(kept, rows[:length]...)
		} else {
			rows[0].more = int32(length - 1)
			kept = append(kept, rows[0])
		}
		rows = rows[length:]
	}
	return kept
}

// lastOf returns the last statement of a row's run.
func lastOf(body *model.Body, r row) int {
	last := int(r.statement)
	for more := r.more; more > 0; {
		last++
		if body.Statements[last].Kind == body.Statements[r.statement].Kind {
			more--
		}
	}
	return last
}

// runNote follows the first statement of a folded run.
func runNote(body *model.Body, r row) paint.Line {
	if r.more == 0 {
		return nil
	}
	text := style.Count(int(r.more)) + " more " + runKindOf(body, int(r.statement)).name
	return paint.Text(paint.Accent, "  ▸ ").Add(paint.Faint, text)
}

// mayBeHidden reports whether a statement can lack a row when it is in no folded loop.
func mayBeHidden(body *model.Body, i int) bool {
	return isLoc(&body.Statements[i]) || isBookkeeping(body, i) || runKindOf(body, i) != runKind{}
}

// folds is what the user and the features have decided of a page's rows.
type folds struct {
	loops map[int]bool // that show as one row
	// Noise shows once the user has gone to it or unfolded it, and while it has a mark.
	visited, marked map[int]bool
}

func newFolds() folds { return folds{loops: map[int]bool{}, visited: map[int]bool{}} }

func (f folds) mustShow(statement int) bool { return f.visited[statement] || f.marked[statement] }

// openAround opens the loops that hide a statement, and reports whether there were any.
func (f folds) openAround(graph *flow.Graph, statement int) (changed bool) {
	for loop := range f.loops {
		if l := &graph.Loops[loop]; l.First < statement && statement <= l.Last {
			delete(f.loops, loop)
			changed = true
		}
	}
	return changed
}

// reveal gives a statement a row, and returns it.
func (l *Listing) reveal(statement int) int {
	changed := l.folds.openAround(l.analysis().Graph, statement)
	hasRow := int(l.rows[rowOf(l.rows, statement)].statement) == statement
	// The source line stands in for a .loc.
	if !hasRow && mayBeHidden(l.page.Body, statement) && !isLoc(&l.page.Body.Statements[statement]) {
		l.folds.visited[statement], changed = true, true
	}
	if changed {
		l.rows = l.options.rows(l.page, l.folds)
	}
	return rowOf(l.rows, statement)
}

// showMarked makes sure that the noise which has a mark shows.
func (l *Listing) showMarked() {
	marked := map[int]bool{}
	for i := range l.layers {
		for _, statement := range l.layers[i].singledOut {
			marked[statement] = true
		}
	}
	if !maps.Equal(marked, l.folds.marked) {
		l.folds.marked = marked
		l.layOut()
	}
}

func (l *Listing) unfoldRun() {
	for i, last := l.statement(), lastOf(l.page.Body, l.row()); i <= last; i++ {
		if runKindOf(l.page.Body, i) != (runKind{}) {
			l.folds.visited[i] = true
		}
	}
	l.layOut()
}

func (l *Listing) toggleNoise() {
	l.options.noisy = !l.options.noisy
	clear(l.folds.visited)
	l.layOut()
	switch {
	case l.options.raw:
		l.host.Say("The listing is as in the file, with nothing folded, until you press r.")
	case l.options.noisy:
		l.host.Say("Every comment, label, mov and declaration shows.")
	default:
		l.host.Say("Compilers' comments, debug labels and runs of mov and .reg are folded.")
	}
}
