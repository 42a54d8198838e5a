package query

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model/figure"
	"ptxview/model/isa"
	"ptxview/model/sass"
)

const machinePrefix = "sass:"

// Any instruction can carry a spill, or be charged with any machine code.
func anyMnemonic(*isa.Mnemonic) bool { return true }

var machineParts = lazy.Regexp(`^\w+(\.\w+)*$`)

func parseMachine(word, parts string) (term, error) {
	if !machineParts().MatchString(parts) {
		return term{}, fmt.Errorf("%q needs the first dotted parts of a machine opcode, as in sass:LDS or sass:LDS.128", word)
	}
	t := traitTerm(figure.Assembled, figure.Machine, anyMnemonic)
	t.opcode = parts
	return t, nil
}

// isTrueOf reports whether a note has what a term with a trait asks for.
func (t *term) isTrueOf(note *figure.Note) bool {
	hasPrefix := func(opcode string) bool { return sass.HasPrefix(opcode, t.opcode) }
	return note.Traits&t.trait != 0 && (t.opcode == "" || slices.ContainsFunc(note.Opcodes, hasPrefix))
}

// MachineSlip is a remark on a sass: term that matches nothing.
type MachineSlip struct {
	Remark string
	// IsSure says that the code has what the term asks for, under another spelling.
	IsSure bool
}

// MachineSlips returns each sass: term that looks like a slip, given all the opcodes that were met:
// none starts as it does, and either one has its parts in other places, or it is no opcode that ptxview knows.
func (q *Query) MachineSlips(met sass.Mix) (slips []MachineSlip) {
	opcodes := slices.Sorted(maps.Keys(met))
	for _, t := range slices.Concat(q.clauses...) {
		if t.opcode == "" || slices.ContainsFunc(opcodes, func(opcode string) bool { return sass.HasPrefix(opcode, t.opcode) }) {
			continue
		}
		wanted := strings.ToUpper(t.opcode)
		near := slices.IndexFunc(opcodes, func(opcode string) bool { return hasParts(opcode, wanted) })
		switch remark := "no machine instruction starts with " + t.opcode; {
		case near >= 0:
			slips = append(slips, MachineSlip{fmt.Sprintf("%s; did you mean %q?", remark, machinePrefix+opcodes[near]), true})
		case sass.Describe(wanted) == "":
			slips = append(slips, MachineSlip{Remark: remark + ", and ptxview knows no such opcode"})
		}
	}
	return slips
}

// hasParts reports whether an opcode has all the dotted parts of another. Machine code leaves a width of 32 bits unwritten.
func hasParts(opcode, wanted string) bool {
	parts := strings.Split(opcode, ".")
	if access, ok := sass.AccessOf(opcode); ok && access.Bits == 32 {
		parts = append(parts, "32")
	}
	return !slices.ContainsFunc(strings.Split(wanted, "."), func(part string) bool { return !slices.Contains(parts, part) })
}
