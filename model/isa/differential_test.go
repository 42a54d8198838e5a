package isa_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"ptxview/model/isa"
	"ptxview/testdata/fixture"
)

var (
	seed    = flag.Uint64("isa.seed", 1, "seed of the differential test")
	rounds  = flag.Int("isa.rounds", 1, "how often the differential test samples each form")
	only    = flag.String("isa.only", "", "regular expression for the opcodes to test")
	vary    = flag.String("isa.vary", "damage", "how to vary each sample: none, damage, modifiers, operands, vectors, repeats or drops")
	breadth = flag.String("isa.settings", "quick", "the versions and targets to try: quick, current or all")
	lawless = flag.Float64("isa.lawless", 0.125, "the share of samples that ignore the rules between modifiers")
	file    = flag.String("isa.file", "", "a file of statements, one to a line, to test in place of generated ones")
	since   = flag.String("isa.since", "9.3", "the lowest version whose statements are put to NVRTC")
	codegen = flag.Bool("isa.codegen", false, "also have ptxas generate code for what it accepts")
)

var registerName = regexp.MustCompile(`%\w+_`)

// overlooked are the modifiers that ptxas ignores on instructions that have no
// use for them, as in add.f32.finite. The table refuses those on purpose.
var overlooked = strings.Fields(`acc::f16 acc::f32 b8x16 b6x16_p32 b4x16_p64 pred texref samplerref surfref
	finite infinite number notanumber normal subnormal global_address rank box_dim global_dim global_stride
	element_stride elemtype interleave_layout swizzle_mode swizzle_atomicity fill_mode`)

var everyModifier = sync.OnceValue(func() []string {
	return slices.DeleteFunc(isa.ModifierNames(), func(word string) bool { return slices.Contains(overlooked, word) })
})

var variations = map[string]func(isa.Generator, isa.Sample) []string{
	"none":      func(_ isa.Generator, s isa.Sample) []string { return []string{s.String()} },
	"damage":    damaged,
	"modifiers": withEveryModifier,
	"operands":  withEveryOperand,
	"vectors":   withEveryVector,
	"repeats":   withEveryRepeat,
	"drops":     withEveryDrop,
}

// richest are the targets that between them accept everything.
func (a assembler) richest() []setting {
	return a.atNewest(targets("107a 100a 120a 90a 103a"))
}

// atNewest pairs the assembler's newest version with those of the targets that it knows.
func (a assembler) atNewest(targets []isa.Target) (list []setting) {
	for _, target := range targets {
		if target.LowestVersion() <= a.newest {
			list = append(list, setting{a.newest, target})
		}
	}
	return list
}

// otherSettings returns where to try the statements that are legal somewhere.
func (a assembler) otherSettings() []setting {
	switch {
	case *breadth == "quick" && a.inNVRTC:
		return a.atNewest(targets("89 100 107f"))
	case *breadth == "quick":
		return []setting{{603, isa.Target{Number: 75}}, {708, isa.Target{Number: 89}}}
	case *breadth == "current" || a.inNVRTC:
		return a.atNewest(slices.Concat(currentTargets, targets("103f 107 107f 107a")))
	}
	list := a.atNewest(slices.Concat(currentTargets, targets("72 70 62 60 53 52 50 35 32 30 20")))
	for _, version := range isa.Versions() {
		if version > a.newest {
			break
		}
		// The most able targets of a version show whether the version itself is enough.
		able := slices.DeleteFunc(targets("120a 110a 103a 100a 90a 90 89 86 80 75 72 70 62 53 52 50 35 30 20 13 11"),
			func(t isa.Target) bool { return t.LowestVersion() > version })
		for i, target := range able {
			if i == 0 || target.Suffix != 0 || target.Number == 89 {
				list = append(list, setting{version, target})
			}
		}
	}
	return list
}

// comparison is the table's and the assembler's verdicts on a list of statements.
type comparison struct {
	statements []string
	opinions   []opinion
	legal      []bool   // in some setting, says ptxas
	settled    []bool   // it is wrong in a way that no setting mends, so asking again would waste a run
	disputes   []string // the first disagreement on each statement
}

// try asks ptxas about the statements that keep selects, and returns those that it accepts.
func (c *comparison) try(s setting, ask func(setting, []string) []string, keep func(i int) bool) (accepted []int) {
	var chosen []int
	var texts []string
	for i, text := range c.statements {
		if c.disputes[i] == "" && keep(i) {
			chosen, texts = append(chosen, i), append(texts, text)
		}
	}
	for at, theirs := range ask(s, texts) {
		i := chosen[at]
		switch ours := c.opinions[i].refusal(s); {
		case theirs == "" && ours != "":
			c.disputes[i] = fmt.Sprintf("refused on %s: %s", s, ours)
		case theirs != "" && theirs != crashed && ours == "":
			c.disputes[i] = fmt.Sprintf("passed on %s: %s", s, theirs)
		}
		c.settled[i] = c.opinions[i].refusal(setting{}) != "" && !strings.Contains(theirs, "sm_")
		if theirs == "" {
			c.legal[i], accepted = true, append(accepted, i)
		}
	}
	return accepted
}

func compare(t *testing.T, a assembler, statements []string) *comparison {
	n := len(statements)
	c := &comparison{statements, a.opinions(t, statements), make([]bool, n), make([]bool, n), make([]string, n)}
	for _, s := range a.richest() {
		accepted := c.try(s, a.refusals, func(i int) bool { return !c.legal[i] && !c.settled[i] })
		for group := range slices.Chunk(accepted, 32) {
			if *codegen {
				c.try(s, a.lateRefusals, func(i int) bool { return slices.Contains(group, i) })
			}
		}
	}
	for _, s := range a.otherSettings() {
		c.try(s, a.refusals, func(i int) bool { return c.legal[i] })
	}
	return c
}

// TestAgainstPtxas generates statements from the table, damages them, and
// compares verdicts. docs/contributing/instruction-set.md says how to run it at length.
func TestAgainstPtxas(t *testing.T) {
	agree(t, newPtxas(t), 0)
}

// TestAgainstNVRTC does the same for what is newer than ptxas.
func TestAgainstNVRTC(t *testing.T) {
	from, _ := isa.ParseVersion(*since)
	agree(t, newNVRTC(t), from)
}

func agree(t *testing.T, a assembler, from isa.Version) {
	g := isa.Generator{Rand: rand.New(rand.NewPCG(*seed, 0)), From: from, Until: a.newest}
	var statements []string
	for range *rounds {
		for _, s := range g.Round(regexp.MustCompile(cmp.Or(*only, ".")).MatchString, *lawless) {
			statements = append(statements, variations[*vary](g, s)...)
		}
	}
	if *file != "" {
		statements = strings.Split(strings.TrimSpace(fixture.Read(t, *file)), "\n")
	}
	slices.Sort(statements)

	var legal, illegal tally
	for chunk := range slices.Chunk(slices.Compact(statements), 12000) {
		c := compare(t, a, chunk)
		for i, dispute := range c.disputes {
			if c.legal[i] {
				legal.add(dispute != "")
			} else {
				illegal.add(dispute != "")
			}
			if dispute != "" {
				t.Logf("%s\t%s\t%s", c.opinions[i].name, chunk[i], dispute)
			}
		}
	}
	// What is disputed is nonsense that the assembler lets through: see the
	// documentation. The newest instructions have more of it.
	tolerance := 1.0
	if a.inNVRTC {
		tolerance = 3
	}
	legal.atMost(t, tolerance, "legal statements disputed, on any version or target")
	illegal.atMost(t, tolerance/2, "illegal statements passed")
}

// tally counts disagreements.
type tally struct{ wrong, all int }

func (c *tally) add(wrong bool) {
	if c.all++; wrong {
		c.wrong++
	}
}

func (c tally) atMost(t *testing.T, percent float64, what string) {
	t.Helper()
	share := 100 * float64(c.wrong) / float64(max(c.all, 1))
	t.Logf("%d of %d %s (%.2f%%)", c.wrong, c.all, what, share)
	if share > percent {
		t.Errorf("more than %g%% of %s", percent, strings.TrimSpace(what))
	}
}
