package follow

import (
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// trace is the tree of instructions behind a value, unfolded as far as has been asked.
type trace struct {
	host  pane.Inputs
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

func (f follower) listOrigins(s subject) {
	if s.Sheet.Function() == nil || s.Statement().Kind != model.Instruction {
		f.host.Say("Origins are traced from an instruction. w lists where a name is written.")
		return
	}
	f.ask(s, func(_ context.Context, s subject) (widget.Builder, error) {
		t := &trace{host: f.host, page: s.Page, seen: map[int]bool{}}
		t.roots = []*step{{Origin: s.Page.Analysed().Graph.OriginAt(s.Index)}}
		if s.isReadRegister() {
			t.roots = t.stepsTo(flow.Value{Statement: s.Index, Register: s.id})
		}
		t.unfold(t.roots)
		heading := "Origins of this instruction's operands"
		if s.isReadRegister() || slices.Contains(flow.Statements(s.names, s.id, isa.Write), s.Index) {
			heading = "Origins of " + s.symbol.Name
		}
		return func(l *widget.List, _ int) {
			l.Title, l.Footnote = heading, paint.Dim("l unfolds, h folds")
			t.add(l, t.roots, " ", 0)
		}, nil
	})
}

// isReadRegister reports whether the cursor is on a register that its instruction reads there.
func (s subject) isReadRegister() bool {
	return s.Part != nil && s.symbol.IsRegister() && slices.ContainsFunc(s.names.In(s.Index), func(ref scope.Ref) bool {
		isPointed := ref.Symbol == s.id && ref.Span.Start <= s.Part.Span.Start && s.Part.Span.Start < ref.Span.End
		return isPointed && flow.Access(s.names, ref)&isa.Read != 0
	})
}

func (t *trace) stepsTo(value flow.Value) (steps []*step) {
	analysis := t.page.Analysed()
	origins, register := analysis.Graph.Origins(value), analysis.Names.Symbols[value.Register].Name
	for _, origin := range origins {
		steps = append(steps, &step{Origin: origin, register: register, rival: len(origins) > 1})
	}
	return steps
}

// unfold traces breadth first. It stops at a load: what its address is made of is another question.
func (t *trace) unfold(queue []*step) {
	asked := len(queue)
	for i := 0; i < len(queue) && len(queue) < asked+unfoldedSteps || i < asked; i++ {
		s := queue[i]
		s.repeated = t.seen[s.Statement] && s.inputs == nil
		if s.repeated || i >= asked && s.Kind != flow.Computed {
			continue
		}
		s.open, t.seen[s.Statement] = true, true
		if s.inputs == nil {
			for _, input := range s.Inputs {
				s.inputs = append(s.inputs, t.stepsTo(input)...)
			}
			queue = append(slices.Clip(queue), s.inputs...)
		}
	}
}

func (t *trace) add(l *widget.List, steps []*step, prefix string, depth int) {
	const deepest = 24
	for i, s := range steps {
		branch, below := "├", "│"
		if i == len(steps)-1 {
			branch, below = "╰", " "
		}
		if depth == 0 || depth > deepest {
			branch, below = "", ""
		}
		l.Add(t.entry(l, s, prefix+branch))
		if s.open {
			t.add(l, s.inputs, prefix+below, depth+1)
		}
	}
}

func (t *trace) entry(l *widget.List, s *step, prefix string) widget.Entry {
	e := widget.Entry{Line: paint.Dim(prefix), Right: paint.Dim(s.note() + " ")}
	if !s.open && !s.repeated && len(s.Inputs) > 0 {
		e.Line = e.Line.Add(paint.Accent, "▸")
	}
	if s.Statement < 0 || s.Kind == flow.Unwritten {
		e.Line = e.Line.Add(paint.Warning, " "+s.register+" may be read before it is written")
	} else {
		e.Line = e.Line.Join(t.host.Names().Quote(t.page, s.Statement, widestEntry))
		e.Place = new(t.page.Place(s.Statement))
	}
	e.Unfold = func(direction int) {
		s.open = false
		if direction > 0 {
			t.unfold([]*step{s})
		}
		l.Invalidate()
	}
	return e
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
