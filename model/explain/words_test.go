package explain_test

import (
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/explain"
	"ptxview/testdata/fixture"
)

func TestWords(t *testing.T) {
	for _, block := range strings.Split(fixture.Read(t, "testdata/words.txt"), "\n\n")[1:] {
		rows := strings.Split(strings.TrimSpace(block), "\n  ")
		e := alone(t, rows[0])
		text := strings.Join(lines(e), "\n")
		if len(e.Problems) > 0 {
			t.Errorf("%s: %v", rows[0], e.Problems)
		}
		for _, row := range rows[1:] {
			if strings.Contains(text, row[2:]) != (row[0] == '+') {
				t.Errorf("%s fails %q:\n%s", rows[0], row, text)
			}
		}
	}
}

func TestAStoreIsNotSaidToRead(t *testing.T) {
	everything(t, parse(t, ".version 8.0\n.entry k { .reg .b64 a; st.global.u64 [a], a; }"), func(s *model.Statement, _ string, e *explain.Explanation) {
		if s.Kind == model.Instruction && (e.Operands[0].Access != 0 || !strings.HasSuffix(e.Operands[0].Meaning, "is written")) {
			t.Errorf("%+v", e.Operands[0])
		}
	})
}

func TestTensorMapIsTracedToItsSpace(t *testing.T) {
	const kernel = `.version 8.0
.target sm_90a
.entry k(.param .align 64 .b8 map[128])
{
	.reg .b64 a, b, c;
	mov.b64 a, map;
	cvta.param.u64 b, a;
	ld.param.b64 c, [map];
	cp.async.bulk.prefetch.tensor.1d.L2.global [b, {0}];
	cp.async.bulk.prefetch.tensor.1d.L2.global [c, {0}];
}`
	var got []string
	everything(t, parse(t, kernel), func(s *model.Statement, _ string, e *explain.Explanation) {
		if strings.HasPrefix(s.Name, "cp.") {
			place, _, _ := strings.Cut(e.Operands[0].Meaning, ";")
			got = append(got, strings.TrimPrefix(place, "a generic address of a tensor map, "))
		}
	})
	if want := "here of a parameter|in param, const or global memory"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPasted(t *testing.T) {
	for text, want := range map[string]string{
		`add.s32 %r1, %r2, 1;`:              `add.s32 %r1, %r2, 1;`,
		`.file 1 "c:\new"`:                  `.file 1 "c:\new"`,
		`mov.u32 %0, %%tid.x;\n\t`:          `mov.u32 %0, %tid.x;  `,
		`"ld.u32 " "%0, [%1];"`:             `ld.u32 %0, [%1];`,
		`__asm__ __volatile__ (R"(exit;)")`: `exit;`,
		`asm("L%=: bra L%=;")`:              `L0: bra L0;`,

		`asm("shl.b32 %0, %0, %1;" : "+r"(x) : "n"(4))`:         `.reg .b32 %0; shl.b32 %0, %0, 4;`,
		`asm("bar.sync %0;" :: "n"(Stages - 1) : "memory"); ")`: `bar.sync %0;`,
	} {
		if got := explain.Pasted(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func FuzzPasted(f *testing.F) {
	f.Add(`asm volatile("mov.u32 %0, %9;" : "=r"(x) : "n"(1));`)
	f.Add(`asm(R"(`)
	f.Fuzz(func(_ *testing.T, text string) {
		explain.Pasted(text)
		explain.Unfinished(text)
	})
}
