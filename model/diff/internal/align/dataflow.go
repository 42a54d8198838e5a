package align

import "slices"

// appearances lists where each name of a function is used.
type appearances struct {
	start []int32 // by name, with one more at the end
	lines []int32
	keys  []uint64 // the line's shape and the name's place in it
}

func (c *Code) appearances() *appearances {
	a := &appearances{make([]int32, c.Names+1), make([]int32, len(c.Uses)), make([]uint64, len(c.Uses))}
	for _, use := range c.Uses {
		a.start[use.Name+1]++
	}
	for name := range c.Names {
		a.start[name+1] += a.start[name]
	}
	next := slices.Clone(a.start)
	for line := range int32(len(c.Lines)) {
		for place, use := range c.uses(line) {
			a.lines[next[use.Name]], a.keys[next[use.Name]] = line, Mix(c.Lines[line].Shape, uint64(place))
			next[use.Name]++
		}
	}
	return a
}

func (a *appearances) of(name int32) (lines []int32, keys []uint64) {
	return a.lines[a.start[name]:a.start[name+1]], a.keys[a.start[name]:a.start[name+1]]
}

// guessByDataFlow starts from the lines that are unmistakable, and spreads from
// their names to the other lines that use them, and so on. It pairs no name
// that it has to guess at.
func (a *aligner) guessByDataFlow() Partners {
	names := NoPartners(a.old.Names, a.new.Names)
	var queue []Match // of names
	tried := slices.Repeat([]int32{None}, len(a.old.Lines))
	pairLines := func(m Match) {
		x, y := a.old.uses(m.Old), a.new.uses(m.New)
		if tried[m.Old] == m.New || len(x) != len(y) {
			return
		}
		tried[m.Old] = m.New
		free := func(i int) bool { return names.OfOld[x[i].Name] == None && names.OfNew[y[i].Name] == None }
		for i := range x {
			if !free(i) && names.OfOld[x[i].Name] != y[i].Name {
				return
			}
		}
		for i := range x {
			if pair := (Match{x[i].Name, y[i].Name}); free(i) {
				names.Join(pair)
				queue = append(queue, pair)
			}
		}
	}
	inOld, inNew := a.old.appearances(), a.new.appearances()
	declarations := slices.DeleteFunc(unique(a.oldKin, a.newKin), func(m Match) bool { return a.old.Lines[m.Old].Kind != Declaration })
	for _, seeds := range [][]Match{append(declarations, unique(a.old.values(), a.new.values())...), unique(a.oldShapes, a.newShapes)} {
		for _, m := range seeds {
			pairLines(m)
		}
		for ; len(queue) > 0; queue = queue[1:] {
			oldLines, oldKeys := inOld.of(queue[0].Old)
			newLines, newKeys := inNew.of(queue[0].New)
			if slices.Equal(oldKeys, newKeys) {
				for i := range oldLines {
					pairLines(Match{oldLines[i], newLines[i]})
				}
				continue
			}
			for _, m := range unique(oldKeys, newKeys) {
				pairLines(Match{oldLines[m.Old], newLines[m.New]})
			}
		}
	}
	return names
}
