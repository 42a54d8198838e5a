package ncu

import (
	"math"
	"testing"

	"ptxview/model/analysis"
	"ptxview/model/sass"
	"ptxview/parser/load"
	"ptxview/testdata/fixture/madeup"
)

const nestedLoops = `.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u64 p, .param .u32 n) {
	.reg .b64 %rd; .reg .b32 %i, %j, %n; .reg .pred %p;
	ld.param.u64 %rd, [p];
	ld.param.u32 %n, [n];
	mov.u32 %i, 0;
OUTER:
	.pragma "nounroll";
	mov.u32 %j, 0;
INNER:
	.pragma "nounroll";
	st.volatile.global.u32 [%rd], %j;
	add.u32 %j, %j, 1;
	setp.lt.u32 %p, %j, %n;
	@%p bra INNER;
	st.volatile.global.u32 [%rd+4], %i;
	add.u32 %i, %i, 1;
	setp.lt.u32 %p, %i, %n;
	@%p bra OUTER;
	st.volatile.global.u32 [%rd+8], %i;
}
`

func TestALoopsShareTakesInThoseInsideIt(t *testing.T) {
	const start = 0x1000
	cubin := assemble(t, write(t, "k.ptx", []byte(nestedLoops)), "-arch=sm_80")
	samples, ofStores := map[uint64]uint64{}, []uint64{60, 30, 10}
	for _, in := range disassemble(t, cubin)["k"].Instructions {
		if sass.Stem(in.Opcode) == "STG" {
			samples[start+uint64(in.Address)], ofStores = ofStores[0], ofStores[1:]
		}
	}
	report := madeup.New().Cubin(madeup.Cubin{Reference: 1, Code: cubin, Addresses: map[string]uint64{"k": start}})
	report.Launch(madeup.Launch{
		Name: "k", Reference: 1, Entries: []uint64{start}, Counters: map[string]map[uint64]uint64{"smsp__pcsamp_sample_count": samples},
	})

	var shares []float64
	for m, err := range (load.Request{Paths: []string{write(t, "run.ncu-rep", report.Bytes)}}).Modules(t.Context()) {
		if err == nil {
			run := Measure(m.Profile.Chosen("k", nil))
			err = analysis.New(m).Visit(m.Functions[0], func(f *analysis.Function) { shares = run.LoopShares(f) })
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(shares) != 2 || math.Abs(shares[0]-0.9) > 1e-9 || math.Abs(shares[1]-0.6) > 1e-9 {
		t.Errorf("the loops have %v, want 0.9 and 0.6", shares)
	}
}
