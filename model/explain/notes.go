package explain

import (
	"embed"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/isa"
)

// The notes are what there is to say of an instruction beyond its modifiers:
// formulas, edge cases, and how to use it. docs/contributing/instruction-set.md has the format.
//
//go:embed notes
var noteFiles embed.FS

// note is one line, "if CONDITION...: LABEL: TEXT". Of the notes that share a
// section and a label, the first that applies is shown.
type note struct {
	section     string
	conditions  []string
	label, text string
}

// The sections whose notes reword the explanation instead of adding to it.
const (
	summarySection = "Summary"
	operandSection = "Operands" // the label is an operand's number or role
)

// everyInstruction heads the notes that depend on modifiers alone.
const everyInstruction = "*"

// notesByName holds each instruction's notes in the order of the files.
var notesByName = sync.OnceValue(func() map[string][]note {
	all := map[string][]note{}
	paths, _ := fs.Glob(noteFiles, "notes/*")
	for _, path := range paths {
		text, _ := noteFiles.ReadFile(path)
		addNotes(all, string(text))
	}
	return all
})

func addNotes(all map[string][]note, file string) {
	var names []string
	section := ""
	for line := range strings.Lines(file) {
		text := strings.TrimSpace(line)
		switch {
		case text == "" || text[0] == '#':
		case line[0] != ' ':
			names, section = strings.Fields(text), "Formula"
		case text[0] == '[':
			section = strings.Trim(text, "[]")
		default:
			for _, name := range names {
				all[name] = append(all[name], parseNote(section, text))
			}
		}
	}
}

func parseNote(section, line string) note {
	n := note{section: section}
	if rest, ok := strings.CutPrefix(line, "if "); ok {
		conditions, after, _ := strings.Cut(rest, ": ")
		n.conditions, line = strings.Fields(conditions), after
	}
	n.label, n.text, _ = strings.Cut(line, ": ")
	return n
}

// addNotes puts the notes that apply into an explanation.
func (in *instruction) addNotes(e *Explanation) {
	type key struct{ section, label string }
	said := map[key]bool{}
	for _, n := range slices.Concat(notesByName()[in.Op.Name], notesByName()[everyInstruction]) {
		if said[key{n.section, n.label}] || !in.meetsAll(n.conditions) {
			continue
		}
		text, complete := in.fillIn(n.text)
		if !complete {
			continue
		}
		said[key{n.section, n.label}] = true
		switch {
		case text == "-": // There is nothing to say, and no later note may.
		case n.section == summarySection:
			e.Summary = text
		case n.section == operandSection:
			if i := in.find(n.label); i >= 0 && i < len(e.Operands) {
				e.Operands[i].Meaning = text
			}
		default:
			e.section(n.section).add(n.label, "%s", text)
		}
	}
	slices.SortStableFunc(e.Details, func(a, b Section) int {
		return slices.Index(lastSections, a.Title) - slices.Index(lastSections, b.Title)
	})
}

// lastSections come after all others, in this order.
var lastSections = []string{"Notes", "Order", "How to use it", "Formats"}

// section returns the one with a title, after adding it if it is new.
func (e *Explanation) section(title string) *Section {
	at := slices.IndexFunc(e.Details, func(s Section) bool { return s.Title == title })
	if at < 0 {
		at, e.Details = len(e.Details), append(e.Details, Section{Title: title})
	}
	return &e.Details[at]
}

func (in *instruction) meetsAll(conditions []string) bool {
	for _, condition := range conditions {
		choices, negated := strings.CutPrefix(condition, "!")
		if slices.ContainsFunc(strings.Split(choices, "|"), in.meets) == negated {
			return false
		}
	}
	return true
}

// meets tests one word of a condition.
func (in *instruction) meets(word string) bool {
	s := &in.Op.Semantics
	subject, want, isComparison := strings.Cut(word, "=")
	switch {
	case word[0] == '{':
		return in.operandIs(in.find(strings.Trim(subject, "{}")), want)
	case isComparison && subject == "to":
		return s.Type.Name == want
	case isComparison:
		return s.Source.Name == want
	}
	if test, ok := traits[word]; ok {
		return test(s)
	}
	return word == in.Op.Opcode || in.choice("."+word).Text != ""
}

// traits are the words of a condition that are no modifiers.
var traits = map[string]func(*isa.Semantics) bool{
	"float":   func(s *isa.Semantics) bool { return s.Type.Class == isa.ClassFloat },
	"signed":  func(s *isa.Semantics) bool { return s.Type.Class == isa.ClassSigned },
	"packed":  func(s *isa.Semantics) bool { return s.Type.Lanes > 1 },
	"vector":  func(s *isa.Semantics) bool { return s.Vector > 1 },
	"generic": func(s *isa.Semantics) bool { return s.Space == isa.Generic },
	"remote":  func(s *isa.Semantics) bool { return s.Is(isa.ClusterShared) },
	"many":    func(s *isa.Semantics) bool { return s.Is(isa.Multicast) },
}

// operandIs reports whether operand i is there and, if want says more, that kind or constant.
func (in *instruction) operandIs(i int, want string) bool {
	if i < 0 || want == "" {
		return i >= 0
	}
	value, isConstant := in.constant(i)
	switch want {
	case "pair":
		return in.operand(i).Kind == model.Pair
	case "vector":
		return in.operand(i).Kind == model.Vector
	case "constant":
		return isConstant
	}
	return isConstant && strconv.Itoa(int(int32(value))) == want
}

// find returns the operand with a number or a role, or -1. In a role "_" stands for a space.
func (in *instruction) find(name string) int {
	operands := in.binding.Operands
	if i, err := strconv.Atoi(name); err == nil && i < len(operands) {
		return i
	}
	role := strings.ReplaceAll(name, "_", " ")
	return slices.IndexFunc(operands, func(o isa.Operand) bool { return o.Role == role })
}

// fillIn replaces each {name} in a note. It is not complete if an operand is missing.
func (in *instruction) fillIn(text string) (filled string, complete bool) {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{")
		b.WriteString(before)
		if !found {
			return b.String(), true
		}
		name, after, _ := strings.Cut(rest, "}")
		value := in.placeholder(name)
		if value == "" {
			return "", false
		}
		b.WriteString(value)
		text = after
	}
}

var (
	comparisonSigns = map[isa.Comparison]string{
		isa.Equal: "=", isa.Less | isa.Greater: "≠", isa.Less: "<", isa.Less | isa.Equal: "≤",
		isa.Greater: ">", isa.Greater | isa.Equal: "≥",
	}
	scopeMembers = map[isa.Scope]string{
		isa.BlockScope: "threads of this block", isa.ClusterScope: "threads of this cluster",
		isa.GPUScope: "threads of this GPU", isa.SystemScope: "threads of every GPU and the host",
	}
	operationNames = map[isa.Operation]string{isa.OpAnd: "and", isa.OpOr: "or", isa.OpXor: "xor"}
)

// placeholder returns the text for {name}, or "" if the instruction has none.
func (in *instruction) placeholder(name string) string {
	s := &in.Op.Semantics
	switch name {
	case "test":
		return in.test()
	case "logic":
		return operationNames[s.Combine]
	case "scope":
		return scopeMembers[s.Scope]
	case "bits":
		return strconv.Itoa(s.Type.Bits)
	case "bytes":
		return strconv.Itoa(in.Op.Bits / 8)
	}
	// {0.1} is the second part of operand 0.
	name, part, hasPart := strings.Cut(name, ".")
	i := in.find(name)
	if !hasPart || i < 0 {
		return in.text(i, "")
	}
	at, _ := strconv.Atoi(part)
	if parts := in.operand(i).Parts; at < len(parts) {
		return in.body.Flat(parts[at].Span)
	}
	return ""
}

// test words the comparison of operands 1 and 2.
func (in *instruction) test() string {
	a, b, outcomes := in.text(1, "a"), in.text(2, "b"), in.Op.Semantics.Compare
	sign := comparisonSigns[outcomes&^isa.Unordered]
	if sign == "=" {
		sign = "==" // It stands in an assignment.
	}
	switch {
	case outcomes == isa.Unordered:
		return a + " or " + b + " is NaN"
	case sign == "":
		return "neither " + a + " nor " + b + " is NaN"
	case outcomes&isa.Unordered != 0:
		return a + " " + sign + " " + b + ", or either is NaN"
	}
	return a + " " + sign + " " + b
}
