// Package descriptor takes apart the descriptors of wgmma and tcgen05, as far as their bits are known.
package descriptor

import (
	"fmt"
	"strings"

	"ptxview/model/isa"
)

// addressBits is how much of a shared address a descriptor holds, before it drops the lowest four.
const addressBits = 18

// Unit is the bytes in which a descriptor counts, and the size of the pieces that a swizzle moves.
const Unit = 16

// Matrix is a shared-memory descriptor, less its address. A field that is not known is nil.
type Matrix struct {
	// Leading and Stride are in bytes, and so is Swizzle, which is 0 for none.
	Leading, Stride, Swizzle *int
	// BaseOffset is the row of the swizzle's pattern at which the matrix starts.
	BaseOffset *int
	// WidePieces says that the swizzle moves 32 bytes at a time.
	WidePieces bool
	// LeadingIsAddress says that Leading is an address, and no distance.
	LeadingIsAddress bool
}

// Start returns the shared address in a descriptor.
func Start(descriptor uint64) int64 { return int64(descriptor&(1<<(addressBits-4)-1)) * Unit }

// DecodeMatrix takes apart a shared-memory descriptor of an instruction.
//
//	bit  63 62 61   52   51 … 49   45 … 32   29 … 16   13 … 0
//	     swizzle   mode   base     stride    leading   start
//
// wgmma has no mode, and keeps its swizzle in the top two bits.
func DecodeMatrix(op *isa.Mnemonic, b Bits) Matrix {
	scaled := func(low, count, unit int) *int {
		n, ok := b.field(low, count)
		if !ok {
			return nil
		}
		return new(n * unit)
	}
	m := Matrix{Leading: scaled(16, 14, Unit), Stride: scaled(32, 14, Unit), BaseOffset: scaled(49, 3, 1)}
	swizzles := map[int]int{0: 0, 1: 128, 2: 64, 3: 32}
	code, isKnown := b.field(62, 2)
	if op.Semantics.Op != isa.OpWgmma {
		swizzles = map[int]int{0: 0, 1: 128, 2: 128, 4: 64, 6: 32}
		code, isKnown = b.field(61, 3)
		m.WidePieces, m.LeadingIsAddress = isKnown && code == 1, b.Ones>>52&1 != 0
	}
	if bytes, isValid := swizzles[code]; isKnown && isValid {
		m.Swizzle = &bytes
	}
	return m
}

// Period returns the bytes after which the swizzle repeats, or 0 if there is none.
func (m *Matrix) Period() int {
	switch {
	case m.Swizzle == nil:
		return 0
	case m.WidePieces:
		return 4 * *m.Swizzle
	}
	return 8 * *m.Swizzle
}

// Pieces returns, for each row of one period, which piece of that row lies at each of its places.
// The number of a piece is flipped by the bits of the address from bit 7 up.
func (m *Matrix) Pieces() (rows [][]int) {
	for start := 0; start < m.Period(); start += *m.Swizzle {
		row := make([]int, *m.Swizzle/Unit)
		flip := start >> 7
		if m.WidePieces {
			flip *= 2
		}
		for place := range row {
			row[place] = place ^ flip
		}
		rows = append(rows, row)
	}
	return rows
}

// Fields says what is known, as in "128-byte swizzle", "leading 16", "stride 1024".
func (m *Matrix) Fields() (fields []string) {
	switch {
	case m.Swizzle == nil:
	case *m.Swizzle == 0:
		fields = append(fields, "no swizzle")
	case m.WidePieces:
		fields = append(fields, "128-byte swizzle of 32-byte pieces")
	default:
		fields = append(fields, fmt.Sprint(*m.Swizzle, "-byte swizzle"))
	}
	if m.Leading != nil && m.LeadingIsAddress {
		fields = append(fields, fmt.Sprint("leading address ", *m.Leading))
	} else if m.Leading != nil {
		fields = append(fields, fmt.Sprint("leading ", *m.Leading))
	}
	if m.Stride != nil {
		fields = append(fields, fmt.Sprint("stride ", *m.Stride))
	}
	if m.BaseOffset != nil && *m.BaseOffset != 0 {
		fields = append(fields, fmt.Sprint("base offset ", *m.BaseOffset))
	}
	return fields
}

// Instruction is the instruction descriptor of tcgen05.mma. What is not known is zero.
type Instruction struct {
	M, N    int
	A, B, D string
	// Options are the bits that are set, such as "A transposed".
	Options []string
}

var smallFloats = map[int]string{0: "e4m3", 1: "e5m2", 3: "e2m3", 4: "e3m2", 5: "e2m1"}

// inputTypes gives the types of A and B by their code, for each kind.
var inputTypes = map[string]map[int]string{
	"f16": {0: "f16", 1: "bf16"}, "tf32": {2: "tf32"}, "i8": {0: "u8", 1: "s8"},
	"f8f6f4": smallFloats, "mxf8f6f4": smallFloats, "mxf4": {1: "e2m1"}, "mxf4nvf4": {1: "e2m1"},
}

// DecodeInstruction takes apart an instruction descriptor, whose layout hangs on the instruction's kind.
func DecodeInstruction(op *isa.Mnemonic, b Bits) (d Instruction) {
	_, kind, _ := strings.Cut(op.Text, ".kind::")
	kind, _, _ = strings.Cut(kind, ".")
	number := func(low, count, unit int) int {
		n, ok := b.field(low, count)
		if !ok {
			return 0
		}
		return n * unit
	}
	name := func(low, count int, names map[int]string) string {
		n, ok := b.field(low, count)
		if !ok {
			return ""
		}
		return names[n]
	}
	option := func(low, count int, names map[int]string) {
		if text := name(low, count, names); text != "" {
			d.Options = append(d.Options, text)
		}
	}
	d.N, d.A, d.B = number(17, 6, 8), name(7, 3, inputTypes[kind]), name(10, 3, inputTypes[kind])
	option(2, 1, map[int]string{1: "sparse"})
	option(13, 2, map[int]string{1: "A negated", 2: "B negated", 3: "A and B negated"})
	option(15, 2, map[int]string{1: "A transposed", 2: "B transposed", 3: "A and B transposed"})
	if strings.HasPrefix(kind, "mx") {
		d.M, d.D = number(27, 2, 128), "f32"
		option(23, 1, map[int]string{0: "ue4m3 scales", 1: "ue8m0 scales"})
		option(31, 1, map[int]string{1: "K = 96"})
		return d
	}
	d.M, d.D = number(24, 5, 16), name(4, 2, map[int]string{0: "f16", 1: "f32", 2: "s32"})
	option(3, 1, map[int]string{1: "saturating"})
	return d
}

// Fields says what is known, as in "M = 128", "N = 64", "f16 × f16 → f32".
func (d *Instruction) Fields() (fields []string) {
	if d.M > 0 {
		fields = append(fields, fmt.Sprint("M = ", d.M))
	}
	if d.N > 0 {
		fields = append(fields, fmt.Sprint("N = ", d.N))
	}
	if d.A != "" && d.B != "" && d.D != "" {
		fields = append(fields, d.A+" × "+d.B+" → "+d.D)
	}
	return append(fields, d.Options...)
}
