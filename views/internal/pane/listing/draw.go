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
	panel := l.drawRows(width, height, focused)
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

// drawRows gives each row a line, and the cursor's as many as it needs, at the cost of the rows furthest from it.
func (l *Listing) drawRows(width, height int, focused bool) paint.Panel {
	gutter := newGutter(l.analysis().Arrows, l.statement())
	subject, related := l.Cursor().Subject(), l.related()
	panel := l.Rows(len(l.rows), height, focused, func(i int) paint.Row {
		return paint.Row{Shade: l.shade(l.rows[i], l.merged(l.rows[i]), related)}
	})
	var lines []paint.Row
	l.drawn = nil
	pushedOut := 0
	for y, shaded := range panel.Rows {
		i := l.Top + y
		r := l.rows[i]
		mark := l.merged(r)
		lead := l.lead(r, i == l.Row, mark, gutter)
		start := lead.Width()
		wrapped := l.tokenLines(i, width-start, height, subject)
		for n, tokens := range wrapped {
			if n == 1 {
				lead = l.leadBelow(r, gutter, start)
			}
			text := l.content(r, tokens)
			if n == len(wrapped)-1 && (text.Width() < width-start || r.more > 0) {
				text = l.withNotes(text, r, mark, width-start)
			}
			lines = append(lines, paint.Row{Line: slices.Concat(lead, text), Shade: shaded.Shade})
			l.drawn = append(l.drawn, drawnLine{i, start, tokens})
		}
		if i == l.Row {
			pushedOut = max(len(lines)-height, 0)
		}
	}
	panel.Rows, l.drawn = lines[pushedOut:], l.drawn[pushedOut:]
	return panel
}

func (l *Listing) emptyPanel(width int) paint.Panel {
	if l.sheet.Module == nil && !l.host.Workspace().Loading {
		return paint.Panel{Title: paint.Title("Listing"), Rows: paint.Prose("There is no PTX to show. ! says why.", width)}
	}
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
	for _, p := range []pane.Pane{l.host.Mode().Left, l.host.Mode().Side} {
		if side, ok := p.(pane.Relater); ok {
			return side.Related()
		}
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
func (l *Listing) lead(r row, atCursor bool, mark pane.Mark, gutter gutter) paint.Line {
	body := l.page.Body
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
	} else if atCursor {
		line = paint.Text(paint.Accent, "›").Add(paint.Plain, number+" ")
	}
	return line.Join(mark.Margin).Join(gutter.cells(r)).Add(paint.Plain, l.indent(r))
}

// leadBelow is the lead of a wrapped row's later lines, through which the arrows go on.
func (l *Listing) leadBelow(r row, gutter gutter, width int) paint.Line {
	arrows := gutter.cells(row{statement: r.statement + 1, kind: sourceRow}).Add(paint.Plain, l.indent(r))
	return arrows.Indent(width - arrows.Width())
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
	if r.kind != statementRow && r.kind != pieceRow {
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

// content is the text of one of a row's lines.
func (l *Listing) content(r row, tokens []code.Token) paint.Line {
	body, graph, index := l.page.Body, l.analysis().Graph, int(r.statement)
	switch r.kind {
	case aboveRow:
		return paint.Text(paint.Comment, strings.TrimSpace(l.page.Above[r.from]))
	case sourceRow:
		return code.QuoteSource(l.host.Workspace().Sources, l.sheet.Module, l.page.Locations.At(index).At(l.options.depth))
	case foldedRow:
		label := body.Statements[graph.Loops[r.from].Head].Name
		return paint.Text(paint.Label, "▸ "+label+": ").Join(code.Loop(graph, int(r.from)))
	}
	if graph != nil && graph.Unreachable(index) {
		return code.Line(tokens).In(paint.Faint)
	}
	return code.Line(tokens)
}

// withNotes adds what follows a statement. That a run is folded shows in any width.
func (l *Listing) withNotes(text paint.Line, r row, mark pane.Mark, width int) paint.Line {
	body, graph, index := l.page.Body, l.analysis().Graph, int(r.statement)
	if r.kind != statementRow {
		return text
	}
	if run := runNote(body, r); run != nil {
		text = text.Clip(max(width-run.Width(), width/2)).Join(run)
	}
	if graph != nil {
		text = text.Add(paint.Faint, unreachableNote(graph, body, index))
	}
	text = text.Join(mark.Note)
	if !mark.Urgent && trails(body, index+1) && (l.options.showsNoise() || !isBookkeeping(body, index+1)) {
		text = text.Add(paint.Comment, "  "+body.Statements[index+1].Span.In(body.Text))
	}
	return text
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

// tokenLines returns a row's tokens on one line. The cursor's row is wrapped, and may take half of a height.
func (l *Listing) tokenLines(i, width, height int, subject scope.ID) [][]code.Token {
	r, most := l.rows[i], max(height/2, 1)
	tokens := l.tokens(r, width, false)
	switch {
	case i == l.Row && l.part.token != nil:
		tokens = l.tokens(r, mostColumns, true)
		// At the end of a huge row the part is cut off, with the tokens.
		if at := slices.IndexFunc(tokens, func(t code.Token) bool { return t.Span == l.part.token.Span }); at >= 0 {
			tokens[at].Style |= paint.Pointed
		}
	case i == l.Row && code.Line(tokens).Width() > width:
		tokens = l.tokens(r, width*most, false)
	}
	lines := [][]code.Token{tokens}
	if i == l.Row {
		lines = linesAround(wrap(tokens, width), most)
	}
	for _, line := range lines {
		l.markSubject(line, int(r.statement), subject)
	}
	return lines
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
		isName := t.Part && !strings.HasPrefix(t.Text, ".") && t.Style&^paint.Pointed != paint.Number
		if isName && names.At(index, t.Span.Start) == subject || strings.HasPrefix(t.Text, "{") && slices.ContainsFunc(names.In(index), inside) {
			t.Style |= paint.Subject
		}
	}
}
