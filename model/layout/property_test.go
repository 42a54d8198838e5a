package layout_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Sizes and offsets come from shared sets. They must be those of a plain walk through the
// calls, and of placing one variable after another.
func TestSharedMemoryIsThatOfAllCallees(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		count := rapid.IntRange(1, 9).Draw(rt, "functions")
		calls := make([][]int, count)
		var text strings.Builder
		text.WriteString(".extern .shared .b8 late[];\n")
		for i := range count {
			fmt.Fprintf(&text, ".func f%d();\n", i)
		}
		for i := range count {
			align := rapid.SampledFrom([]int{1, 1, 2, 4, 16, 64, 3}).Draw(rt, "align")
			size := rapid.IntRange(1, 70).Draw(rt, "size")
			fmt.Fprintf(&text, ".func f%d() { .shared .align %d .b8 s%[1]d[%[3]d]; op s%[1]d, late;", i, align, size)
			calls[i] = rapid.SliceOfN(rapid.IntRange(0, count-1), 0, 3).Draw(rt, "calls")
			for _, callee := range calls[i] {
				fmt.Fprintf(&text, " call f%d;", callee)
			}
			fmt.Fprintf(&text, " }\n.entry k%d() { call f%[1]d; }\n", i)
		}
		table, memory := load(t, text.String())
		for i := range count {
			reached := map[string]bool{"late": true}
			for work := []int{i}; len(work) > 0; work = work[1:] {
				if name := fmt.Sprint("s", work[0]); !reached[name] {
					reached[name] = true
					work = append(work, calls[work[0]]...)
				}
			}
			shared := memory.Shared(table.Callee(fmt.Sprint("k", i)))
			var names []string
			for _, slot := range shared.Map().Slots {
				names = append(names, slot.Name)
				if found, ok := shared.Find(slot.Name, slot.Line); !ok || found != slot {
					rt.Fatalf("found %+v, want %+v", found, slot)
				}
				if slot.Dynamic && slot.Offset != shared.Bytes {
					rt.Fatalf("%d bytes in %s", shared.Bytes, draw(shared.Map()))
				}
			}
			if slices.Sort(names); !slices.Equal(names, slices.Sorted(maps.Keys(reached))) {
				rt.Fatalf("k%d has %v, want %v", i, names, reached)
			}
		}
	})
}
