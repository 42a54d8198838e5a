package isa_test

import (
	"fmt"
	"strings"
	"testing"

	"ptxview/model/isa"
)

func TestFacts(t *testing.T) {
	const ordering = isa.SideEffect | isa.Collective
	for _, c := range []struct {
		text, name    string
		effects       isa.Effects
		reads, writes isa.Space
		bits, size    int
	}{
		{"ld.global.nc.v2.b64", "ld.global.nc", isa.Load, isa.Global, 0, 128, -1},
		{"ld.f64", "ld", isa.Load, isa.Generic, 0, 64, -1},
		{"st.u8.shared::cta", "st", isa.Store, 0, isa.Shared, 8, -1},
		{"atom.global.add.f64", "atom", isa.Atomic | isa.F64, isa.Global, isa.Global, 64, -1},
		{"cp.async.cg.shared.global", "cp.async", isa.Copy | isa.Async, isa.Global, isa.Shared, 0, 2},
		{"cp.async.bulk.tensor.2d.global.shared::cta.bulk_group", "cp.async.bulk.tensor", isa.Copy | isa.Async, isa.Shared, isa.Global, 0, -1},
		{"cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes", "cp.async.bulk", isa.Copy | isa.Async, isa.Global, isa.Shared, 0, 2},
		{"ldmatrix.sync.aligned.m8n8.x4.shared.b16", "ldmatrix", isa.Load, isa.Shared, 0, 128, -1},
		{"tex.2d.v4.f32.f32", "tex", isa.Load, isa.Texture, 0, 128, -1},
		{"mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", "mma.sp", isa.Tensor, 0, 0, 0, -1},
		{"mov.f64", "mov", 0, 0, 0, 0, -1},
		{"cvt.f64.f32", "cvt", isa.F64, 0, 0, 0, -1},
		{"div.s32", "div", isa.IntDivision, 0, 0, 0, -1},
		{"div.rn.f32", "div", 0, 0, 0, 0, -1},
		{"addc.cc.u32", "addc", isa.ReadsCarry | isa.WritesCarry, 0, 0, 0, -1},
		{"bar.cta.sync", "bar.sync", isa.Barrier, 0, 0, 0, -1},
		{"ld.global.next_year.u32", "ld", isa.Load, isa.Global, 0, 32, -1},
	} {
		m := isa.Lookup(c.text)
		got := fmt.Sprint(m.Name, m.Effects&^ordering, m.Reads, m.Writes, m.Bits, m.SizeOperand)
		if want := fmt.Sprint(c.name, c.effects, c.reads, c.writes, c.bits, c.size); got != want {
			t.Errorf("%s: got %s, want %s", c.text, got, want)
		}
	}
}

func TestRoles(t *testing.T) {
	for text, want := range map[string]string{
		"add.f32":                   "type, (rounding)",
		"add.cc.u32":                "name, type",
		"cvt.rzi.s32.f64":           "rounding, destination type, source type",
		"cp.async.ca.shared.global": "name, cache operation, destination space, source space",
		"setp.lo.and.u32":           "comparison, combination, type",
		"mul.lo.u32":                "result part, type",
		"new.global.thing":          "state space, unknown",
		"mma.sync.aligned.m8n8k4.col.row.f32.f16.f16.f16": "synchronisation, convergence, shape, A layout, B layout, D type, A type, B type, C type",
	} {
		var roles []string
		for _, mod := range isa.Lookup(text).Modifiers {
			if mod.Implied {
				mod.Role = "(" + mod.Role + ")"
			} else if !strings.HasPrefix(text[mod.Offset:], mod.Text) {
				t.Errorf("%s: %s is not at offset %d", text, mod.Text, mod.Offset)
			}
			roles = append(roles, mod.Role)
		}
		if got := strings.Join(roles, ", "); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAccess(t *testing.T) {
	for text, want := range map[string]string{
		"add.s32":            "write read read",
		"st.global.u32":      "write read",
		"red.global.add.u32": "read-write read",
		"bar.sync":           "read read",
		"bar.red.popc.u32":   "write read read",
		"next_year.u32":      "write read",
		"call.uni":           "read read read",
		"tcgen05.ld.red.sync.aligned.32x32b.x2.min.f32":   "write write read",
		"wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8": "read-write read read read",
	} {
		accesses := strings.Fields(want)
		for i, access := range accesses {
			if got := isa.Lookup(text).Access(i, len(accesses)); got.String() != access {
				t.Errorf("%s: operand %d is %s, want %s", text, i, got, access)
			}
		}
	}
}

func TestSuggest(t *testing.T) {
	for word, want := range map[string]string{"glboal": "global", "GLOBAL": "global", "sharedd": "shared", "texture": "", "x": "", "": ""} {
		if got := isa.Suggest(word, []string{"b", "global", "local", "shared"}); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func FuzzLookup(f *testing.F) {
	for _, seed := range []string{
		"", ".", "ld..u32", "mul.wide", "cp.async.bulk.tensor", "tcgen05", "mma.m0n0k0.f16", "tex.grad.v8", "cp.async.bulk.tensor.0d.im2col",
		"mma.sync.m99999999999999999999n8k8", "add.s32" + strings.Repeat(".sat", 60) + ".bad", "wmma.load.a.texref",
	} {
		f.Add(seed, []byte{1, 11, 12, 13, 14})
	}
	f.Fuzz(func(t *testing.T, text string, kinds []byte) {
		m := isa.Lookup(text)
		written := m.Opcode
		for _, mod := range m.Modifiers {
			if !mod.Implied {
				written += mod.Text
			}
			if mod.Role == isa.RoleUnknown && m.Problems == nil {
				t.Errorf("%s is unknown, and yet no problem", mod.Text)
			}
		}
		if written != text {
			t.Errorf("the parts make %q", written)
		}
		var args []isa.Arg
		for _, k := range kinds {
			args = append(args, isa.Arg{Kind: isa.ArgKind(k % 16), Parts: args[:min(int(k/16), len(args))]})
		}
		for n := range len(args) + 1 {
			b := m.Bind(args[n:])
			for _, p := range append(b.Check(100, isa.Target{Number: 10}), b.Problems...) {
				if p.Message == "" || p.Modifier >= len(m.Modifiers) || p.Operand >= len(args[n:]) {
					t.Errorf("%+v", p)
				}
			}
		}
	})
}

// Queries and the kernel table count by these, so an instruction in the wrong class gives wrong figures.
func TestClasses(t *testing.T) {
	const classes = isa.Atomic | isa.F64
	for text, want := range map[string]struct {
		effects isa.Effects
		reads   isa.Space
		bits    int
	}{
		"tcgen05.cp.cta_group::1.128x256b":                           {0, isa.Shared, 0},
		"tcgen05.mma.cta_group::1.kind::f16":                         {0, isa.Shared | isa.TensorMemory, 0},
		"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16":          {0, isa.Shared, 0},
		"cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32": {isa.Atomic, isa.Shared | isa.Global, 0},
		"cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f64": {classes, isa.Shared | isa.Global, 0},
		"multimem.ld_reduce.relaxed.sys.global.add.f64":              {isa.F64, isa.Global, 64},
		"multimem.st.global.f64":                                     {0, 0, 64},
		"createpolicy.range.global.L2::evict_last.b64":               {0, 0, 0},
		"applypriority.global.L2::evict_normal":                      {0, 0, 0},
		"fence.proxy.tensormap::generic.acquire.gpu":                 {0, 0, 0},
		"wmma.load.a.sync.aligned.row.m16n16k16.global.f16":          {0, isa.Global, 128},
		"wmma.load.b.sync.aligned.row.m32n8k16.global.f16":           {0, isa.Global, 64},

		"cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.bulk_group.L2::cache_hint": {isa.Atomic, isa.Shared | isa.Global, 0},
	} {
		m := isa.Lookup(text)
		if m.Problems != nil || m.Effects&classes != want.effects || m.Reads != want.reads || m.Bits != want.bits {
			t.Errorf("%s: effects %b, reads %v, %d bits, %v", text, m.Effects&classes, m.Reads, m.Bits, m.Problems)
		}
	}
}
