package listing

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/scope"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// roomyFrom is the width from which operands are lined up.
const roomyFrom = 76

// Panel implements [pane.Pane].
func (l *Listing) Panel(width, height int, focused bool) paint.Panel {
	if l.page == nil {
		return l.emptyPanel(width)
	}
	l.columns = width
	if l.Row <= len(l.page.Above) && len(l.page.Above) < height/2 {
		l.Top = 0
	}
	gutter := newGutter(l.analysis().Arrows, l.statement())
	subject, related := l.Cursor().Subject(), l.related()
	panel := l.Rows(len(l.rows), height, focused, func(i int) paint.Row {
		r := l.rows[i]
		mark := l.merged(r)
		line := l.lead(i, mark, gutter)
		line = line.Join(l.content(i, width-line.Width(), subject, mark))
		return paint.Row{Line: line, Shade: l.shade(r, mark, related)}
	})
	if next, ok := l.host.Workspace().Beside(l.sheet, 1); ok && len(panel.Rows)+1 < height {
		onward := paint.Dim(" ↓ ").Join(l.titleOf(next).In(paint.Faint))
		panel.Rows = append(panel.Rows, paint.Row{}, paint.Row{Line: onward})
	}
	panel.Title, panel.Footnote = l.titleOf(l.sheet), l.footnote()
	if f := l.sheet.Function(); f != nil && width > 60 {
		panel.Corner = paint.Dim(style.Plural(f.InstructionCount, "instruction"))
	}
	return panel
}

func (l *Listing) emptyPanel(width int) paint.Panel {
	if l.sheet.Module == nil {
		return paint.Panel{Title: paint.Title("Listing"), Rows: paint.Prose("Waiting for the input…", width)}
	}
	extent := l.sheet.Extent()
	text := "Reading " + style.Plural(extent.EndLine-extent.Line+1, "line") + "…"
	if l.err != nil {
		text = "This cannot be shown: " + l.err.Error() + ". ] and [ go to the other functions."
	}
	return paint.Panel{Title: l.titleOf(l.sheet), Rows: paint.Prose(text, width)}
}

func (l *Listing) titleOf(sheet workspace.Sheet) paint.Line {
	switch item := sheet.Items()[0]; {
	case sheet.Function() != nil:
		return paint.Title(l.host.Names().Function(item.Function))
	case item.Kind == model.SectionItem:
		return paint.Title(".section " + item.Name)
	}
	return paint.Title("Top level")
}

// related tells the statements that answer to the side pane's cursor.
func (l *Listing) related() func(statement int) bool {
	if side, ok := l.host.Mode().Side.(pane.Relater); ok {
		return side.Related()
	}
	return func(int) bool { return false }
}

func (l *Listing) shade(r row, mark pane.Mark, related func(statement int) bool) paint.Shade {
	switch first, last := l.chosen(); {
	case l.ranging && first <= int(r.statement) && int(r.statement) <= last && r.kind != aboveRow:
		return paint.Idle
	case r.kind == statementRow && related(int(r.statement)):
		return paint.Related
	}
	return mark.Shade
}

// lead is what comes before a row's text: its sign, line number, margin, arrows and indentation.
func (l *Listing) lead(i int, mark pane.Mark, gutter gutter) paint.Line {
	r, body := l.rows[i], l.page.Body
	number := paint.Spaces(len(code.LineNumber(body, 0)))
	switch r.kind {
	case aboveRow:
		number = code.LineNumber(body, l.sheet.Module.Items[l.sheet.Comments].Line+int(r.from))
	case statementRow, foldedRow:
		number = code.LineNumber(body, body.Statements[r.statement].Line)
	}
	line := paint.Text(paint.Plain, " ").Add(paint.Faint, number+" ")
	if mark.Sign.Text != "" {
		line = paint.Line{mark.Sign}.Add(mark.Sign.Style&^paint.Bold, number+" ")
	} else if i == l.Row {
		line = paint.Text(paint.Accent, "›").Add(paint.Plain, number+" ")
	}
	return line.Join(mark.Margin).Join(gutter.cells(r)).Add(paint.Plain, l.indent(r))
}

func (l *Listing) indent(r row) string {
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

func (l *Listing) tokens(r row, width int, expand bool) []code.Token {
	if r.kind == foldedRow {
		return nil
	}
	s := code.Statement{
		Body: l.page.Body, Names: l.analysis().Names, Function: l.sheet.Function(),
		Index: int(r.statement), Raw: l.options.raw, Expand: expand,
	}
	if l.columns >= roomyFrom {
		s.Column = 20
	}
	return s.Piece(model.Span{Start: r.from, End: r.to}, width)
}

func (l *Listing) content(i, width int, subject scope.ID, mark pane.Mark) paint.Line {
	r, body, graph := l.rows[i], l.page.Body, l.analysis().Graph
	index := int(r.statement)
	switch r.kind {
	case aboveRow:
		return paint.Text(paint.Comment, strings.TrimSpace(l.page.Above[r.from]))
	case sourceRow:
		return code.QuoteSource(l.host.Workspace().Sources, l.sheet.Module, l.page.Locations.At(index))
	case foldedRow:
		label := body.Statements[graph.Loops[r.from].Head].Name
		return paint.Text(paint.Label, "▸ "+label+": ").Join(code.Loop(graph, int(r.from)))
	}
	tokens, skipped := l.visibleTokens(i, width)
	l.markSubject(tokens, index, subject)
	line := code.Line(tokens)
	if graph != nil && graph.Unreachable(index) {
		line = line.In(paint.Faint).Add(paint.Faint, unreachableNote(graph, body, index))
	}
	if r.kind == statementRow && skipped == 0 && line.Width() < width {
		line = line.Join(mark.Note)
		if !mark.Urgent && trails(body, index+1) {
			line = line.Add(paint.Comment, "  "+body.Statements[index+1].Span.In(body.Text))
		}
	}
	return line.Skip(skipped)
}

// unreachableNote follows the first of a run of unreachable instructions.
func unreachableNote(graph *flow.Graph, body *model.Body, index int) string {
	isDead := func(i int) bool {
		return i >= 0 && body.Statements[i].Kind == model.Instruction && graph.Unreachable(i)
	}
	if isDead(index) && !isDead(index-1) {
		return "  unreachable"
	}
	return ""
}

// visibleTokens returns a row's tokens, and the columns to skip for the cursor's part to show.
func (l *Listing) visibleTokens(i, width int) (tokens []code.Token, skipped int) {
	if i != l.Row || l.part.token == nil {
		return l.tokens(l.rows[i], width, false), 0
	}
	tokens = l.tokens(l.rows[i], mostColumns, true)
	at := slices.IndexFunc(tokens, func(t code.Token) bool { return t.Span == l.part.token.Span })
	if at < 0 { // at the end of a huge row, whose tokens are cut off by their width
		return tokens, 0
	}
	tokens[at].Style |= paint.Pointed
	start, end := code.Line(tokens[:at]).Width(), code.Line(tokens[:at+1]).Width()
	return tokens[:min(at+max(width, 1), len(tokens))], max(min(end+4-width, start-2), 0)
}

func (l *Listing) markSubject(tokens []code.Token, index int, subject scope.ID) {
	if subject == scope.None {
		return
	}
	names := l.analysis().Names
	for i := range tokens {
		t := &tokens[i]
		inside := func(ref scope.Ref) bool {
			return ref.Symbol == subject && t.Span.Start <= ref.Span.Start && ref.Span.End <= t.Span.End
		}
		isName := t.Part && t.Text[0] != '.' && t.Style&^paint.Pointed != paint.Number
		if isName && names.At(index, t.Span.Start) == subject || t.Text[0] == '{' && slices.ContainsFunc(names.In(index), inside) {
			t.Style |= paint.Subject
		}
	}
}

// partAt returns the number of the part of the cursor's row at a column of the pane, or 0.
func (l *Listing) partAt(x int) int {
	start := l.lead(l.Row, l.merged(l.row()), newGutter(l.analysis().Arrows, -1)).Width()
	tokens, skipped := l.visibleTokens(l.Row, l.columns-start)
	x += skipped - start
	for _, t := range tokens {
		x -= t.Gap
		if x < 0 {
			break
		}
		x -= paint.Text(t.Style, t.Text).Width()
		if x < 0 {
			return 1 + slices.IndexFunc(l.parts(), func(part code.Token) bool { return part.Span == t.Span })
		}
	}
	return 0
}
