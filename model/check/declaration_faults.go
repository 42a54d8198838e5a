package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

func extension(what string) string {
	return what + " is an extension of GPGPU-Sim, which ptxas does not take"
}

func spaceFault(d *declaration) string {
	space, _, qualified := strings.Cut(d.Space, "::")
	switch {
	case qualified:
		return fmt.Sprintf("%s is for instructions: declare with `.%s`", quote("."+d.Space), space)
	case space == "sstarr":
		return extension("`.sstarr`")
	case space == "sreg":
		return "special registers are predefined, and `.sreg` cannot be declared"
	case d.site == kernelParam && space != "param":
		return fmt.Sprintf("a kernel's parameter is in `.param`, not `.%s`", space)
	case d.isParameter() && space != "param" && space != "reg":
		return fmt.Sprintf("a function's parameter is in `.param` or `.reg`, not `.%s`", space)
	case space == "tex" && !d.before(105):
		return "`.tex` was removed in PTX 1.5: use `.global .texref`"
	case space == "tex" && (d.site != atTop || !d.isScalar() || d.Type != "u32" && d.Type != "u64"):
		return "a `.tex` variable is a single `.u32` or `.u64` outside functions"
	case d.site == atTop && d.stored && (space == "param" || (space == "reg" || space == "local") && !d.before(300)):
		return fmt.Sprintf("a `.%s` variable belongs inside a function", space)
	case d.site == inBody && space == "param" && d.before(200) && (!d.before(104) || d.function.Kind != model.Entry):
		return "`.param` in a body needs `.version 2.0` or later"
	}
	return ""
}

func typeFault(d *declaration) string {
	switch {
	case d.typ.Extension:
		return extension("`." + d.Type + "`")
	case !d.typ.Fundamental:
		bits := 8
		for bits < min(d.typ.Bits, 128) {
			bits *= 2
		}
		return fmt.Sprintf("`.%s` is a type of instructions only: declare the variable as `.b%d`", d.Type, bits)
	case d.Type == "pred" && !d.isScalar():
		return "a predicate cannot be a vector or an array"
	}
	return ""
}

func vectorFault(d *declaration) string {
	switch {
	case d.Vector == 0:
		return ""
	case d.Vector == 8:
		return extension("a `.v8` variable")
	case d.Vector != 2 && d.Vector != 4:
		return fmt.Sprintf("a vector is `.v2` or `.v4`, not `.v%d`", d.Vector)
	case d.isOpaque():
		return fmt.Sprintf("`.%s` cannot be a vector", d.Type)
	case d.Vector*d.typ.Bits > 128:
		return fmt.Sprintf("a vector holds at most 128 bits, and `.v%d .%s` has %d", d.Vector, d.Type, d.Vector*d.typ.Bits)
	}
	return ""
}

func shapeFault(d *declaration) string {
	switch {
	case d.HasRange && d.isParameter():
		return "a parameter cannot be a range such as `name<2>`"
	case d.HasRange && (len(d.Dims) > 0 || d.Init != nil):
		return "a range such as `name<2>` cannot be an array or have an initial value"
	case d.Range > math.MaxUint32:
		return "the size of a range must fit in 32 bits"
	case d.Init != nil && d.isParameter():
		return "a parameter cannot have an initial value"
	case len(d.Dims) == 0:
		return ""
	case len(d.Dims) > 1 && d.isParameter():
		return "a parameter's array has one dimension"
	case slices.Min(d.Dims[min(1, len(d.Dims)-1):]) <= 0 && len(d.Dims) > 1:
		return "only an array's first dimension may be left open"
	case d.Dims[0] > 0 || d.site == funcParam && d.Space == "param" || d.Linkage == "extern" || d.Init != nil:
		return ""
	case d.isParameter():
		return "only the last parameter of a device function, in `.param`, may be an array of no fixed size"
	case d.Space == "shared":
		return "the array " + quote(d.Name) + " needs a size; dynamic shared memory is `.extern .shared`, outside functions"
	}
	return "the array " + quote(d.Name) + " needs a size, unless it is `.extern` or has an initial value"
}

func storageFault(d *declaration) string {
	switch {
	case !d.stored:
		return ""
	case d.Type == "pred" && d.Space != "reg":
		return "a predicate must be in `.reg`"
	case d.Space == "reg" && len(d.Dims) > 0:
		return "a register cannot be an array: use a range such as `%r<4>`, or `.local`"
	case d.Space == "param" && len(d.Dims) == 0 && (d.Vector > 0 || d.Type == "f16x2"):
		return fmt.Sprintf("a vector in `.param` must be an array, such as `.align %d .b8 name[%[1]d]`", d.ElementSize())
	case d.Space == "param" && d.site != kernelParam && d.Align > 128:
		return "a device function's parameter is aligned to at most 128 bytes"
	}
	return ""
}

func opaqueFault(d *declaration) string {
	switch {
	case !d.isOpaque():
		return ""
	case d.site != inBody && (!d.stored || len(d.Dims) > 0):
		return "" // ptxas does not look at the type of an element
	case d.site != kernelParam && (d.site != atTop || d.Space != "global"):
		return fmt.Sprintf("a `.%s` is a kernel's parameter, or `.global` outside functions", d.Type)
	case d.Type == "samplerref" && !d.independent && d.version != 0:
		return "a `.samplerref` needs `texmode_independent` in `.target`"
	}
	return ""
}

func linkageFault(d *declaration) string {
	switch {
	case d.Linkage != "" && d.site != atTop:
		return fmt.Sprintf("`.%s` is for declarations outside functions", d.Linkage)
	case d.Linkage == "common" && d.stored && (d.Space != "global" || d.isOpaque() && d.isScalar()):
		return "`.common` is for data in `.global`"
	}
	return ""
}

func alignmentFault(d *declaration) string {
	illegal := func(align int64) bool { return align&(align-1) != 0 || align > math.MaxUint32 }
	if d.HasAlign && (d.Align == 0 || illegal(d.Align)) || d.Pointer != nil && illegal(d.Pointer.Align) {
		return "an alignment is a power of two, from 1 to 2147483648"
	}
	return ""
}

var pointerSpaces = []string{"", "global", "shared", "local", "const", "texref", "samplerref", "surfref"}

func attributeFault(d *declaration) string {
	for _, attribute := range d.Attributes {
		if attribute != "managed" && attribute != "unified" {
			return fmt.Sprintf("an attribute is `.managed` or `.unified`, not %s", quote("."+attribute))
		}
		if d.Space != "global" && d.stored {
			return fmt.Sprintf("`.%s` is for variables in `.global`", attribute)
		}
	}
	switch {
	case d.Pointer == nil:
		return ""
	case !d.isParameter() || d.site != kernelParam && d.Name != "_":
		return "only a kernel's parameter takes `.ptr` or `.align` after its type"
	case !slices.Contains(pointerSpaces, d.Pointer.Space):
		return fmt.Sprintf("`.ptr` points to `.global`, `.shared`, `.local` or `.const`, not %s", quote("."+d.Pointer.Space))
	}
	return ""
}

func nameFault(d *declaration) string {
	if d.Name == "_" && d.isParameter() {
		return ""
	}
	return reservedName(d.Name, d.site == atTop && !d.HasRange)
}

// reservedName says why name cannot be declared, or returns "".
func reservedName(name string, topLevel bool) string {
	switch name {
	case "_", "%", "$":
		return fmt.Sprintf("`%s` alone is no name: a letter or digit must follow it", name)
	case "WARP_SZ", "function_name", "inlined_at":
		return fmt.Sprintf("`%s` is a reserved word", name)
	}
	if !topLevel {
		return ""
	}
	if _, special := isa.LookupSpecial(name); special {
		return fmt.Sprintf("`%s` is a special register", name)
	}
	return ""
}
