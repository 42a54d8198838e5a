package screen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/scope"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// roomyFrom is the width from which operands are lined up.
const roomyFrom = 76

func (l *listing) panel(width, height int) paint.Panel {
	switch {
	case l.sheet.Module == nil:
		return paint.Panel{Title: title("Listing"), Rows: prose("Waiting for the input…", width)}
	case l.err != nil:
		return paint.Panel{Title: l.titleOf(l.sheet), Rows: prose("This cannot be shown: "+l.err.Error()+". ] and [ go to the other functions.", width)}
	case l.page == nil:
		return paint.Panel{Title: l.titleOf(l.sheet), Rows: prose("Reading "+style.Plural(l.sheet.Extent().EndLine-l.sheet.Extent().Line+1, "line")+"…", width)}
	}
	l.columns = width
	if l.cursor <= len(l.page.Above) && len(l.page.Above) < height/2 {
		l.top = 0
	}
	gutter := newGutter(l.analysis().Arrows, l.statement())
	subject, related := l.subject(), l.relatedStatements()
	panel := l.rows(len(l.lines), height, l.hasFocus(l), func(i int) paint.Row {
		r := l.lines[i]
		line := l.margin(i).Join(gutter.cells(r)).Add(paint.Plain, l.indent(r))
		return paint.Row{Line: line.Join(l.content(i, width-line.Width(), subject)), Shade: l.shade(r, related)}
	})
	if next, ok := l.snapshot.Beside(l.sheet, 1); ok && len(panel.Rows)+1 < height {
		panel.Rows = append(panel.Rows, paint.Row{}, paint.Row{Line: faint(" ↓ ").Join(l.titleOf(next).In(paint.Faint))})
	}
	panel.Title, panel.Footnote = l.titleOf(l.sheet), l.footnote()
	if f := l.sheet.Function(); f != nil && width > 60 {
		panel.Corner = faint(style.Plural(f.InstructionCount, "instruction"))
	}
	return panel
}

func (l *listing) titleOf(sheet workspace.Sheet) paint.Line {
	switch item := sheet.Items()[0]; {
	case sheet.Function() != nil:
		return title(l.functionName(item.Function))
	case item.Kind == model.SectionItem:
		return title(".section " + item.Name)
	}
	return title("Top level")
}

func (l *listing) footnote() paint.Line {
	if l.finding == nil {
		return nil
	}
	note := paint.Text(paint.Accent, l.finding.label)
	if l.tasks.busy(markTask) {
		return note
	}
	if i, on := slices.BinarySearch(l.marks, l.statement()); on {
		return note.Add(paint.Faint, fmt.Sprint("  ", i+1, " of ", style.Count(len(l.marks)), " here"))
	}
	return note.Add(paint.Faint, "  "+style.Count(len(l.marks))+" here")
}

func (l *listing) isMarked(r row) bool {
	_, marked := slices.BinarySearch(l.marks, int(r.statement))
	return marked && r.kind == statementRow
}

func (l *listing) shade(r row, related func(statement int) bool) paint.Shade {
	if first, last := l.chosen(); l.anchor >= 0 && first <= int(r.statement) && int(r.statement) <= last && r.kind != aboveRow {
		return paint.Idle
	}
	if l.isMarked(r) || r.kind == statementRow && related != nil && related(int(r.statement)) {
		return paint.Related
	}
	return paint.NoShade
}

// relatedStatements tells those that came from the line in the source pane.
func (l *listing) relatedStatements() func(int) bool {
	if l.side != l.sources {
		return nil
	}
	line := l.sources.line()
	return func(statement int) bool {
		for at := range l.page.Locations.At(statement).Chain() {
			if at.Line == line {
				return l.page.Body.Statements[statement].Kind == model.Instruction
			}
		}
		return false
	}
}

// margin is a row's sign and line number.
func (l *listing) margin(i int) paint.Line {
	r := l.lines[i]
	number, numberStyle, sign := "", paint.Faint, paint.Text(paint.Plain, " ")
	switch r.kind {
	case aboveRow:
		number = strconv.Itoa(l.sheet.Module.Items[l.sheet.Comments].Line + int(r.from))
	case statementRow, foldedRow:
		number = strconv.Itoa(l.page.Body.Statements[r.statement].Line)
	}
	switch problems := l.problemsOf(r); {
	case len(problems) > 0:
		numberStyle = severityStyle(problems[0])
		sign = paint.Text(numberStyle|paint.Bold, severitySign(problems[0]))
	case l.isMarked(r):
		sign, numberStyle = paint.Text(paint.Accent, "•"), paint.Accent
	case i == l.cursor:
		sign, numberStyle = paint.Text(paint.Accent, "›"), paint.Plain
	}
	return sign.Add(numberStyle, style.Pad(number, -len(strconv.Itoa(l.page.Body.Extent.EndLine)))+" ")
}

func (l *listing) indent(r row) string {
	const deepest = 8
	s := &l.page.Body.Statements[r.statement]
	depth := min(int(s.Depth), deepest)
	switch {
	case r.kind == aboveRow:
		depth = 0
	case r.kind == pieceRow && s.Kind == model.Declaration, s.Kind == model.Parameter:
		depth++
	case s.Kind == model.LabelDef:
		depth--
	}
	if l.columns >= roomyFrom {
		depth *= 2
	}
	return paint.Spaces(depth)
}

func (l *listing) tokenizer(statement int, expand bool) tokenizer {
	t := tokenizer{body: l.page.Body, names: l.analysis().Names, function: l.sheet.Function(), index: statement, raw: l.raw, expand: expand}
	if l.columns >= roomyFrom {
		t.column = 20
	}
	return t
}

func (l *listing) content(i, width int, subject scope.ID) paint.Line {
	r := l.lines[i]
	index := int(r.statement)
	switch r.kind {
	case aboveRow:
		return paint.Text(paint.Comment, strings.TrimSpace(l.page.Above[r.from]))
	case sourceRow:
		return l.sources.quote(l.sheet.Module, l.page.Locations.At(index))
	case foldedRow:
		return paint.Text(paint.Label, "▸ "+l.page.Body.Statements[l.analysis().Graph.Loops[r.from].Head].Name+": ").Join(loopNote(l.analysis().Graph, int(r.from)))
	}
	tokens, skipped := l.visibleTokens(i, width)
	l.markSubject(tokens, index, subject)
	line := lineOf(tokens)
	if graph := l.analysis().Graph; graph != nil && graph.Unreachable(index) {
		line = line.In(paint.Faint).Add(paint.Faint, unreachableNote(graph, l.page.Body, index))
	}
	if r.kind == statementRow && skipped == 0 && line.Width() < width {
		line = line.Join(l.notes(r))
	}
	return line.Skip(skipped)
}

func unreachableNote(graph *flow.Graph, body *model.Body, index int) string {
	if body.Statements[index].Kind != model.Instruction || index > 0 && graph.Unreachable(index-1) && body.Statements[index-1].Kind == model.Instruction {
		return ""
	}
	return "  unreachable"
}

// visibleTokens returns a row's tokens, and the columns to skip for the cursor's part to show.
func (l *listing) visibleTokens(i, width int) (tokens []token, skipped int) {
	r := l.lines[i]
	pointed := l.pointed()
	if i != l.cursor || pointed == nil {
		return l.tokenizer(int(r.statement), false).row(r, width), 0
	}
	tokens = l.tokenizer(int(r.statement), true).row(r, 1<<14)
	at := slices.IndexFunc(tokens, func(t token) bool { return t.span == pointed.span })
	tokens[at].style |= paint.Pointed
	start, end := lineOf(tokens[:at]).Width(), lineOf(tokens[:at+1]).Width()
	return tokens[:min(at+width, len(tokens))], max(min(end+4-width, start-2), 0)
}

func (l *listing) markSubject(tokens []token, index int, subject scope.ID) {
	if subject == scope.None {
		return
	}
	names := l.analysis().Names
	for i := range tokens {
		t := &tokens[i]
		inside := func(ref scope.Ref) bool {
			return ref.Symbol == subject && t.span.Start <= ref.Span.Start && ref.Span.End <= t.span.End
		}
		if t.part && t.text[0] != '.' && names.At(index, t.span.Start) == subject && t.style&^paint.Pointed != paint.Number ||
			t.text[0] == '{' && slices.ContainsFunc(names.In(index), inside) {
			t.style |= paint.Subject
		}
	}
}

// partAt returns the part of the cursor's row at a column of the pane.
func (l *listing) partAt(x int) int {
	r := l.lines[l.cursor]
	start := l.margin(l.cursor).Width() + newGutter(l.analysis().Arrows, -1).cells(r).Width() + len(l.indent(r))
	tokens, skipped := l.visibleTokens(l.cursor, l.columns-start)
	x += skipped - start
	for _, t := range tokens {
		if x -= t.gap; x < 0 {
			break
		}
		if x -= paint.Text(t.style, t.text).Width(); x < 0 {
			return slices.IndexFunc(l.parts(), func(part token) bool { return part.span == t.span })
		}
	}
	return wholeRow
}
