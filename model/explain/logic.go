package explain

import (
	"strings"
	"sync"
)

func (in *instruction) logicTable() Section {
	s := Section{Title: "Formula"}
	table, ok := in.constant(4)
	if !ok {
		s.add("table", "the function applied to 0xF0, 0xCC and 0xAA, which stand for a, b and c")
		return s
	}
	formula := formulas()[uint8(table)].text
	s.add("d", "%s", formula)
	if name, ok := wellKnownTables[uint8(table)]; ok {
		s.add("that is", "%s", name)
	}
	for i, input := range []string{"a", "b", "c"} {
		if strings.Contains(formula, input) {
			s.add(input, "%s", in.text(1+i, input))
		} else {
			s.add(input, "%s, which has no effect", in.text(1+i, input))
		}
	}
	if join := operationNames[in.Op.Semantics.Combine]; join != "" {
		s.add("p", "d ≠ 0 %s %s", join, in.text(5, "q"))
	}
	return s
}

// The truth tables of lop3's inputs.
const inputA, inputB, inputC = 0xF0, 0xCC, 0xAA

var wellKnownTables = map[uint8]string{
	inputA&inputB | inputA&inputC | inputB&inputC: "the majority of the three",
	inputA&inputB | inputC&^inputA:                "b where a is set, else c",
	inputA&inputC | inputB&^inputA:                "c where a is set, else b",
	inputB&inputA | inputC&^inputB:                "a where b is set, else c",
	inputB&inputC | inputA&^inputB:                "c where b is set, else a",
	inputC&inputA | inputB&^inputC:                "a where c is set, else b",
	inputC&inputB | inputA&^inputC:                "b where c is set, else a",
}

type formula struct {
	text     string
	operator byte // the outermost binary one, or 0
	cost     int
}

// An operator costs more than any number of negations that could save it.
const negationCost, operatorCost, exclusiveCost = 2, 16, 17

// formulas holds a formula with the fewest operators for each truth table. It
// combines the best known ones until none improves.
var formulas = sync.OnceValue(func() *[256]formula {
	best := &[256]formula{0: {text: "0"}, 255: {text: "~0"}, inputA: {text: "a"}, inputB: {text: "b"}, inputC: {text: "c"}}
	for improved := true; improved; {
		improved = false
		offer := func(table, cost int, operator byte, x, y formula) {
			if best[table].text == "" || cost < best[table].cost {
				best[table], improved = formula{join(operator, x, y), operator, cost}, true
			}
		}
		for i, x := range best {
			if x.text == "" {
				continue
			}
			offer(255^i, x.cost+negationCost, 0, x, formula{})
			for j, y := range best[:i] {
				if y.text != "" {
					offer(i&j, x.cost+y.cost+operatorCost, '&', x, y)
					offer(i|j, x.cost+y.cost+operatorCost, '|', x, y)
					offer(i^j, x.cost+y.cost+exclusiveCost, '^', x, y)
				}
			}
		}
	}
	return best
})

// join writes x and y around an operator, or negates x when there is none.
func join(operator byte, x, y formula) string {
	inside := func(f formula) string {
		if f.operator == 0 || f.operator == operator {
			return f.text
		}
		return "(" + f.text + ")"
	}
	if operator == 0 {
		return "~" + inside(x)
	}
	if strings.TrimLeft(y.text, "~(") < strings.TrimLeft(x.text, "~(") {
		x, y = y, x
	}
	return inside(x) + " " + string(operator) + " " + inside(y)
}
