package isa

import "testing"

func BenchmarkDecode(b *testing.B) {
	for b.Loop() {
		decode("ld.global.v4.f32")
		decode("cvt.rn.f32.s32")
		decode("add.foo.s32")
	}
}
