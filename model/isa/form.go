package isa

import (
	"slices"
	"strings"
)

// instruction is what the forms under one header of the table share.
type instruction struct {
	name, summary string
	effects       Effects
	terms         glossary
	rules         []rule
}

// form is one way to write an instruction.
type form struct {
	*instruction
	// stem is the opcode and the parts that must follow it directly, in this order.
	stem     []string
	slots    []slot
	operands []operandPattern
	needs    Needs
	ownRules []rule
}

// slot is a place for one modifier out of several.
type slot struct {
	words    []string
	role     string
	label    string // "to", "from", "A", …: whose type, space or layout it is
	optional bool
	implied  bool // the first word is the default
	ordered  bool // it is told from others of its role by position
}

// rule is a line "if CONDITION... VERB ...".
type rule struct {
	when     []condition
	requires []condition
	needs    Needs
	ban      ban
	effects  Effects
	implied  string // a default that has no slot of its own
	word     string // the modifier that has another meaning here
	meaning  string
}

// condition holds if one of its words is written or, when negated, if none is.
type condition struct {
	words   []string
	label   string // looks only at the slot with this label
	negated bool
}

// moves marks an instruction that passes values on unchanged, so that .f64 is no arithmetic.
// One that reduces on the way computes, which overrides that.
const (
	moves    Effects = 1 << 31
	computes Effects = 1 << 30
)

var effectNames = map[string]Effects{
	"load": Load | moves, "store": Store | SideEffect | moves, "copy": Copy | SideEffect | moves,
	"atomic": Atomic | SideEffect | computes, "tensor": Tensor, "barrier": Barrier | SideEffect, "fence": Fence | SideEffect,
	"branch": Branch | SideEffect, "call": Call | SideEffect, "return": Return | SideEffect,
	"exit": Exit | SideEffect, "trap": Trap | SideEffect, "division": IntDivision, "async": Async | SideEffect,
	"collective": Collective, "effect": SideEffect, "reads-carry": ReadsCarry, "writes-carry": WritesCarry,
	"prefetch": Prefetch | SideEffect, "moves": moves, "computes": computes,
}

func parseEffects(names []string) (effects Effects) {
	for _, name := range names {
		if effectNames[name] == 0 {
			badTable("effect", name)
		}
		effects |= effectNames[name]
	}
	return effects
}

// parseInstruction reads a header "name | summary | effects" and the lines below it.
func parseInstruction(header string, body []string) []*form {
	head := cells(header, "|")
	in := &instruction{name: head[0], summary: head[1], effects: parseEffects(strings.Fields(cell(head, 2))), terms: glossary{}}
	var forms, latest []*form
	for _, line := range body {
		text := expandSets(strings.TrimSpace(line))
		switch first, _, _ := strings.Cut(text, " "); {
		case text[0] == '.':
			in.terms.add(cells(text, "|"))
		case first != "if" && !slices.Contains(verbs, first):
			latest = in.parseForms(text)
			forms = append(forms, latest...)
		case strings.HasPrefix(line, "    "):
			for _, f := range latest {
				f.ownRules = append(f.ownRules, parseRule(text))
			}
		default:
			in.rules = append(in.rules, parseRule(text))
		}
	}
	return forms
}

// parseForms reads "name...: stem slot... ; operand, ... ; needs" into one form
// for each stem it allows. Without names, it is for every header above it.
func (in *instruction) parseForms(line string) []*form {
	parts := cells(line, ";")
	if names, rest, ok := strings.Cut(parts[0], ": "); ok {
		if !slices.Contains(strings.Fields(names), in.name) {
			return nil
		}
		parts[0] = rest
	}
	fields := strings.Fields(parts[0])
	shared := form{instruction: in, operands: parseOperands(cell(parts, 1)), needs: parseNeeds(cell(parts, 2))}
	for _, field := range fields[1:] {
		s := parseSlot(field)
		t, ok := in.terms.find(s.words[0])
		if !ok {
			badTable("modifier", s.words[0]+" of "+in.name)
		}
		s.role, s.ordered = t.role, t.role == roleType
		for i := range shared.slots {
			if earlier := &shared.slots[i]; earlier.role == s.role {
				earlier.ordered, s.ordered = true, true
			}
		}
		shared.slots = append(shared.slots, s)
	}
	var forms []*form
	opcode, _, _ := strings.Cut(in.name, ".")
	for _, stem := range expandStems(strings.Replace(fields[0], "*", in.name, 1)) {
		if stem[0] == opcode {
			f := shared
			f.stem = stem
			forms = append(forms, &f)
		}
	}
	return forms
}

// expandStems turns "bar.[cta].red" into bar.red and bar.cta.red.
func expandStems(pattern string) [][]string {
	stems := [][]string{nil}
	for part := range strings.SplitSeq(pattern, ".") {
		s := parseSlot(part)
		var longer [][]string
		for _, stem := range stems {
			if s.optional {
				longer = append(longer, stem)
			}
			for _, word := range s.words {
				longer = append(longer, append(slices.Clip(stem), word))
			}
		}
		stems = longer
	}
	return stems
}

// parseSlot reads "a|b", "label=a|b", "[a|b]" or "[=default|b]".
func parseSlot(text string) slot {
	s := slot{optional: text[0] == '['}
	text = strings.Trim(text, "[]")
	if label, words, ok := strings.Cut(text, "="); ok {
		s.label, s.implied, text = label, label == "", words
	}
	s.words = alternatives(text)
	return s
}

var verbs = []string{"then", "needs", "removed", "delayed", "does", "implies", "says"}

func parseRule(line string) rule {
	fields := strings.Fields(strings.TrimPrefix(line, "if "))
	verb := slices.IndexFunc(fields, func(field string) bool { return slices.Contains(verbs, field) })
	if verb < 0 {
		badTable("rule", line)
	}
	r, rest := rule{when: parseConditions(fields[:verb]), needs: anywhere}, fields[verb+1:]
	switch fields[verb] {
	case "then":
		r.requires = parseConditions(rest)
	case "needs":
		r.needs = parseNeeds(strings.Join(rest, " "))
	case "removed":
		needs, cause, _ := strings.Cut(strings.Join(rest, " "), " as ")
		n := parseNeeds(needs)
		r.ban = ban{since: n.Version, targets: n.Targets, cause: cause}
	case "delayed":
		n := parseNeeds(strings.Join(rest, " "))
		r.ban = ban{before: n.Version, targets: n.Targets.Lowest().bit()}
	case "does":
		r.effects = parseEffects(rest)
	case "implies":
		r.implied = rest[0]
	case "says":
		r.word, r.meaning = rest[0], strings.Join(rest[1:], " ")
	}
	return r
}

func parseConditions(fields []string) []condition {
	var all []condition
	for _, field := range fields {
		text, negated := strings.CutPrefix(field, "!")
		s := parseSlot(text)
		all = append(all, condition{s.words, s.label, negated})
	}
	return all
}

// words lists every part that can follow the opcode in the form.
func (f *form) words() []string {
	words := slices.Clone(f.stem[1:])
	for _, s := range f.slots {
		words = append(words, s.words...)
	}
	return words
}

func (f *form) takes(word string) bool {
	return slices.ContainsFunc(f.slots, func(s slot) bool { return slices.Contains(s.words, word) })
}
