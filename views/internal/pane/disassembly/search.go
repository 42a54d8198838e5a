package disassembly

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model/sass"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// search is the rows that hold some text, in any case.
type search struct {
	text string
	rows []int
}

func (s *search) find(l listing, text string) {
	*s = search{text: text}
	if text == "" {
		return
	}
	text = strings.ToLower(text)
	for i, r := range l.rows {
		in := l.instruction(i)
		if strings.Contains(strings.ToLower(l.text(i)), text) || in.Spill && r.label == "" && text == sass.SpillWord(in.Opcode) {
			s.rows = append(s.rows, i)
		}
	}
}

func (s *search) matches(row int) bool {
	_, found := slices.BinarySearch(s.rows, row)
	return found
}

// beyond returns the nearest match past a row, going around the end. There must be one.
func (s *search) beyond(row, direction int) int {
	i, at := slices.BinarySearch(s.rows, row)
	if direction < 0 {
		i += len(s.rows) - 1
	} else if at {
		i++
	}
	return s.rows[i%len(s.rows)]
}

func (s *search) status(row int) paint.Line {
	count := style.Count(len(s.rows)) + " here"
	if i, at := slices.BinarySearch(s.rows, row); at {
		count = fmt.Sprint(i+1, " of ", count)
	}
	return paint.Text(paint.Accent, s.text).Add(paint.Faint, "  "+count)
}

func (p *codePane) askSearch() {
	prompt, from := p.host.Ask("/", "text in the SASS, such as LDS.128, R4 or spill"), p.Row
	prompt.Changed = func(text string) {
		p.search.find(p.listing, strings.TrimSpace(text))
		if len(p.search.rows) > 0 {
			p.moveTo(p.search.beyond(from-1, +1))
		}
	}
	prompt.Accepted = func(string) { prompt.Close() }
	prompt.Cancelled = func() {
		p.search = search{}
		p.moveTo(from)
	}
}

func (p *codePane) step(direction int) {
	if len(p.search.rows) == 0 {
		p.host.Say("Nothing in this function's SASS matches " + p.search.text + ".")
		return
	}
	p.moveTo(p.search.beyond(p.Row, direction))
}

func (p *codePane) moveTo(row int) {
	p.Jump(row)
	p.Move(0)
}
