package run

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/value"
)

// Field is a parameter, or a part of one, that was not given.
type Field struct {
	Param         int
	Offset, Bytes int64
}

// arguments holds the values of a kernel's parameters.
type arguments struct {
	kernel *Kernel
	x      *value.Algebra
	values map[Field]value.Value
	fields []Field
}

func newArguments(k *Kernel, x *value.Algebra) arguments {
	return arguments{kernel: k, x: x, values: map[Field]value.Value{}}
}

// read returns a field's value. isPointer says that the code takes it for a pointer to global memory.
func (a *arguments) read(field Field, isPointer bool) value.Value {
	v, known := a.values[field]
	if !known {
		v = a.make(field)
		if field.Bytes*8 == int64(a.addressBits()) {
			v.Place = value.Argument
		}
		a.values[field] = v
	}
	if attribute := a.kernel.Program.Function.Params[field.Param].Pointer; attribute != nil {
		isPointer = isPointer || attribute.Space == "" || isa.ParseSpace(attribute.Space) == isa.Global
	}
	if isPointer {
		v.LearnPointer()
	}
	return v
}

func (a *arguments) addressBits() int {
	if a.kernel.Module.AddressSize == 32 {
		return 32
	}
	return 64
}

func (a *arguments) make(field Field) value.Value {
	var number uint64
	var given int64
	for i := range field.Bytes {
		b, isGiven := a.kernel.Given(field.Param, field.Offset+i)
		if isGiven {
			number |= uint64(b) << (8 * i)
			given++
		}
	}
	switch given {
	case field.Bytes:
		return value.Number(number)
	case 0:
		return a.unknown(field)
	}
	// One load reads two fields of a struct, of which one is given.
	half := field.Bytes / 2
	low := a.read(Field{field.Param, field.Offset, half}, false)
	high := a.read(Field{field.Param, field.Offset + half, half}, false)
	return join(a.x, &low, &high, half)
}

// join puts two halves of the given bytes together.
func join(x *value.Algebra, low, high *value.Value, bytes int64) value.Value {
	by := value.Number(uint64(8 * bytes))
	lower, upper := x.Extend(low, integer.Format{Bits: uint8(8 * bytes)}), x.ShiftLeft(high, &by)
	return x.Add(&lower, &upper)
}

func (a *arguments) unknown(field Field) value.Value {
	const lastBit = 31 // stands for all the fields that come too late for a bit of their own
	u := value.Unknown{IsParam: true, Field: int32(len(a.fields)), Params: 1 << min(len(a.fields), lastBit), StandIn: 4096}
	u.Bits = uint8(8 * field.Bytes)
	u.MayPoint = field.Bytes*8 == int64(a.addressBits())
	if field.Bytes == 1 {
		u.StandIn = 1 // most are flags
	}
	a.fields = append(a.fields, field)
	return a.x.Unknown(u)
}
