package machine

import (
	"fmt"
	"math"
	"strings"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// The figures come first, then what is worth a look, and then these, before the counts as written.
const (
	occupancyRank = pane.NotesRank + 10
	mixRank       = pane.NotesRank + 20
)

// profile puts what ptxas says of a function first once it was asked for, and otherwise last, as a hint.
func (a *Assembler) profile(page *workspace.Page) pane.Section {
	if k, known := figuresOf(a.host, page.Function()); known {
		return pane.Section{Build: func(l *widget.List, width int) {
			l.AddHeading("Assembled", commandOf(k.Result))
			l.AddProse(paint.Plain, strings.Join(factsOf(k), paint.Dot), 2, width)
			for _, caveat := range caveatsOf(k.Result) {
				l.AddProse(paint.Warning, caveat, 2, width)
			}
		}}
	}
	if page.Function().Kind != model.Entry {
		return pane.Section{}
	}
	rank, text := 0, "ptxas is running…"
	if failure := a.progress().failure; failure != nil {
		text = failure.Error()
	} else if !a.on {
		rank, text = math.MaxInt, "Only ptxas knows them, since PTX's registers are virtual. A runs it."
	}
	return pane.Section{Rank: rank, Build: func(l *widget.List, width int) {
		l.AddHeading("Registers and occupancy", "")
		l.AddProse(paint.Faint, text, 2, width)
	}}
}

func factsOf(k *ptxas.Figures) (facts []string) {
	switch k.Form {
	case ptxas.Dropped:
		return []string{"no kernel calls it, so it has no code"}
	case ptxas.Inlined:
		return []string{"inlined into " + model.Demangle(k.Host) + ", whose figures take it in"}
	case ptxas.Copied:
		facts = append(facts, "as copied into "+model.Demangle(k.Host))
	case ptxas.Kernel:
		facts = append(facts, style.Plural(k.Registers, "register"), style.Bytes(k.SharedBytes)+" static shared")
	}
	spills := fmt.Sprintf("spills %s out, %s in", style.Bytes(k.TotalSpillStoreBytes), style.Bytes(k.TotalSpillLoadBytes))
	if k.TotalSpillStoreBytes+k.TotalSpillLoadBytes > k.SpillStoreBytes+k.SpillLoadBytes {
		spills += ", with its callees"
	}
	facts = append(facts, style.Bytes(k.StackBytes)+" stack", spills)
	if k.HasBarriers {
		facts = append(facts, style.Plural(k.Barriers, "barrier"))
	}
	return facts
}

// Advice returns the profile's remarks on what ptxas has to say of a function. Each leads to its line.
func Advice(host pane.Lister) pane.Feature {
	return pane.Feature{Remarks: func(page *workspace.Page) []pane.Remark { return advice(host, page) }}
}

func advice(host pane.Lister, page *workspace.Page) (remarks []pane.Remark) {
	const most = 8
	k, known := figuresOf(host, page.Function())
	if !known {
		return nil
	}
	for _, m := range k.Messages[:min(len(k.Messages), most)] {
		remarks = append(remarks, pane.Remark{
			Label:  fmt.Sprint("ptxas, on line ", m.Line),
			Detail: m.Diagnostic().Message,
			Open:   func() { host.GoTo(workspace.Place{Slot: page.Slot, Line: m.Line}) },
		})
	}
	if len(k.Messages) > most {
		remarks[most-1].Detail += fmt.Sprintf(" (! lists %d more)", len(k.Messages)-most)
	}
	return remarks
}
