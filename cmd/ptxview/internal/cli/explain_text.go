package cli

import (
	"fmt"
	"strings"

	"ptxview/model/explain"
	"ptxview/model/isa"
	"ptxview/views/style"
)

func (e *explainer) print(s *subject) {
	if e.explained > 0 {
		e.printf("\n")
	}
	e.printf("%s\n%s\n", e.Paint(s.text, style.Bold), e.wrapped(s.Summary, 0))
	var rows [][]string
	for _, m := range s.Modifiers {
		if m.Implied {
			m.Meaning += " (implied)"
		}
		rows = append(rows, []string{m.Text, m.Role, m.Meaning})
	}
	e.printBlock("Modifiers", nil, rows)
	e.printBlock("Operands", nil, operandRows(s))
	for _, section := range s.Details {
		rows = nil
		for _, fact := range section.Facts {
			rows = append(rows, []string{fact.Label, fact.Text})
		}
		e.printBlock(section.Title, section.Picture, rows)
	}
	if len(s.Asm) > 0 {
		e.printf("\n%s\n", e.Paint("In CUDA C++", style.Bold))
		for _, line := range s.Asm {
			e.printf("  %s\n", line)
		}
	}
	if s.Needs != nil {
		e.printf("\n%s %s\n", e.Paint("Needs", style.Bold), e.wrapped(needsText(isa.Needs{Version: s.Needs.Version, Targets: s.Needs.Targets}), len("Needs ")))
		rows = nil
		for _, r := range s.Needs.Causes {
			// The instruction as a whole is the cause that goes without saying.
			if len(s.Needs.Causes) > 1 || !strings.HasPrefix(r.Cause, s.Title) {
				rows = append(rows, []string{r.Cause, partText(r.Needs)})
			}
		}
		e.printRows(rows)
	}
	for _, d := range s.Problems {
		e.diagnose(e.module.Module, d)
	}
}

// partText leaves out the half of its needs that a part of a statement does not set.
func partText(needs isa.Needs) string {
	switch {
	case needs.Targets == isa.AllTargets:
		return "PTX " + needs.Version.String()
	case needs.Version == isa.Versions()[0] && needs.Targets != 0:
		return needs.Targets.String()
	}
	return needsText(needs)
}

func needsText(needs isa.Needs) string {
	if needs.Targets == 0 {
		return fmt.Sprintf("PTX %s, and today's PTX no longer takes it", needs.Version)
	}
	return fmt.Sprintf("PTX %s, %s", needs.Version, needs.Targets)
}

func operandRows(s *subject) (rows [][]string) {
	if s.names == nil {
		return nil
	}
	body := s.names.Body
	if s.Guard != nil {
		rows = append(rows, []string{"@" + body.Flat(s.Guard.Span), s.Guard.Role, s.Guard.Meaning})
	}
	for i, o := range s.Operands {
		meaning := strings.Trim(o.Access.String()+"; "+o.Meaning, "; ")
		rows = append(rows, []string{explain.Brief(body, &body.Statements[s.index].Operands[i]), o.Role, meaning})
	}
	return rows
}

func (e *explainer) printBlock(title string, picture []string, rows [][]string) {
	if len(picture)+len(rows) == 0 {
		return
	}
	e.printf("\n%s\n", e.Paint(title, style.Bold))
	for _, line := range picture {
		e.printf("  %s\n", e.Paint(line, style.Yellow))
	}
	if len(picture) > 0 && len(rows) > 0 {
		e.printf("\n")
	}
	e.printRows(rows)
}

// printRows lines up the cells, and wraps the last of each row to the terminal.
func (e *explainer) printRows(rows [][]string) {
	const widestColumn = 32
	colors := []style.Color{style.Cyan, style.Dim}
	widths := make([]int, len(colors))
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			widths[i] = min(max(widths[i], style.Width(style.Printable(cell))), widestColumn)
		}
	}
	for _, row := range rows {
		line, column := "  ", len("  ")
		for i, cell := range row[:len(row)-1] {
			line += style.Pad(e.Paint(cell, colors[i]), widths[i]) + "  "
			// A cell too wide for its column gets a line of its own.
			if column += widths[i] + len("  "); style.Width(line) > column {
				e.printf("%s\n", strings.TrimRight(line, " "))
				line = strings.Repeat(" ", column)
			}
		}
		e.printf("%s\n", strings.TrimRight(line+e.wrapped(row[len(row)-1], column), " "))
	}
}
