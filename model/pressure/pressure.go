// Package pressure says how many registers are live at each statement of a function, and
// what they hold: from its machine code if that is at hand, and otherwise as an estimate.
package pressure

import (
	"cmp"
	"fmt"
	"slices"

	"ptxview/model/analysis"
	"ptxview/model/sass"
	"ptxview/model/source"
)

// None stands for no figure, or for no statement.
const None = -1

// Pressure is the registers of 32 bits that are live through one function.
type Pressure struct {
	// Estimated says that they are the PTX's own, before ptxas has folded, moved or spilled any.
	Estimated bool
	// Live has a figure for each statement. It is None for one that is no instruction, or has no machine code.
	Live []int32
	// Peak is the first statement with the highest figure, or None.
	Peak int
	// Elsewhere is the highest figure in the rest of the machine code, such as a callee's.
	Elsewhere int

	function *analysis.Function
	values   func(statement int) []Value
}

// Value is something that is live.
type Value struct {
	Name      string // "%rd4" or "R12"
	Registers int
	// Maker is the last statement above that wrote it, or None for what came from outside the body.
	Maker int
}

// Group is the values that one source line made.
type Group struct {
	Source    *source.Location // nil without line information, or without a Maker
	Registers int
	Values    []Value // by Maker
}

func (p *Pressure) findPeak() {
	p.Peak = None
	if len(p.Live) > 0 && slices.Max(p.Live) != None {
		p.Peak = slices.Index(p.Live, slices.Max(p.Live))
	}
}

// At lists what is live at a statement that has a figure, the largest group first.
func (p *Pressure) At(statement int) []Group {
	var outside Group
	var makers []int
	byMaker := map[int][]Value{}
	for _, v := range p.values(statement) {
		if v.Maker == None {
			outside.add(v)
			continue
		}
		if byMaker[v.Maker] == nil {
			makers = append(makers, v.Maker)
		}
		byMaker[v.Maker] = append(byMaker[v.Maker], v)
	}
	slices.Sort(makers)

	var groups []Group
	for _, line := range p.function.Source().Group(makers) {
		group := Group{Source: line.Location()}
		for _, maker := range line.Statements {
			group.add(byMaker[maker]...)
		}
		groups = append(groups, group)
	}
	if outside.Values != nil {
		groups = append(groups, outside)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Registers, a.Registers) })
	return groups
}

func (g *Group) add(values ...Value) {
	for _, v := range values {
		g.Values = append(g.Values, v)
		g.Registers += v.Registers
	}
}

// Of returns the real figures if the code, which may be nil, has them, and otherwise the [Estimate].
// A line's figure is the highest among its machine instructions.
func Of(f *analysis.Function, code *sass.Code) *Pressure {
	if code == nil || code.Lives == nil {
		return Estimate(f)
	}
	p := &Pressure{Live: slices.Repeat([]int32{None}, len(f.Body.Statements)), function: f}
	fullest := map[int]int{} // the machine instruction of each line
	for i := range code.Instructions {
		line := code.Instructions[i].Line
		if best, seen := fullest[line]; !seen || code.Lives[i].Live.Count() > code.Lives[best].Live.Count() {
			fullest[line] = i
		}
	}
	for line, i := range fullest {
		statements := f.Body.InstructionsOn(line)
		for _, statement := range statements {
			p.Live[statement] = int32(code.Lives[i].Live.Count())
		}
		if statements == nil {
			p.Elsewhere = max(p.Elsewhere, code.Lives[i].Live.Count())
		}
	}
	p.values = func(statement int) []Value { return machineValues(f, code, fullest[f.Body.Statements[statement].Line]) }
	p.findPeak()
	return p
}

func machineValues(f *analysis.Function, code *sass.Code, at int) (values []Value) {
	for register := range code.Lives[at].Live.All() {
		value := Value{Name: fmt.Sprint("R", register), Registers: 1, Maker: None}
		for i := at; i >= 0; i-- {
			if !code.Lives[i].Written.Has(register) {
				continue
			}
			if statements := f.Body.InstructionsOn(code.Instructions[i].Line); statements != nil {
				value.Maker = statements[0]
			}
			break
		}
		values = append(values, value)
	}
	return values
}
