package ptxas

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/sass"
)

// NotesOn returns what each instruction of the function's body became. f may be nil: without the
// machine code, every instruction is in doubt. A [Dropped] function surely became nothing.
func (f *Figures) NotesOn(body *model.Body) (notes figure.Notes) {
	if f != nil && f.Form == Dropped {
		return nil
	}
	tally, doubtful := new(sass.Tally), f == nil || f.SASS == nil
	if !doubtful {
		tally = f.SASS
	}
	for statements, items := range tally.Became(body) {
		note := noteOf(items)
		if doubtful {
			note = figure.Note{Open: figure.Spill | figure.Machine, Doubt: "its function has no machine code"}
		} else if items == nil {
			continue
		}
		for _, note.Statement = range statements {
			notes = append(notes, note)
		}
	}
	return notes
}

func noteOf(items []sass.Item) figure.Note {
	note, spills := figure.Note{Level: figure.Sound}, map[string]int{}
	for _, item := range items {
		note.Traits |= figure.Machine
		if !slices.Contains(note.Opcodes, item.Opcode) {
			note.Opcodes = append(note.Opcodes, item.Opcode)
		}
		if item.Spill {
			spills[sass.SpillWord(item.Opcode)]++
		}
	}
	var counts []string
	for _, word := range []string{"spill", "refill"} {
		if spills[word] > 0 {
			counts = append(counts, fmt.Sprint(word, " ×", spills[word]))
		}
	}
	if counts != nil {
		note.Traits |= figure.Spill
		note.Level, note.Text = figure.Wasteful, strings.Join(counts, ", ")
	}
	return note
}

// Notes returns the way for queries to the notes on a module's functions. It reads each
// function when it is first asked for, so that figures need keep no statement.
func Notes(m *analysis.Module, figuresOf func(*model.Function) *Figures) figure.Lookup {
	var read sync.Map
	return func(f *model.Function) figure.Notes {
		notes, known := read.Load(f)
		if !known {
			notes = figure.Notes(nil)
			// Whoever asks has read the same text.
			_ = m.Visit(f, func(code *analysis.Function) { notes = figuresOf(f).NotesOn(code.Body) })
			read.Store(f, notes)
		}
		return notes.(figure.Notes)
	}
}
