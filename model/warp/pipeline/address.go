package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ptxview/model/layout"
	"ptxview/model/warp/internal/formula"
	"ptxview/model/warp/internal/trace"
)

// sharedMemory names the addresses of a kernel's shared memory.
type sharedMemory struct{ layout.Map }

// variableAt returns the variable that holds an address, or nil.
func (m sharedMemory) variableAt(address int64) *layout.Slot {
	for i, slot := range slices.Backward(m.Slots) {
		if slot.Offset <= address && (slot.Dynamic || address < slot.Offset+slot.Size) {
			return &m.Slots[i]
		}
	}
	return nil
}

// name writes an address as "tile + 128".
func (m sharedMemory) name(address int64) string {
	variable := m.variableAt(address)
	switch {
	case variable == nil:
		return fmt.Sprint(address)
	case variable.Offset == address:
		return formula.SymbolName(variable.Name)
	}
	return fmt.Sprint(formula.SymbolName(variable.Name), " + ", address-variable.Offset)
}

// progression is the numbers first + step·i + step·j + …, with the largest step first.
type progression struct {
	first int64
	steps []int64
}

// progressionOf finds the one that makes some rising numbers.
func progressionOf(numbers []int64) (p progression, ok bool) {
	p.first = numbers[0]
	for len(numbers) > 1 {
		step, run := numbers[1]-numbers[0], 2
		for run < len(numbers) && numbers[run]-numbers[run-1] == step {
			run++
		}
		var starts []int64
		for i, n := range numbers {
			if i%run == 0 {
				starts = append(starts, n)
			} else if n-numbers[i-1] != step {
				return p, false
			}
		}
		p.steps, numbers = append([]int64{step}, p.steps...), starts
	}
	return p, len(p.steps) <= len(counters)
}

const counters = "ijk"

func (p progression) terms() (text string) {
	for i, step := range p.steps {
		text += fmt.Sprintf(" + %d·%c", step, counters[i])
	}
	return text
}

// formulaOf writes the numbers that some warps have, as in "tile + 8192·g + 16384·i".
// g counts their warpgroups, w the warps themselves, and i, j and k are any counters.
func formulaOf(seen map[int64]trace.Warps, name func(int64) string) string {
	numbers := slices.Sorted(maps.Keys(seen))
	byWarp := map[int][]int64{}
	for _, n := range numbers {
		for warp := range seen[n].All() {
			byWarp[warp] = append(byWarp[warp], n)
		}
	}
	first := byWarp[slices.Min(slices.Collect(maps.Keys(byWarp)))]
	byWarps, isRegular := warpTerm(byWarp)
	if !isRegular {
		first = numbers
	}
	if p, ok := progressionOf(first); ok {
		return name(p.first) + byWarps + p.terms()
	}
	const mostListed = 3
	var names []string
	for _, n := range numbers[:min(len(numbers), mostListed)] {
		names = append(names, name(n))
	}
	if len(numbers) > mostListed {
		names = append(names, "…")
	}
	return strings.Join(names, " or ")
}

// warpTerm returns the term by which each warp's numbers are those of the first, shifted.
func warpTerm(byWarp map[int][]int64) (term string, ok bool) {
	warps := slices.Sorted(maps.Keys(byWarp))
	first, last := warps[0], warps[len(warps)-1]
	fits := func(step int64, group int) bool {
		return !slices.ContainsFunc(warps, func(warp int) bool {
			shift := step * int64(warp/group-first/group)
			return !slices.EqualFunc(byWarp[first], byWarp[warp], func(a, b int64) bool { return a+shift == b })
		})
	}
	if fits(0, 1) {
		return "", true
	}
	const warpgroup = 4
	for i, group := range []int{warpgroup, 1} {
		step := (byWarp[last][0] - byWarp[first][0]) / int64(max(last/group-first/group, 1))
		if step > 0 && fits(step, group) && (group == 1 || len(warps) > 2) {
			return fmt.Sprintf(" + %d·%c", step, "gw"[i]), true
		}
	}
	return "", false
}
