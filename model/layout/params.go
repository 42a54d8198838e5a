package layout

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// Params lays out a function's parameters, with one slot for each of f.Params.
// For a kernel this is the buffer that cuLaunchKernel takes. It has no padding
// at its end.
func Params(m *model.Module, f *model.Function) Map {
	slots := make([]Slot, len(f.Params))
	for i := range f.Params {
		slots[i] = slotOf(&f.Params[i])
		if t, _ := isa.LookupType(f.Params[i].Type); t.Class == isa.ClassOpaque {
			slots[i].Opaque, slots[i].Unknown, slots[i].Align = true, false, 4
		}
	}
	if f.Kind != model.Entry {
		return place(slots, 0)
	}
	target, _ := isa.ParseTarget(m.Target())
	switch {
	case target.Number >= 100:
		return place(slots, 0x380)
	case target.Number >= 90:
		return place(slots, 0x210)
	}
	if small := place(slots, 0x160); small.Bytes <= SmallParamBytes {
		return small
	}
	return place(slots, 0x1a80)
}

// SmallParamBytes is the most that a kernel's parameters could take before PTX
// 8.1. Before sm_90, larger ones start at another place in the constant bank, and
// it is the place in the bank that an alignment applies to.
const SmallParamBytes = 4352

// SourceTypes returns the C++ type of each of f.Params, or nil when the
// function's name does not give them.
func SourceTypes(f *model.Function) []string {
	full := f.Names().Full
	var types []string
	// From the right, since the parameters are the last thing in brackets.
	end, brackets, angles := strings.LastIndexByte(full, ')'), 0, 0
	for i := end - 1; i >= 0 && brackets >= 0; i-- {
		c := full[i]
		switch {
		case c == ')' || c == ']' || c == '}':
			brackets++
		case c == '(' || c == '[' || c == '{':
			brackets--
		case c == '>' && brackets == 0:
			angles++
		case c == '<' && brackets == 0:
			angles--
		}
		if brackets < 0 || c == ',' && brackets == 0 && angles == 0 {
			if text := strings.TrimSpace(full[i+1 : end]); text != "" {
				types = append(types, text)
			}
			end = i
		}
	}
	if len(types) != len(f.Params) {
		return nil
	}
	slices.Reverse(types)
	for i := range types {
		if !Fits(types[i], &f.Params[i]) {
			return nil
		}
	}
	return types
}

// IsPointerType reports whether a C++ type is a pointer or a reference.
func IsPointerType(sourceType string) bool {
	for _, qualifier := range []string{" restrict", " volatile", " const"} {
		sourceType = strings.TrimSuffix(sourceType, qualifier)
	}
	toFunctionOrArray := strings.Contains(sourceType, " (*)") && !strings.HasSuffix(sourceType, ">")
	return toFunctionOrArray || strings.HasSuffix(sourceType, "*") || strings.HasSuffix(sourceType, "&")
}

// builtinBytes holds the sizes of the types that have one size as a parameter of any function.
var builtinBytes = map[string]int64{"int": 4, "unsigned int": 4, "float": 4, "double": 8, "long long": 8}

// Fits reports whether a parameter can be of a C++ type. A compiler may split one
// argument and drop another, so that equal numbers of them prove little.
func Fits(sourceType string, param *model.Variable) bool {
	size, isSized := param.Size()
	if !isSized {
		return true
	}
	if IsPointerType(sourceType) {
		return len(param.Dims) == 0 && size >= 4 && !strings.HasPrefix(param.Type, "f")
	}
	want, isBuiltin := builtinBytes[strings.TrimPrefix(sourceType, "const ")]
	return !isBuiltin || size == want && param.Pointer == nil
}
