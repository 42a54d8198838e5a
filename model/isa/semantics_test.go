package isa

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSemantics(t *testing.T) {
	for text, want := range map[string]Semantics{
		"mul.wide.s32":         {Op: OpMul, Part: Wide},
		"mad.hi.sat.s32":       {Op: OpMad, Part: High, Flags: Saturate},
		"madc.lo.cc.u32":       {Op: OpMad, Part: Low},
		"abs.s32":              {Op: OpAbs},
		"dp2a.hi.s32.u32":      {Op: OpDp2a, Part: High},
		"add.f32":              {Op: OpAdd, Rounding: Nearest},
		"setp.lo.and.u32":      {Op: OpSetp, Compare: Less, Combine: OpAnd},
		"setp.neu.f32":         {Op: OpSetp, Compare: Less | Greater | Unordered},
		"shf.r.wrap.b32":       {Op: OpFunnelRight, Mode: ModeWrap},
		"prmt.b32.ecl":         {Op: OpPrmt, Mode: ModeClampLeft},
		"cvt.rzi.s32.f32":      {Op: OpCvt, Rounding: WholeTowardZero},
		"cvta.to.global.u64":   {Op: OpFromGeneric, Space: Global, From: Global},
		"ld.global.nc.v4.f32":  {Op: OpLoad, Flags: NonCoherent, Space: Global, From: Global, Vector: 4},
		"atom.inc.u32":         {Op: OpAtom, Combine: OpIncrement, Order: Relaxed, Scope: GPUScope},
		"membar.gl":            {Op: OpFence, Order: Sequential, Scope: GPUScope},
		"vote.sync.uni.pred":   {Op: OpVote, Mode: ModeUniform, Flags: Synchronised},
		"shfl.sync.idx.b32":    {Op: OpShuffle, Mode: ModeIndex, Flags: Synchronised},
		"bra.uni":              {Op: OpBranch, Flags: Uniform},
		"brx.idx":              {Op: OpBranchIndexed},
		"bar.red.popc.u32":     {Op: OpBarrierReduce, Combine: OpPopc, Flags: Aligned},
		"barrier.sync":         {Op: OpBarrierSync, Flags: Synchronised},
		"vset2.u32.u32.le.add": {Op: OpVideo, Video: OpSet, Lanes: 2, Compare: Less | Equal, Combine: OpAdd},
		"bogus.add.s32":        {Combine: OpAdd},

		"setmaxnreg.dec.sync.aligned.u32": {Op: OpSetMaxRegisters, Mode: ModeDecrease, Flags: Synchronised | Aligned},
		"mbarrier.arrive.expect_tx.b64":   {Op: OpMbarrierArrive, Flags: ExpectBytes, Order: Release, Scope: BlockScope},
		"ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16": {
			Op: OpLoadMatrix, Flags: Synchronised | Aligned | Transpose, Space: Shared, From: Shared,
			Repeat: 4, Shape: Shape{8, 8, 0},
		},
		"cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes": {
			Op: OpCopyBulk, Flags: ClusterShared, Space: Shared, From: Global, Order: Weak, Completion: ByBytes,
		},
	} {
		got := Lookup(text).Semantics
		want.Type, want.Source = got.Type, got.Source
		want.Space, want.From = max(want.Space, Generic), max(want.From, Generic)
		want.Vector, want.Repeat = max(want.Vector, 1), max(want.Repeat, 1)
		if got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", text, got, want)
		}
	}
	if s := Lookup("cvt.u64.s16").Semantics; s.Type.Name != "u64" || s.Source.Name != "s16" {
		t.Errorf("cvt.u64.s16 is from %s to %s", s.Source.Name, s.Type.Name)
	}
}

func TestEveryFormHasAnOperation(t *testing.T) {
	g := Generator{Rand: rand.New(rand.NewPCG(1, 1))}
	for _, f := range allForms() {
		m := Lookup(strings.Join(g.sample(f, true).Words, "."))
		if m.Semantics.Op == 0 {
			t.Errorf("%s has no operation", m.Text)
		}
	}
}
