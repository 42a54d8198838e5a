package explain

import (
	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

var pastTense = [...]string{isa.Read: "read", isa.Write: "written", isa.ReadWrite: "read and written"}

// addressMeaning says where an address points, and what happens to the memory there.
func addressMeaning(o isa.Operand) string {
	place, fate := memoryName(o.Space), pastTense[o.Memory]
	if o.Memory == 0 {
		fate = "neither read nor written"
	}
	switch {
	case o.Space == 0:
		return ""
	case o.TensorMap:
		return "a generic address of a tensor map" + tensorFate(o)
	case o.Space == isa.Generic:
		return "the memory there is " + fate + "; the address is generic, so its space is found at run time"
	case o.Space&(isa.Texture|isa.Surface|isa.Fabric) != 0:
		return place + " is " + fate
	}
	return "the " + place + " there is " + fate
}

func tensorFate(o isa.Operand) string {
	if o.Memory == 0 {
		return ""
	}
	return "; the tensor, in " + memoryName(o.Space) + ", is " + pastTense[o.Memory]
}

func memoryName(space isa.Space) string {
	switch space {
	case isa.Texture:
		return "the texture"
	case isa.Surface:
		return "the surface"
	case isa.TensorMemory:
		return "tensor memory"
	case isa.Fabric:
		return "another device's memory"
	}
	return space.String() + " memory"
}

var mapPlaces = map[isa.Space]string{
	isa.Param: ", here of a parameter", isa.Const: ", here in constant memory", isa.Global: ", here in global memory",
}

// tensorMapMeaning says where the map lies too, if the code shows that.
func tensorMapMeaning(names *scope.Names, index int, address *model.Operand, o isa.Operand) string {
	place := ", in param, const or global memory"
	if len(address.Parts) > 0 {
		if known, ok := mapPlaces[spaceBehind(names, index, &address.Parts[0])]; ok {
			place = known
		}
	}
	return "a generic address of a tensor map" + place + tensorFate(o)
}

// spaceBehind follows a register back through copies to the cvta or the variable
// that its address comes from. It returns 0 where that is not plain.
func spaceBehind(names *scope.Names, index int, o *model.Operand) isa.Space {
	const mostSteps = 4
	for range mostSteps {
		symbol := names.Symbol(index, o)
		if symbol == nil {
			return 0
		}
		if !symbol.IsRegister() && symbol.Variable != nil {
			return isa.ParseSpace(symbol.Variable.Space)
		}
		index = onlyWriter(names, names.Of(index, o))
		if index < 0 {
			return 0
		}
		s := &names.Body.Statements[index]
		switch op := s.Op.Semantics; {
		case op.Op == isa.OpToGeneric:
			return op.Space
		case op.Op != isa.OpMov || len(s.Operands) != 2:
			return 0
		}
		o = &s.Operands[1]
	}
	return 0
}

// onlyWriter returns the one statement that writes a register, or -1.
func onlyWriter(names *scope.Names, register scope.ID) int {
	writer := -1
	for _, ref := range names.Uses(register) {
		s := &names.Body.Statements[ref.Statement]
		if s.Kind != model.Instruction || ref.Operand != 0 || s.Operands[0].Kind == model.Address {
			continue
		}
		if writer >= 0 {
			return -1
		}
		writer = int(ref.Statement)
	}
	return writer
}
