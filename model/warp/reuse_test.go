package warp

import (
	"strings"
	"testing"
)

// tiled loads 8 bytes of a tile in each outer turn, and uses 16 bytes of shared memory for two products in each inner one.
const tiled = `.version 8.0
.target sm_80
.address_size 64
.shared .align 16 .b8 tile[4096];
.entry k(.param .u64 p, .param .u32 n) .reqntid 32 {
	.reg .b32 %r<4>; .reg .b64 %rd; .reg .f32 %f<5>; .reg .pred %p;
	ld.param.u64 %rd, [p];
	ld.param.u32 %r3, [n];
	mov.u32 %r1, 0;
outer:
	ld.global.v2.f32 {%f0, %f1}, [%rd];
	mov.u32 %r2, 0;
inner:
	ld.shared.v4.f32 {%f0, %f1, %f2, %f3}, [tile];
	fma.rn.f32 %f4, %f0, %f1, %f4;
	fma.rn.f32 %f4, %f2, %f3, %f4;
	add.s32 %r2, %r2, 1;
	setp.lt.s32 %p, %r2, 5;
	@%p bra inner;
	add.s32 %r1, %r1, 1;
	setp.lt.s32 %p, %r1, %r3;
	@%p bra outer;
	ret;
}`

func TestReuseIsThatOfTheWidestLoopThatCanBeCounted(t *testing.T) {
	whole, inner := Reuse{Line: 10, Products: 10, Global: 8, Shared: 80}, Reuse{Line: 13, Products: 2, Shared: 16}
	for _, c := range []struct {
		name, old, new string
		want           Reuse
	}{
		{"known turns", "", "", whole},
		{"unknown turns", "%r2, 5", "%r2, %r3", inner},
		{"a generic load outside", "ld.global.v2", "ld.v2", inner},
		{"a generic load inside", "ld.shared.v4.f32 {%f0, %f1, %f2, %f3}, [tile]", "ld.f32 %f0, [%rd]", Reuse{}},
		{"a load that never runs", "	mov.u32 %r2, 0;", "	mov.u32 %r2, 0; setp.eq.s32 %p, %r2, 0; @%p bra inner; ld.global.f32 %f0, [%rd];", whole},
		{"no products", "fma.rn.f32 %f4, ", "add.f32 ", Reuse{}},
	} {
		var got Reuse
		if reuse := follow(t, strings.ReplaceAll(tiled, c.old, c.new), "").Reuse; reuse != nil {
			got = *reuse
			got.Statement = 0
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
	if cut := follow(t, tiled, "1=100000000"); cut.Budget == "" || cut.Reuse == nil || cut.Reuse.Global != whole.Global {
		t.Errorf("%+v, after %q", cut.Reuse, cut.Budget)
	}
	if global, shared := whole.PerKiB(whole.Global), whole.PerKiB(whole.Shared); global != 1280 || shared != 128 {
		t.Errorf("%d and %d products a KiB", global, shared)
	}
}
