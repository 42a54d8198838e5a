// Package explain puts PTX statements into plain words.
//
// [Statement] gives everything about one statement as data that a pane of any
// width can lay out. A [Decoder] gives only the operands' kinds and roles, fast
// enough for every instruction of a library. [Module] gives the lowest version
// and target that a module could declare.
//
// Text that comes from a file is passed on as it is: whoever shows it on a
// terminal must make it printable.
package explain

import (
	"fmt"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Explanation is what there is to say about one statement.
type Explanation struct {
	Title   string // "ld.global.nc", ".maxntid", or the name that is declared
	Summary string

	// Modifiers are an instruction's dotted parts and then its implied defaults,
	// or the keywords of a declaration. They are shared and must not be changed.
	Modifiers []isa.Modifier
	Guard     *Operand // nil when the statement always runs
	Operands  []Operand
	Details   []Section
	Lanes     []Lane // of a two-lane or four-lane video instruction, lowest first
	// Asm is CUDA C++ that runs a mnemonic which was given without operands: lines
	// of declarations, and then those of an asm statement. They must not be wrapped.
	Asm []string

	Needs    *Needs // nil for what is no legal instruction or special register
	Problems []model.Diagnostic
}

// Section is a closer look at one side of a statement.
type Section struct {
	Title   string
	Picture []string // lines of at most 26 columns that must not be wrapped; they hold no text from the file
	Facts   []Fact
}

// Fact is a short label and a text that may be wrapped.
type Fact struct{ Label, Text string }

func (s *Section) add(label, format string, args ...any) {
	s.Facts = append(s.Facts, Fact{label, fmt.Sprintf(format, args...)})
}

// Needs is what a module must declare to hold an instruction.
type Needs struct {
	Version isa.Version   // the lowest .version
	Targets isa.TargetSet // all that accept it
	// Causes are the modifiers and operands that ask for more than PTX 1.0 on any target.
	Causes []isa.Requirement
}

// Statement explains the statement at an index of the body that names resolves.
// Problems are judged against the version and target of the module, and against
// today's assembler when it declares neither.
func Statement(names *scope.Names, index int) *Explanation {
	s := &names.Body.Statements[index]
	switch s.Kind {
	case model.Instruction:
		return explainInstruction(names, index)
	case model.Declaration, model.Parameter:
		return explainDeclaration(names, s)
	case model.Head:
		return explainHead(names, s)
	case model.Directive:
		return explainDirective(names, index)
	case model.LabelDef:
		return explainLabel(names, index)
	case model.Open:
		return &Explanation{Title: "{", Summary: "Opens a block. Names declared in it end with it"}
	case model.Close:
		return &Explanation{Title: "}", Summary: "Closes a block"}
	case model.Comment:
		return &Explanation{Title: "comment", Summary: "Not read by the assembler"}
	}
	return &Explanation{Title: "not PTX", Summary: "This text is no statement"}
}

// Word explains a special register, a directive, a state space, a type or a
// target by its name alone. It returns nil for any other word.
func Word(word string) *Explanation {
	if special, ok := isa.LookupSpecial(word); ok {
		e := &Explanation{Title: word, Summary: "A read-only special register: " + special.Meaning}
		e.keyword(special.Type.Name, "type")
		e.Needs = &Needs{Version: max(special.Needs.Version, special.Needs.Targets.Lowest().LowestVersion()), Targets: special.Needs.Targets}
		return e
	}
	if meaning := isa.Describe(word); meaning != "" {
		return &Explanation{Title: word, Summary: capitalised(meaning)}
	}
	return nil
}
