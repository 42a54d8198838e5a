package descriptor

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ptxview/model/isa"
)

func TestFieldsAreWhereTheManualPutsThem(t *testing.T) {
	wgmma := isa.Lookup("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16")
	tcgen05 := isa.Lookup("tcgen05.mma.cta_group::1.kind::f16")
	scaled := isa.Lookup("tcgen05.mma.cta_group::1.kind::mxf8f6f4.block_scale")
	matrix := func(op *isa.Mnemonic, b Bits) []string { return new(DecodeMatrix(op, b)).Fields() }
	instruction := func(op *isa.Mnemonic, n uint64) []string { return new(DecodeInstruction(op, Bits{Ones: n})).Fields() }
	for want, got := range map[string][]string{
		"128-byte swizzle, leading 16, stride 1024":               matrix(wgmma, Bits{Ones: 4611686293305360384}),
		"32-byte swizzle, stride 0, base offset 5":                matrix(wgmma, Bits{3<<62 | 5<<49, 1 << 20}),
		"64-byte swizzle, leading 0, stride 512":                  matrix(tcgen05, Bits{Ones: 4<<61 | 1<<46 | 32<<32}),
		"leading address 32, stride 0":                            matrix(tcgen05, Bits{Ones: 7<<61 | 1<<52 | 2<<16}),
		"M = 64, N = 256, bf16 × bf16 → f32, B transposed":        instruction(tcgen05, 4<<24|32<<17|1<<16|1<<10|1<<7|1<<4),
		"M = 256, N = 8, e5m2 × e2m1 → f32, sparse, ue8m0 scales": instruction(scaled, 2<<27|1<<23|1<<17|5<<10|1<<7|1<<2),
	} {
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASwizzleFlipsAPieceByItsRow(t *testing.T) {
	for bytes, want := range map[int]string{
		32: "[[0 1] [0 1] [0 1] [0 1] [1 0] [1 0] [1 0] [1 0]]",
		64: "[[0 1 2 3] [0 1 2 3] [1 0 3 2] [1 0 3 2] [2 3 0 1] [2 3 0 1] [3 2 1 0] [3 2 1 0]]",
	} {
		if got := fmt.Sprint(new(Matrix{Swizzle: &bytes}).Pieces()); got != want {
			t.Errorf("%d: got %s", bytes, got)
		}
	}
}

func TestKnownBitsHoldForAnyNumbersThatFit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (Bits, uint64) {
		n, open := random.Uint64(), random.Uint64()&random.Uint64()&random.Uint64()
		return Bits{n &^ open, open}, n
	}
	for range 10_000 {
		a, x := some()
		b, y := some()
		for n, known := range map[uint64]Bits{
			x + y: a.add(b), x & y: bitwise(isa.OpAnd, a, b), x | y: bitwise(isa.OpOr, a, b), x ^ y: bitwise(isa.OpXor, a, b),
			y: a.Or(b),
		} {
			if n&^known.Open != known.Ones {
				t.Fatalf("%x does not fit %x, from %x and %x", n, known, a, b)
			}
		}
	}
}
