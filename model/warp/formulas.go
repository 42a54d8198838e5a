package warp

import (
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/formula"
	"ptxview/model/warp/internal/program"
)

// Formulas says how the addresses and registers of one function are computed, as in
// "tile + 128·tid.x + 4·tid.y + 32·i". The letters from i on are the turns of the loops
// around a statement, outermost first. It outlives the function's body.
type Formulas struct {
	addresses map[addressKey]string
	registers map[registerKey]string
}

type addressKey struct {
	statement int
	space     isa.Space
}

type registerKey struct {
	statement int
	name      string
}

// WriteFormulas works them out. block, if it is not zero, takes the place of %ntid.
func WriteFormulas(f *analysis.Function, block Extent) *Formulas {
	code := program.Lower(f, func(int) bool { return true })
	written := formula.Write(code, block)
	all := &Formulas{map[addressKey]string{}, map[registerKey]string{}}
	for i, text := range written.Addresses {
		if text != "" {
			all.addresses[addressKey{code.Sites[i].Statement, code.Sites[i].Space}] = text
		}
	}
	for i, texts := range written.Registers {
		for j, text := range texts {
			if watch := &code.Watches[i]; text != "" {
				all.registers[registerKey{watch.Statement, watch.Registers[j].Name}] = text
			}
		}
	}
	return all
}

// Address returns the formula of a finding's address, or "".
func (f *Formulas) Address(of *Finding) string {
	if text := f.addresses[addressKey{of.Statement, of.Space}]; text != "" {
		return text
	}
	return f.addresses[addressKey{of.Statement, isa.Generic}]
}

// Register returns the formula of what a register holds after a statement that names it, or "".
func (f *Formulas) Register(statement int, name string) string {
	return f.registers[registerKey{statement, name}]
}
