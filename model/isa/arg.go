package isa

// ArgKind is what an operand of a statement is.
type ArgKind uint8

// The kinds of argument.
const (
	ArgName     ArgKind = iota // a name whose declaration is not known: fits wherever a name can
	ArgRegister                // declared .reg
	ArgSpecial                 // a special register
	ArgInteger                 // an integer constant
	ArgFloat32                 // 0f3F800000
	ArgFloat64                 // 0d… or decimal
	ArgVariable                // a variable or parameter in memory, also name+4 and name[1]
	ArgFunction                // the name of a .func
	ArgKernel                  // the name of an .entry
	ArgLabel                   // a label of code
	ArgTargets                 // the label of a .branchtargets, .calltargets or .callprototype
	ArgAddress                 // [a], [a+4], [texture, {x, y}]
	ArgVector                  // {a, b}
	ArgPair                    // a|b
	ArgList                    // (a, b)
	ArgSink                    // _
)

// Arg describes one operand of a statement, or one part of an operand, to [Mnemonic.Bind].
type Arg struct {
	Kind       ArgKind
	Not, Minus bool // written with "!" or "-" before a name
	HasOffset  bool // name+offset or name[index]
	// Placeholder marks an undeclared %0 of an asm template, which may become a constant.
	Placeholder bool
	Vector      uint8 // the width of a register or variable declared .v2 or .v4, else 0
	Space       Space // of a variable
	// Type is that of a register or variable; of one element, for a vector.
	// The zero Type fits anything.
	Type     Type
	Selector string   // what follows a name, with the dot: ".x", ".b0123", ".unified"
	Value    int64    // of an ArgInteger, or the offset after a name
	Special  *Special // of an ArgSpecial, looked up with its selector
	Parts    []Arg    // of an address, vector, pair or list
}

// Operand is what an instruction expects in one place.
type Operand struct {
	Role   string // "destination", "source address", "A fragment"
	Access Access // Read for an address, whatever happens to the memory
	Type   Type   // of the value, or of each element of a vector; zero for addresses and labels
	Vector int    // the number of elements in braces, or 0
	Space  Space  // that an address points into

	// Memory is what happens to the memory that an address or a matrix descriptor
	// names. It is 0 where that is left alone, as by createpolicy.
	Memory Access
	// TensorMap says that the address is the generic one of a tensor map. Space and
	// Memory are then those of the tensor that the map describes.
	TensorMap bool
}

// Problem is one reason why the assembler would reject a statement.
type Problem struct {
	Message  string
	Modifier int // index in [Mnemonic.Modifiers] of the part at fault, or -1
	Operand  int // index of the operand at fault, or -1
	// Unknown says that the table may just lack it: a PTX version newer than
	// the table could have made it legal.
	Unknown bool
}
