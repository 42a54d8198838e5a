package isa

type signature struct{ operands []Operand }

// Binding is a statement's operands matched against its mnemonic.
type Binding struct {
	// Operands is shared, and has one entry for each argument unless their number is wrong.
	Operands []Operand
	Problems []Problem // the mnemonic's and the operands'; nil if there are none
	Needs    Needs
}

// Requirement is one reason for a statement's needs.
type Requirement struct {
	Needs
	Cause string // "ld", ".L2::cache_hint", ".v4 with .f64", "%clusterid"
}

// Bind matches the operands of one statement.
func (m *Mnemonic) Bind(args []Arg) Binding { return Binding{Needs: anywhere} }

// Bare is the binding of a mnemonic that is given without its operands.
func (m *Mnemonic) Bare() Binding { return Binding{Needs: anywhere} }

// Requirements lists what makes up Needs.
func (b *Binding) Requirements() []Requirement { return nil }

// Check returns why a module cannot hold the statement.
func (b *Binding) Check(version Version, target Target) []Problem { return nil }

// Targets returns the targets that accept the statement in the newest version.
func (b *Binding) Targets() TargetSet { return b.Needs.Targets }

// MinVersion returns the lowest version in which some target accepts the statement.
func (b *Binding) MinVersion() Version { return b.Needs.Version }

// InstructionNames lists the name of every instruction, sorted.
func InstructionNames() []string { return nil }

// ModifierNames lists every modifier without its dot, sorted.
func ModifierNames() []string { return nil }

// Suggest returns the candidate that word is most likely a misspelling of, or "".
func Suggest(word string, candidates []string) string { return "" }

// Describe explains a directive, state space, linkage, type or target option.
func Describe(word string) string { return "" }

func decode(text string) *Mnemonic {
	opcode := text
	for i := range text {
		if text[i] == '.' {
			opcode = text[:i]
			break
		}
	}
	return &Mnemonic{Text: text, Opcode: opcode, Name: opcode, SizeOperand: -1}
}
