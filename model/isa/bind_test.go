package isa_test

import (
	"strings"
	"testing"

	"ptxview/model/isa"
	"ptxview/testdata/fixture"
)

// TestMessages reads lines "statement // message" for a module of PTX 7.0 and
// sm_75. A line with no message is legal.
func TestMessages(t *testing.T) {
	var statements, want []string
	for line := range strings.Lines(fixture.Read(t, "testdata/messages.txt")) {
		statement, message, _ := strings.Cut(strings.TrimSpace(line), " // ")
		statements, want = append(statements, statement), append(want, message)
	}
	h, module := harness(fixture.Read(t, "testdata/harness.ptx")), setting{700, isa.Target{Number: 75}}
	for i, o := range h.opinions(t, statements) {
		if got := o.refusal(module); got != want[i] {
			t.Errorf("%s\n got: %s\nwant: %s", statements[i], got, want[i])
		}
	}
	t.Run("ptxas agrees", func(t *testing.T) {
		a := newPtxas(t)
		for i, refusal := range a.refusals(module, statements) {
			if (refusal == "") != (want[i] == "") {
				t.Errorf("%s: ptxas says %q", statements[i], refusal)
			}
		}
	})
}

func TestProblemsPointAtTheirCause(t *testing.T) {
	m := isa.Lookup("ld.global.next_year.u32")
	if p := m.Bare().Problems[0]; m.Modifiers[p.Modifier].Text != ".next_year" || p.Operand != -1 || !p.Unknown {
		t.Errorf("unknown modifier: %+v", p)
	}
	b := isa.Lookup("add.u32").Bind([]isa.Arg{register("u32"), register("u32"), register("u64")})
	if p := b.Problems[0]; p.Modifier != -1 || p.Operand != 2 || p.Unknown {
		t.Errorf("wrong register: %+v", p)
	}
}

func TestNeeds(t *testing.T) {
	for text, want := range map[string]string{
		"add.s32":                       "1.0 any target",
		"ld.global.L2::256B.u32":        "7.4 sm_80 or later: .L2::256B",
		"mbarrier.try_wait.b64":         "7.8 sm_90 or later: mbarrier.try_wait.b64",
		"multimem.st.v4.e4m3":           "8.6 the sm_100f family, the sm_110f family, sm_120a or sm_121a: multimem.st: .e4m3",
		"shfl.up.b32":                   "3.0 sm_30 to sm_62: shfl.up.b32",
		"cvt.rn.satfinite.e4m3x2.f32":   "7.8 sm_89 or later: .e4m3x2",
		"tcgen05.wait::ld.sync.aligned": "8.6 the sm_100f family or the sm_110f family: tcgen05.wait::ld.sync.aligned",
	} {
		b := isa.Lookup(text).Bare()
		got := b.MinVersion().String() + " " + b.Targets().String()
		for _, r := range b.Requirements() {
			got += ": " + r.Cause
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestUndeclaredRegistersGetTheirRoles(t *testing.T) {
	r := isa.Arg{Kind: isa.ArgRegister}
	two := isa.Arg{Kind: isa.ArgVector, Parts: []isa.Arg{r, r}}
	texture := isa.Arg{Kind: isa.ArgAddress, Parts: []isa.Arg{{}, two}}
	for want, last := range map[string]isa.Arg{"offset": two, "depth to compare": r} {
		b := isa.Lookup("tex.2d.v4.f32.f32").Bind([]isa.Arg{r, texture, last})
		if b.Problems != nil || b.Operands[2].Role != want {
			t.Errorf("got %+v with %v, want the %s", b.Operands, b.Problems, want)
		}
	}
}

func register(typeName string) isa.Arg {
	t, _ := isa.LookupType(typeName)
	return isa.Arg{Kind: isa.ArgRegister, Type: t}
}

// typicalStatements returns a function that binds and checks three of them, and counts their problems.
func typicalStatements() func() int {
	f32, address := register("f32"), isa.Arg{Kind: isa.ArgAddress, Parts: []isa.Arg{register("b64")}}
	statements := map[*isa.Mnemonic][]isa.Arg{
		isa.Lookup("fma.rn.f32"):          {f32, f32, f32, f32},
		isa.Lookup("add.s64"):             {register("b64"), register("b64"), {Kind: isa.ArgInteger, Value: 4}},
		isa.Lookup("ld.global.nc.v2.f32"): {{Kind: isa.ArgVector, Parts: []isa.Arg{f32, f32}}, address},
	}
	return func() (problems int) {
		for m, args := range statements {
			b := m.Bind(args)
			problems += len(b.Problems) + len(b.Check(isa.NewestVersion, isa.Target{Number: 80}))
		}
		return problems
	}
}

func TestLegalStatementsAllocateNothing(t *testing.T) {
	bind, problems := typicalStatements(), 0
	if allocations := testing.AllocsPerRun(100, func() { problems += bind() }); allocations != 0 || problems != 0 {
		t.Errorf("%v allocations, %d problems", allocations, problems)
	}
}

func BenchmarkBind(b *testing.B) {
	bind := typicalStatements()
	for b.Loop() {
		bind()
	}
}
