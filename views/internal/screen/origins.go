package screen

import (
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
)

// trace is the tree of instructions behind a value, unfolded as far as has been asked.
type trace struct {
	page  *workspace.Page
	roots []*step
	seen  map[int]bool // the instructions that show their inputs somewhere
}

// step is one origin in the tree.
type step struct {
	flow.Origin
	register string // that it gives a value
	rival    bool   // another origin reaches the same use
	repeated bool   // its inputs show at an earlier step
	inputs   []*step
	open     bool
}

// unfoldedSteps is how much of the tree is traced at once.
const unfoldedSteps = 200

func (e *Explorer) listOrigins() {
	e.withSubject(func(page *workspace.Page, id scope.ID, symbol *scope.Symbol) {
		analysis, index := page.Analysed(), e.listing.statement()
		if analysis.Graph == nil || page.Body.Statements[index].Kind != model.Instruction {
			e.say("Origins are traced from an instruction. w lists where a name is written.")
			return
		}
		isRead := e.listing.part != wholeRow && symbol.IsRegister() && slices.ContainsFunc(analysis.Names.In(index), func(ref scope.Ref) bool {
			return ref.Symbol == id && ref.Span.Start <= e.listing.pointed().span.Start && e.listing.pointed().span.Start < ref.Span.End && flow.Access(analysis.Names, ref)&isa.Read != 0
		})
		heading := "Origins of this instruction's operands"
		if isRead || slices.Contains(flow.Statements(analysis.Names, id, isa.Write), index) {
			heading = "Origins of " + symbol.Name
		}
		e.background(answerTask, func(context.Context) (func(), error) {
			t := &trace{page: page, seen: map[int]bool{}}
			if t.roots = []*step{{Origin: analysis.Graph.OriginAt(index)}}; isRead {
				t.roots = t.stepsTo(flow.Value{Statement: index, Register: id})
			}
			t.unfold(t.roots)
			return func() { e.showResults(e.traceList(t, heading)) }, nil
		})
	})
}

func (t *trace) stepsTo(value flow.Value) (steps []*step) {
	analysis := t.page.Analysed()
	origins := analysis.Graph.Origins(value)
	for _, origin := range origins {
		steps = append(steps, &step{Origin: origin, register: analysis.Names.Symbols[value.Register].Name, rival: len(origins) > 1})
	}
	return steps
}

// unfold traces breadth first. It stops at a load: what its address is made of is another question.
func (t *trace) unfold(queue []*step) {
	asked := len(queue)
	for i := 0; i < len(queue) && len(queue) < asked+unfoldedSteps || i < asked; i++ {
		s := queue[i]
		if s.repeated = t.seen[s.Statement] && s.inputs == nil; s.repeated || i >= asked && s.Kind != flow.Computed {
			continue
		}
		if s.open, t.seen[s.Statement] = true, true; s.inputs == nil {
			for _, input := range s.Inputs {
				s.inputs = append(s.inputs, t.stepsTo(input)...)
			}
			queue = append(slices.Clip(queue), s.inputs...)
		}
	}
}

func (e *Explorer) traceList(t *trace, heading string) *list {
	const deepest = 24
	results := e.newList(heading)
	results.footnote = faint("l unfolds, h folds")
	var add func(steps []*step, prefix string, depth int)
	add = func(steps []*step, prefix string, depth int) {
		for i, s := range steps {
			branch, below := "├", "│"
			if i == len(steps)-1 {
				branch, below = "╰", " "
			}
			if depth == 0 || depth > deepest {
				branch, below = "", ""
			}
			results.add(e.stepEntry(t, s, prefix+branch, results))
			if s.open {
				add(s.inputs, prefix+below, depth+1)
			}
		}
	}
	results.build = func(int) { add(t.roots, " ", 0) }
	results.current()
	return results
}

func (e *Explorer) stepEntry(t *trace, s *step, prefix string, results *list) entry {
	r := entry{line: faint(prefix), right: faint(s.note() + " ")}
	if !s.open && !s.repeated && len(s.Inputs) > 0 {
		r.line = r.line.Add(paint.Accent, "▸")
	}
	if s.Statement < 0 || s.Kind == flow.Unwritten {
		r.line = r.line.Add(paint.Warning, " "+s.register+" may be read before it is written")
	} else {
		r.line, r.place = r.line.Join(e.quoteStatement(t.page, s.Statement, widestEntry)), new(t.page.Place(s.Statement))
	}
	r.unfold = func(direction int) {
		if s.open = false; direction > 0 {
			t.unfold([]*step{s})
		}
		results.invalidate()
	}
	return r
}

func (s *step) note() string {
	var notes []string
	switch {
	case s.repeated && len(s.Inputs) > 0:
		notes = append(notes, "traced elsewhere")
	case s.Kind != flow.Computed && s.Kind != flow.Unwritten:
		notes = append(notes, s.Kind.String())
	}
	if s.Guarded {
		notes = append(notes, "guarded")
	}
	if s.rival {
		notes = append(notes, "one way to "+s.register)
	}
	return strings.Join(notes, ", ")
}
