package isa_test

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model/isa"
)

// oddOperands are put in the place of right ones.
var oddOperands = strings.Fields(`%pred_0 !%pred_0 %b8_0 %b16_0 %u16_0 %f16_0 %b32_0 %u32_0 %s32_0 %f32_0 %f16x2_0
	%b64_0 %s64_0 %f64_0 %b128_0 0 1 3 -1 48 256 4096 1.5 0f3F800000 inGlobal inShared top %laneid %two %four %two.y -%b32_0
	%b32_0.b1 %b32_0.h10 %b32_0.b3210 {%b32_0} {%b32_0,%b32_1} {%b16_0,%b16_1}
	[%b64_0] [%f32_0] [inGlobal] [inShared] [inConst] [inLocal] [16]`)

// oddOperandsAt adds those that the grammar allows only in the first place.
// Elsewhere they end a run of ptxas with a syntax error, which makes it slow.
func oddOperandsAt(place int) []string {
	if place > 0 {
		return oddOperands
	}
	return slices.Concat(oddOperands, []string{"_", "%b32_0|%pred_0", "%pred_1|%pred_0"})
}

// registerNames lists how the names of the registers of each type start.
func registerNames() []string {
	return slices.Compact(registerName.FindAllString(strings.Join(oddOperands[:15], " "), -1))
}

// damages each change a statement in one way. The result may well be legal.
var damages = []func(g isa.Generator, s *isa.Sample){
	func(g isa.Generator, s *isa.Sample) { // move a modifier
		if from, ok := anyModifier(g, s); ok {
			word := s.Words[from]
			s.Words = slices.Delete(s.Words, from, from+1)
			s.Words = slices.Insert(s.Words, 1+g.IntN(len(s.Words)), word)
		}
	},
	func(g isa.Generator, s *isa.Sample) { // drop one
		if at, ok := anyModifier(g, s); ok {
			s.Words = slices.Delete(s.Words, at, at+1)
		}
	},
	func(g isa.Generator, s *isa.Sample) { // repeat one
		if at, ok := anyModifier(g, s); ok {
			s.Words = slices.Insert(s.Words, at, s.Words[at])
		}
	},
	func(g isa.Generator, s *isa.Sample) { // replace one by another of its role
		if at, ok := anyModifier(g, s); ok {
			s.Words[at] = sibling(g, s, at)
		}
	},
	func(g isa.Generator, s *isa.Sample) { // add a rival of one
		if at, ok := anyModifier(g, s); ok {
			s.Words = slices.Insert(s.Words, at+1, sibling(g, s, at))
		}
	},
	func(g isa.Generator, s *isa.Sample) { // add any
		s.Words = slices.Insert(s.Words, s.Stem+g.IntN(1+len(s.Words)-s.Stem), isa.Pick(g, everyModifier()))
	},
	func(g isa.Generator, s *isa.Sample) { // drop or repeat the last operand
		if n := len(s.Operands); n > 0 {
			s.Operands = append(s.Operands, s.Operands[n-1])[:n-1+2*g.IntN(2)]
		}
	},
	func(g isa.Generator, s *isa.Sample) { // replace an operand
		if len(s.Operands) > 0 {
			at := g.IntN(len(s.Operands))
			s.Operands[at] = isa.Pick(g, oddOperandsAt(at))
		}
	},
	func(g isa.Generator, s *isa.Sample) { // give an operand's registers another type
		if len(s.Operands) > 0 {
			operand := &s.Operands[g.IntN(len(s.Operands))]
			*operand = registerName.ReplaceAllLiteralString(*operand, isa.Pick(g, registerNames()))
		}
	},
	func(g isa.Generator, s *isa.Sample) { // lengthen a vector
		if len(s.Operands) > 0 {
			operand := &s.Operands[g.IntN(len(s.Operands))]
			if name := registerName.FindString(*operand); name != "" {
				*operand = strings.Replace(*operand, "}", ", "+name+"150}", 1)
			}
		}
	},
}

func anyModifier(g isa.Generator, s *isa.Sample) (int, bool) {
	if len(s.Words) < 2 {
		return 0, false
	}
	return 1 + g.IntN(len(s.Words)-1), true
}

// sibling returns a modifier that has the role of the one at the given place, if it finds one.
func sibling(g isa.Generator, s *isa.Sample, at int) string {
	words := slices.Clone(s.Words)
	role := func() string { return isa.Lookup(strings.Join(words, ".")).Modifiers[at-1].Role }
	want := role()
	for range 60 {
		if words[at] = isa.Pick(g, everyModifier()); role() == want {
			break
		}
	}
	return words[at]
}

func clone(s isa.Sample) isa.Sample {
	s.Words, s.Operands = slices.Clone(s.Words), slices.Clone(s.Operands)
	return s
}

// damaged returns the statement as it is, and twice with some damage.
func damaged(g isa.Generator, s isa.Sample) []string {
	statements := []string{s.String()}
	for range 2 {
		broken := clone(s)
		isa.Pick(g, damages)(g, &broken)
		statements = append(statements, broken.String())
	}
	return statements
}

// withEveryModifier tries each modifier of the instruction set on the
// statement, added and in the place of one other. It finds what the table lacks.
func withEveryModifier(g isa.Generator, s isa.Sample) (statements []string) {
	for _, word := range everyModifier() {
		other := clone(s)
		other.Words = append(other.Words, word)
		statements = append(statements, other.String())
		if n := len(s.Words); n > s.Stem {
			other.Words = other.Words[:n]
			other.Words[s.Stem+g.IntN(n-s.Stem)] = word
			statements = append(statements, other.String())
		}
	}
	return statements
}

// withEveryOperand tries each odd operand in each place.
func withEveryOperand(_ isa.Generator, s isa.Sample) (statements []string) {
	for at := range s.Operands {
		for _, operand := range oddOperandsAt(at) {
			other := clone(s)
			other.Operands[at] = operand
			statements = append(statements, fmt.Sprintf("%s // %d: %s", other, at+1, operand))
		}
	}
	return statements
}

// withEveryVector fills each vector with the registers of each type.
func withEveryVector(_ isa.Generator, s isa.Sample) (statements []string) {
	for at, operand := range s.Operands {
		before, vector, found := strings.Cut(operand, "{")
		for _, name := range registerNames() {
			if found {
				other := clone(s)
				other.Operands[at] = before + "{" + registerName.ReplaceAllLiteralString(vector, name)
				statements = append(statements, fmt.Sprintf("%s // %d: %s0", other, at+1, name))
			}
		}
	}
	return statements
}

// withEveryRepeat repeats and drops each modifier in turn, and swaps it with the one before.
func withEveryRepeat(_ isa.Generator, s isa.Sample) (statements []string) {
	for at := 1; at < len(s.Words); at++ {
		twice, never, swapped := clone(s), clone(s), clone(s)
		twice.Words = slices.Insert(twice.Words, at, s.Words[at])
		never.Words = slices.Delete(never.Words, at, at+1)
		if at > 1 {
			swapped.Words[at-1], swapped.Words[at] = s.Words[at], s.Words[at-1]
		}
		statements = append(statements, twice.String(), never.String(), swapped.String())
	}
	return statements
}

// withEveryDrop leaves out each modifier in turn.
func withEveryDrop(_ isa.Generator, s isa.Sample) (list []string) {
	for at := 1; at < len(s.Words); at++ {
		shorter := s
		shorter.Words = slices.Delete(slices.Clone(s.Words), at, at+1)
		list = append(list, shorter.String())
	}
	return list
}
