package isa

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Sample is a statement for testdata/harness.ptx, in pieces that a test can damage.
type Sample struct {
	Words    []string // the parts of the mnemonic
	Stem     int      // how many of them cannot move
	Operands []string
}

func (s Sample) String() string {
	return strings.TrimSpace(strings.Join(s.Words, ".")+" "+strings.Join(s.Operands, ", ")) + ";"
}

// Generator makes statements from the table.
type Generator struct {
	*rand.Rand
	// Samples need a version in this range, where their form allows it. The zero range is every version.
	From, Until Version
}

// Pick returns a random element.
func Pick[T any](g Generator, list []T) T { return list[g.IntN(len(list))] }

// Round returns samples of each form of each opcode that keep accepts: more of
// a form that can be written in more ways. The share lawless of them ignore the rules.
func (g Generator) Round(keep func(opcode string) bool, lawless float64) []Sample {
	var samples []Sample
	for _, opcode := range opcodeNames() {
		if !keep(opcode) {
			continue
		}
		for _, f := range opcodes()[opcode]() {
			for range 1 + len(f.words())/8 {
				if s, ok := g.sampleInRange(f, g.Float64() >= lawless); ok {
					samples = append(samples, s)
				}
			}
		}
	}
	return samples
}

func (g Generator) sampleInRange(f *form, obey bool) (Sample, bool) {
	for range 20 {
		s := g.sample(f, obey)
		version := newMatch(f, s.Words).needsOf().needs.Version
		if version >= g.From && (g.Until == 0 || version <= g.Until) {
			return s, true
		}
	}
	return Sample{}, false
}

func (g Generator) sample(f *form, obey bool) Sample {
	m := g.fill(f)
	for try := 0; obey && m.cost > 0 && try < 300; try++ {
		m = g.fill(f)
	}
	s := Sample{Words: m.words, Stem: len(f.stem)}
	for _, e := range Pick(g, m.signatures()).expects {
		s.Operands = append(s.Operands, g.operand(&e))
	}
	return s
}

func (g Generator) fill(f *form) *match {
	words := slices.Clone(f.stem)
	eagerness := g.Float64()
	for _, s := range f.slots {
		if !s.optional || g.Float64() < eagerness {
			words = append(words, Pick(g, s.words))
		}
	}
	return newMatch(f, words)
}

var variableIn = map[Space]string{Global: "inGlobal", Shared: "inShared", Local: "inLocal", Const: "inConst", Param: "inParam"}

func (g Generator) operand(e *expect) string {
	switch e.kind {
	case ArgVector:
		var parts []string
		name := g.registerName(e)
		for i := range e.Vector {
			parts = append(parts, name+strconv.Itoa(i))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case ArgPair:
		if e.parts[1].flags&isOptional != 0 && g.IntN(2) == 0 {
			return g.operand(&e.parts[0])
		}
		return g.operand(&e.parts[0]) + "|%pred_3"
	case ArgAddress:
		parts := []string{g.base(e)}
		for i := range e.parts {
			parts = append(parts, g.operand(&e.parts[i]))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case ArgRegister:
		return g.value(e)
	case ArgTargets:
		if strings.Contains(e.Role, "labels") {
			return "labels"
		}
	}
	return map[ArgKind]string{ArgLabel: "top", ArgFunction: "nothing", ArgTargets: "prototype", ArgList: "()", ArgSink: "_"}[e.kind]
}

func (g Generator) base(e *expect) string {
	choices := []string{"%b64_0", "%u64_1+128"}
	if e.parts != nil {
		choices[1] = "%u64_1"
	}
	switch e.Space {
	case Texture:
		choices = []string{"aTexture", "%b64_0"}
	case Surface:
		choices = []string{"aSurface", "%b64_0"}
	case TensorMemory:
		choices = []string{"%b32_0", "%b32_1+16"}
	case Fabric:
		if !e.TensorMap {
			choices = []string{"%b32_0", "%u32_1"}
		}
	case Shared:
		choices = append(choices, "%b32_0", "inShared")
	case Global, Local, Const:
		if e.parts == nil {
			choices = append(choices, variableIn[e.Space]+"+128")
		}
	}
	return Pick(g, choices)
}

func (g Generator) registerName(e *expect) string {
	name := Pick(g, []string{e.registerName(), "b" + strconv.Itoa(e.Type.Bits)})
	if name == "b1" {
		name = "pred"
	}
	return "%" + strings.NewReplacer("u8", "b8", "s8", "b8").Replace(name) + "_"
}

func (g Generator) value(e *expect) string {
	switch rarely := g.IntN(5) == 0; {
	case e.flags&onlyConstant != 0, rarely && e.Access == Read && e.flags&(onlyRegister|onlyUntyped) == 0 && e.Type.takesConstant(ArgInteger):
		return g.integer(e)
	case rarely && e.Access == Read && e.Type.takesConstant(ArgFloat32):
		return Pick(g, []string{"0.5", "0f3F800000"})
	case rarely && e.flags&allowsSink != 0:
		return "_"
	case e.flags&allowsSpecial != 0 && g.IntN(4) == 0:
		// The harness has no .minperctamemory.
		return Pick(g, slices.DeleteFunc(SpecialNames(), func(name string) bool { return strings.HasPrefix(name, "%percta") }))
	case e.flags&allowsSymbol != 0 && g.IntN(3) == 0:
		return variableIn[Pick(g, []Space{Global, Shared, Local, Const, Param})]
	}
	text := g.registerName(e) + strconv.Itoa(g.IntN(3))
	if e.flags&allowsMinus != 0 && g.IntN(3) == 0 {
		text = "-" + text
	}
	if rule := selectors[e.selector]; rule != nil && g.IntN(3) > 0 {
		for {
			if s := Pick(g, []string{".b", ".h"}) + fmt.Sprintf("%04o", g.IntN(4096))[g.IntN(4):]; rule.accepts(s) {
				return text + s
			}
		}
	}
	return text
}

func (g Generator) integer(e *expect) string {
	candidates := append([]int64{0, 1, 2, 3, 4, 15, 16, 32, 64, 128, e.low, min(e.high, 1<<20)}, e.values...)
	candidates = slices.DeleteFunc(candidates, func(v int64) bool {
		return e.checkConstant(&Arg{Kind: ArgInteger, Value: v}) != fits
	})
	return strconv.FormatInt(Pick(g, candidates), 10)
}

// EveryMnemonic returns legal mnemonics that between them use every form, and every
// word of each but the long runs of shapes. A change to one form leaves the others' alone.
func EveryMnemonic() []string {
	var all []string
	for _, opcode := range opcodeNames() {
		used := map[string]bool{}
		for _, f := range opcodes()[opcode]() {
			seed := crc32.ChecksumIEEE([]byte(f.name + strings.Join(f.words(), ".")))
			g := Generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
			first := true
			for range 400 {
				m := g.fill(f)
				text := strings.Join(m.words, ".")
				if m.cost > 0 || !markNew(used, f.name, m.words) && !first || slices.Contains(all, text) {
					continue
				}
				all, first = append(all, text), false
			}
		}
	}
	return all
}

// markNew notes the words as used by an instruction, and reports whether any was not yet.
func markNew(used map[string]bool, name string, words []string) (isNew bool) {
	for _, word := range words {
		if strings.HasPrefix(word, "m64n") {
			continue
		}
		isNew = isNew || !used[name+" "+word]
		used[name+" "+word] = true
	}
	return isNew
}
