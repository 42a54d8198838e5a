package flow

import (
	"cmp"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
)

// Rank says how much a kind of instruction tells of what some code is for. The highest lead a summary.
type Rank uint8

// The ranks.
const (
	Ordinary Rank = iota
	Accesses
	Copies
	Products // on the tensor cores
)

// Share is how often one kind of instruction occurs.
type Share struct {
	// Opcode names the kind: "add", or more closely for those that lead, as in "ld.shared" and "cp.async.bulk".
	Opcode string
	Count  int
	Rank   Rank
}

func (s Share) String() string { return fmt.Sprint(s.Count, " ", s.Opcode) }

// kindOf returns the share that an instruction counts in, with no count.
func kindOf(op *isa.Mnemonic) Share {
	switch space := op.Reads | op.Writes; {
	case op.Semantics.Op == isa.OpWgmma:
		return Share{Opcode: op.Opcode, Rank: Products}
	case op.Effects&isa.Tensor != 0:
		return Share{Opcode: op.Name, Rank: Products}
	case op.Effects&isa.Copy != 0:
		return Share{Opcode: op.Name, Rank: Copies}
	case op.Effects&(isa.Load|isa.Store|isa.Atomic) == 0 || op.Effects&isa.Barrier != 0 || space == isa.Param:
		return Share{Opcode: op.Opcode}
	case slices.Contains([]string{"ld", "st", "atom", "red"}, op.Opcode) && op.Semantics.Space != isa.Generic:
		return Share{Opcode: op.Opcode + "." + op.Semantics.Space.String(), Rank: Accesses}
	}
	return Share{Opcode: op.Name, Rank: Accesses}
}

// kinds asks kindOf once for each mnemonic.
type kinds map[*isa.Mnemonic]Share

func (k kinds) of(op *isa.Mnemonic) Share {
	kind, isKnown := k[op]
	if !isKnown {
		kind = kindOf(op)
		k[op] = kind
	}
	return kind
}

// SortMix puts the highest ranks first, and in each the commonest. Equally common ones go by name.
func SortMix(mix []Share) {
	slices.SortFunc(mix, func(a, b Share) int {
		return cmp.Or(cmp.Compare(b.Rank, a.Rank), b.Count-a.Count, cmp.Compare(a.Opcode, b.Opcode))
	})
}

// MixOf counts some instructions of a body, in the order of [SortMix], and returns those of each kind.
func MixOf(body *model.Body, instructions []int) (mix []Share, statements [][]int) {
	known, byKind := kinds{}, map[Share][]int{}
	for _, i := range instructions {
		kind := known.of(body.Statements[i].Op)
		byKind[kind] = append(byKind[kind], i)
	}
	for kind, same := range byKind {
		kind.Count = len(same)
		mix = append(mix, kind)
	}
	SortMix(mix)
	for _, share := range mix {
		share.Count = 0
		statements = append(statements, byKind[share])
	}
	return mix, statements
}

// Mix counts the instructions in a loop and its inner loops, in the order of [SortMix].
// After the first call its cost does not depend on the size of the loop.
func (g *Graph) Mix(loop int) []Share {
	var mix []Share
	for share, loops := range g.mixes() {
		from, _ := slices.BinarySearch(loops, int32(loop))
		to, _ := slices.BinarySearch(loops, g.Loops[loop].end)
		share.Count = to - from
		if share.Count > 0 {
			mix = append(mix, share)
		}
	}
	SortMix(mix)
	return mix
}

// mixIndex holds, for each kind, the innermost loop of each of its instructions,
// sorted. A loop and those inside it are a range of indexes.
type mixIndex map[Share][]int32

func (g *Graph) indexMixes() mixIndex {
	known, loopsOf := kinds{}, mixIndex{}
	for b, block := range g.Blocks {
		for i := block.Start; i < block.End && g.innermost[b] != NoLoop; i++ {
			if s := &g.names.Body.Statements[i]; s.Kind == model.Instruction {
				kind := known.of(s.Op)
				loopsOf[kind] = append(loopsOf[kind], g.innermost[b])
			}
		}
	}
	for _, loops := range loopsOf {
		slices.Sort(loops)
	}
	return loopsOf
}
