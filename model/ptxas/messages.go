package ptxas

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/analysis"
)

// Message is an error, a warning or a piece of advice from ptxas.
type Message struct {
	Code         string // "C7510", or ""
	Text         string
	Severity     model.Severity
	Line, Column int // in the input
}

// Diagnostic returns the message as ptxas words it.
func (m Message) Diagnostic() model.Diagnostic {
	d := model.Diagnostic{Line: m.Line, Column: m.Column, Severity: m.Severity, Message: m.Text}
	if m.Code != "" {
		d.Message = "(" + m.Code + ") " + m.Text
	}
	return d
}

var (
	namedInText = lazy.Regexp(`'([^']+)'|\b(?:entry|function|kernel) ([\w$%]+)`)
	tuningWord  = lazy.Regexp(`\b(maxnreg|maxntid|reqntid|minnctapersm)\b`)
)

// place puts a run's messages on the input's lines. One that has no line lands on the
// instruction, the function or the variable that it names, or else on the header.
func (j *job) place(ctx context.Context, r *report) (placed []Message) {
	if len(r.messages) == 0 {
		return nil
	}
	nameless := map[Message]int{}
	for _, m := range r.messages {
		if m.Line > 0 {
			m.Line = j.source.inputLine(m.Line)
		} else {
			m.Line = j.lineNamedIn(m.Text)
		}
		if m.Line == 0 {
			nameless[m]++
		} else {
			placed = append(placed, m)
		}
	}
	for m, count := range nameless {
		placed = append(placed, j.placeByInstruction(ctx, r, m, count)...)
	}
	for i := range placed {
		placed[i].Column = j.source.column(placed[i].Line)
	}
	slices.SortStableFunc(placed, func(a, b Message) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Text, b.Text)) })
	return slices.Compact(placed)
}

// lineNamedIn returns the line of the symbol that a message names, or 0. In a function that
// is the line of the instruction or the directive that the message names too.
func (j *job) lineNamedIn(text string) int {
	for _, match := range namedInText().FindAllStringSubmatch(text, -1) {
		symbol := j.module.Table().Lookup(match[1] + match[2])
		if symbol == nil {
			continue
		}
		f := symbol.Function()
		if f == nil {
			return symbol.Line
		}
		if tuning := f.Directive("." + tuningWord().FindString(text)); tuning != nil {
			return tuning.Line
		}
		return cmp.Or(j.instructionNamedIn(text, f), f.Line)
	}
	return 0
}

// namesInstruction reports whether a message starts, after any heading, with a mnemonic's first parts.
func namesInstruction(text, mnemonic string) bool {
	subject, _, _ := strings.Cut(strings.TrimPrefix(text, "Potential Performance Loss: "), " ")
	return strings.HasPrefix(mnemonic+".", strings.Trim(subject, "'")+".")
}

// instructionNamedIn returns the line of a function's first instruction that a message is about, or 0.
func (j *job) instructionNamedIn(text string, f *model.Function) (line int) {
	named := func(used model.MnemonicCount) bool { return namesInstruction(text, used.Op.Text) }
	if !slices.ContainsFunc(f.Mnemonics, named) {
		return 0
	}
	// A body that cannot be read leaves the message on a wider place.
	_ = j.module.Visit(f, func(f *analysis.Function) {
		for _, s := range f.Body.Statements {
			if s.Kind == model.Instruction && namesInstruction(text, s.Op.Text) {
				line = s.Line
				return
			}
		}
	})
	return line
}

// placeByInstruction places a message that names no symbol, such as "'setmaxnreg' ignored".
// ptxas repeats it for each function that it is true of. Where more hold the instruction than
// that, each kernel is assembled alone to tell which.
func (j *job) placeByInstruction(ctx context.Context, r *report, m Message, count int) (placed []Message) {
	compiled := map[string]bool{}
	for _, e := range r.entries {
		compiled[e.name] = true
	}
	lines := map[*model.Function]int{}
	for _, f := range j.module.Functions {
		// A device function may have been inlined, and then has no entry.
		if compiled[f.Name] || f.Kind != model.Entry {
			if line := j.instructionNamedIn(m.Text, f); line != 0 {
				lines[f] = line
			}
		}
	}
	for f, line := range lines {
		if len(lines) <= count || j.saysOfAlone(ctx, f, m) {
			placed = append(placed, Message{Code: m.Code, Text: m.Text, Severity: m.Severity, Line: line})
		}
	}
	if placed == nil {
		m.Line = j.source.extent.Line
		return []Message{m}
	}
	return placed
}

// saysOfAlone reports whether ptxas has a message for the kernels that run a function.
func (j *job) saysOfAlone(ctx context.Context, f *model.Function, m Message) bool {
	kernels := j.calls.kernelsOf(f)
	out, err := j.try(ctx, j.source.text, slices.Concat(entryFlags(kernels), j.shapingFlags()))
	return len(kernels) > 0 && err == nil && slices.Contains(readLog(out.log()).messages, m)
}
