package isa

// SizedByOperand reports whether an operand, and not the mnemonic, says how much is moved.
func (m *Mnemonic) SizedByOperand() bool { return m.Bits == 0 && m.SizeOperand >= 0 }
