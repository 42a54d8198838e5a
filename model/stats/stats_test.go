package stats_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/stats"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

func measure(t testing.TB, text string) []*figure.Row {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := stats.Rows(t.Context(), analysis.New(modules[0]), modules[0].Functions)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func analyse(t testing.TB, r *figure.Row) *analysis.Function {
	t.Helper()
	f, err := analysis.New(r.Module).Open(r.Function)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func column(t testing.TB, key string) *figure.Column {
	t.Helper()
	c, err := stats.Columns.Find(key)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func figures(r *figure.Row) map[string]int64 {
	known := map[string]int64{}
	for _, c := range stats.Columns {
		if value, _ := c.Value(r); value != 0 {
			known[c.Key] = value
		}
	}
	return known
}

const traffic = `.version 8.7
.target sm_90a
.func helper() { .shared .b8 own[8]; st.shared.u8 [own], 0; }
.entry k(.param .u8 a, .param .u64 b) .maxntid 128, 1, 1 {
	.local .b32 depot[3];
	ld.global.u8 %rs1, [%rd1];
L:	ld.global.f32 %f1, [%rd1];
	cp.async.ca.shared.global [%r1], [%rd1], 4;
	cp.async.cg.shared.global [%r1], [%rd1], 16;
	@%p1 bra L;
	cp.async.bulk.global.shared::cta.bulk_group [%rd1], [%r1], %r2;
	st.global.v2.f64 [%rd1], {%fd1, %fd1};
	ld.f32 %f1, [%rd1];
	st.local.u32 [depot], %r1;
	red.global.add.u32 [%rd1], 1;
	cvt.f64.f32 %fd1, %f1;
	div.u32 %r1, %r1, %r2;
	call helper;
}`

func TestCopiesAreTrafficAndGenericAccessesStandApart(t *testing.T) {
	want := map[string]int64{
		"instruction_count": 13, "loads": 4, "loads_narrow": 1, "loads_32": 2, "loads_128": 1, "stores": 2, "stores_128": 1, "stores_bulk": 1,
		"generic": 1, "shared_accesses": 3, "local_accesses": 1, "shared_bytes": 8, "local_bytes": 12, "param_bytes": 16,
		"f64": 1, "atomics": 1, "calls": 1, "loops": 1,
	}
	r := measure(t, traffic)[1]
	if got := figures(r); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	alone, err := stats.Rows(t.Context(), analysis.New(r.Module), []*model.Function{r.Function})
	if err != nil || len(alone) != 1 || !maps.Equal(figures(alone[0]), want) {
		t.Errorf("without its callee selected, the kernel has %v, %v", alone, err)
	}
}

func TestSharedVariablesMayBeNamedLikeRegisters(t *testing.T) {
	for _, text := range []string{
		".shared .b32 %s; .entry k() { mov.u32 %r1, 0; mov.u32 %r1, %s; .shared .b8 %a; .shared .b8 b; }",
		".entry k() { .shared .b8 a; .shared .b32 %s; .shared .b8 b; mov.u32 %r1, 0; mov.u32 %r1, %s; }",
	} {
		// The used word comes first, and then the two unused bytes.
		if got := figures(measure(t, ".version 8.0 "+text)[0])["shared_bytes"]; got != 6 {
			t.Errorf("%s: %d bytes", text, got)
		}
	}
}

func TestEachCountLeadsToItsInstructions(t *testing.T) {
	over := func(t *testing.T, paths []string) {
		for _, path := range paths {
			for _, r := range measure(t, fixture.Read(t, path)) {
				f := analyse(t, r)
				outline := stats.Outline(r.Module, r.Function)
				for _, c := range stats.Columns {
					value, _ := c.Value(r)
					if early, known := c.Value(outline); known && early != value {
						t.Errorf("%s: %s changes from %d to %d", path, c.Key, early, value)
					}
					if c.Unit != figure.Instructions {
						continue
					}
					if found := len(c.Statements(r, f)); int(value) != found {
						t.Errorf("%s: %s is %d and leads to %d", path, c.Key, value, found)
					}
				}
			}
		}
	}
	samples, _ := filepath.Glob(fixture.Sample("*.ptx"))
	t.Run("samples", func(t *testing.T) { over(t, samples) })
	t.Run("corpus", func(t *testing.T) { over(t, fixture.Corpus(t)) })
}

func TestOpcodesEqualTheCorpusTruth(t *testing.T) {
	for _, path := range fixture.Corpus(t) {
		var truth struct {
			Functions []struct {
				Defined bool
				Opcodes map[string]int
			}
		}
		if err := json.Unmarshal([]byte(fixture.Read(t, strings.TrimSuffix(path, ".ptx")+".truth.json")), &truth); err != nil {
			t.Fatal(err)
		}
		rows := measure(t, fixture.Read(t, path))
		for _, want := range truth.Functions {
			if !want.Defined {
				continue
			}
			got := map[string]int{}
			for _, share := range stats.Mix(rows[0].Function) {
				got[share.Opcode] = share.Count
			}
			if rows = rows[1:]; !maps.Equal(got, want.Opcodes) {
				t.Errorf("%s: got %v, want %v", path, got, want.Opcodes)
			}
		}
	}
}

func TestSortPutsLargestFirstAndUnknownLast(t *testing.T) {
	rows := measure(t, ".version 8.0 .entry a() {} .entry b() {} .entry c() {} .entry d() {}")
	rows[1].Set(&ptxas.Figures{})
	rows[2].Set(&ptxas.Figures{Resources: ptxas.Resources{Registers: 9}})
	rows[3].Set(&ptxas.Figures{})
	column(t, "registers").Sort(rows)
	got := ""
	for _, r := range rows {
		got += r.Function.Name
	}
	if got != "cbda" {
		t.Errorf("the order is %s", got)
	}
}

func TestFindColumn(t *testing.T) {
	want := map[string]string{"instructions": "instruction_count", "instr": "instruction_count", "Local": "local_bytes", "atomic": "atomics", "regs": "registers", "loads-128": "loads_128"}
	for _, c := range stats.Columns {
		want[c.Key] = c.Key
	}
	for word, key := range want {
		if got := column(t, word).Key; got != key {
			t.Errorf("%s is %s, want %s", word, got, key)
		}
	}
	if _, err := stats.Columns.Find("tenser"); err == nil || !strings.Contains(err.Error(), `"tensor"`) {
		t.Errorf("a typo gave %v", err)
	}
}

func labels(findings []stats.Finding) (list []string) {
	for _, f := range findings {
		list = append(list, fmt.Sprint(f.Label, ": ", len(f.Statements)))
	}
	return list
}

func profile(t *testing.T, r *figure.Row) *stats.Profile {
	return stats.NewProfile(analyse(t, r))
}

func TestProfile(t *testing.T) {
	p := profile(t, measure(t, traffic)[1])
	got := labels(slices.Concat(p.Mix[:2], p.Accesses, p.Bounds, p.Notes))
	want := []string{
		"cp.async: 2", "cp.async.bulk: 1",
		"global loads <32: 1", "global loads 32: 2", "global loads 128: 1", "global stores 128: 1", "global stores bulk: 1", "generic loads 32: 1",
		"shared loads bulk: 1", "shared stores 32: 1", "shared stores 128: 1", "local stores 32: 1",
		".maxntid 128, 1, 1: 1",
		"f64 beside f32: 1", "local memory: 1", "narrow global accesses in a loop: 2", "integer division: 1", "calls that were not inlined: 1", "generic accesses: 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNotesDoNotBlameTheUserForSinf(t *testing.T) {
	notes := profile(t, measure(t, fixture.Read(t, fixture.Sample("wave.ptx")))[0]).Notes
	if len(notes) < 2 || labels(notes)[0] != "f64 from sinf, cosf or tanf: 3" || !strings.HasPrefix(notes[1].Detail, "sinf") {
		t.Errorf("the notes are %v", notes)
	}
}

func TestAnAssertionIsNotWorthALook(t *testing.T) {
	const text = `.extern .func __assertfail(); .func stop() .noreturn; .func work();
		.entry k() { @%p1 call __assertfail; @%p2 call stop; call work; }`
	got := labels(profile(t, measure(t, text)[0]).Notes)
	if !slices.Equal(got, []string{"calls that were not inlined: 1"}) {
		t.Errorf("the notes are %q", got)
	}
	inductor := fixture.Read(t, fixture.Shared(t, "corpus/jit/inductor-cross-entropy.ptx"))
	if got := labels(profile(t, measure(t, inductor)[0]).Notes); len(got) > 0 {
		t.Errorf("Inductor's notes are %q", got)
	}
}

func BenchmarkSort(b *testing.B) {
	var text strings.Builder
	for i := range 5206 {
		fmt.Fprintf(&text, ".entry k%d() { %s }\n", i, strings.Repeat("ret;", i*7919%97))
	}
	rows, c := measure(b, text.String()), column(b, "instructions")
	for b.Loop() {
		c.Sort(slices.Clone(rows))
	}
}

func Example() {
	modules, _ := parser.Parse("k.ptx", strings.NewReader(`.version 8.0
.entry copy() {
	ld.global.v4.f32 {%f1, %f2, %f3, %f4}, [%rd1];
	cp.async.cg.shared.global [%r1], [%rd1], 16;
}`))
	rows, _ := stats.Rows(context.Background(), analysis.New(modules[0]), modules[0].Functions)
	wide, _ := stats.Columns.Find("loads_128")
	count, _ := wide.Value(rows[0])
	fmt.Println(count, wide.Help)
	// Output: 2 global loads of 128 bits
}
