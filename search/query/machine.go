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

// MachineSlips returns a remark on each sass: term that looks like a slip, given all the opcodes
// that were met: none starts as it does, and either one has its parts in other places, or it is
// no opcode that ptxview knows.
func (q *Query) MachineSlips(met sass.Mix) (remarks []string) {
	opcodes := slices.Sorted(maps.Keys(met))
	for _, t := range slices.Concat(q.clauses...) {
		if t.opcode == "" || slices.ContainsFunc(opcodes, func(opcode string) bool { return sass.HasPrefix(opcode, t.opcode) }) {
			continue
		}
		wanted := strings.ToUpper(t.opcode)
		near := slices.IndexFunc(opcodes, func(opcode string) bool {
			lacks := func(part string) bool { return !slices.Contains(strings.Split(opcode, "."), part) }
			return !slices.ContainsFunc(strings.Split(wanted, "."), lacks)
		})
		switch remark := "no machine instruction starts with " + t.opcode; {
		case near >= 0:
			remarks = append(remarks, fmt.Sprintf("%s; did you mean %q?", remark, machinePrefix+opcodes[near]))
		case sass.Describe(wanted) == "":
			remarks = append(remarks, remark+", and ptxview knows no such opcode")
		}
	}
	return remarks
}
