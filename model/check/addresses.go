package check

import (
	"ptxview/model"
	"ptxview/model/isa"
)

// checkAddresses applies to a well-formed instruction the rules that the decoder
// cannot know, since they depend on the module's header or on an index.
func (p *pass) checkAddresses(statement int, s *model.Statement) {
	wide := p.module.AddressSize == 64 || p.module.AddressSize == 0 && p.version != 0
	if s.Op.Opcode == "cvta" && wide && s.Op.Has(".u32") {
		p.narrowf(atSpan(s.Span), "a generic address has 64 bits: use `.u64`")
	}
	for i := range s.Operands {
		switch o := &s.Operands[i]; {
		case o.Kind == model.Element:
			if array := p.names.Symbol(statement, o); array != nil && array.Variable != nil && len(array.Variable.Dims) == 0 {
				p.errorf(atSpan(o.Span), "%s is no array, so it takes no index", quote(o.Name))
			}
			if index := p.names.Symbol(statement, &o.Parts[0]); index != nil && index.Type != nil && index.Type.Class >= isa.ClassFloat {
				p.errorf(atSpan(o.Parts[0].Span), "an array's index is an integer, and %s is `.%s`", quote(index.Name), index.Type.Name)
			}
		case o.Kind != model.Address:
			if wide && s.Op.Opcode == "mov" && s.Op.Types[0].Bits == 32 && !o.HasOffset && p.isGlobal(statement, o) {
				p.narrowf(atSpan(o.Span), "the address of the `.global` variable %s has 64 bits: use `mov.u64`", quote(o.Name))
			}
		case s.Op.Opcode == "tex" || s.Op.Opcode == "tld4":
			if p.independent && len(o.Parts) == 2 {
				p.errorf(atSpan(o.Span), "with `texmode_independent` a sampler follows the texture")
			}
		case wide && needsFullAddress(s.Op):
			if base := p.names.Symbol(statement, &o.Parts[0]); base != nil && base.IsRegister() && base.Type != nil && base.Type.Bits < 64 {
				p.narrowf(atSpan(o.Parts[0].Span), "a global or generic address has 64 bits, and %s is `.%s`", quote(base.Name), base.Type.Name)
			}
		}
	}
}

// narrowf reports a 32-bit address. With no .address_size, the whole module was written for those.
func (p *pass) narrowf(at place, format string, args ...any) {
	if p.module.AddressSize != 0 {
		p.errorf(at, format, args...)
		return
	}
	const cause = "this 32-bit address makes the module 32-bit code, which ptxas no longer assembles: " +
		"compile it for 64 bits, with `.address_size 64`"
	p.add(at, model.Diagnostic{Message: cause, Mistake: ".address_size"})
}

func (p *pass) isGlobal(statement int, o *model.Operand) bool {
	symbol := p.names.Symbol(statement, o)
	return symbol != nil && symbol.Variable != nil && symbol.Variable.Space == "global" && symbol.Variable.ElementSize() > 0
}

// needsFullAddress reports whether ptxas refuses a narrow register as the address.
// It lets one pass in copies and matrix accesses.
func needsFullAddress(op *isa.Mnemonic) bool {
	switch op.Opcode {
	case "ld", "ldu", "st", "atom", "red":
		return (op.Reads|op.Writes)&^(isa.Global|isa.Generic) == 0 && op.Effects&isa.Async == 0 && op.SizeOperand < 0
	case "prefetch", "prefetchu", "discard":
		return !op.Has(".local") && !op.Has(".tensormap")
	}
	return false
}
