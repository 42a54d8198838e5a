package flow_test

import (
	"fmt"
	"slices"
	"testing"

	"ptxview/model/analysis"
	"ptxview/model/flow"
)

const calls = `.version 8.0
.func (.param .b32 r) twice(.param .b32 x);
.func (.param .b32 r) twice(.param .b32 x) { ret; }
.func (.param .f32 r) thrice(.param .f32 x) { ret; }
.func (.param .b32 r) untaken(.param .b32 x) { ret; }
.func wide(.param .b64 x) { ret; }
.func other(.param .b64 x);
.alias other, wide;
.func (.param .b32 r) _ZN2ns3dotE6float2i(.param .b8 v[8], .param .b32 n) { ret; }
.global .u64 table[] = {twice, wide};
.entry k() {
	.reg .b32 %r<9>; .reg .b64 %rd<3>; .param .b8 v[8]; .param .b32 n; .param .b32 r;
	st.param.b32 [n], 7; st.param.b32 [v+4], %r2; st.param.b32 [v+0], %r1; st.global.b32 [%rd1], %r1;
	call.uni (r), _ZN2ns3dotE6float2i, (v, n);
	ld.param.b32 %r3, [r];
	mov.u64 %rd1, thrice;
	P: .callprototype (.param .b32 _) _ (.param .b32 _);
	st.param.b32 [n], %r3;
	call (r), %rd1, (n), P;
	ld.param.b32 %r4, [r];
	L: .calltargets untaken;
	call (%r5), %rd1, (%r4), L;
	call %rd1, table;
	call other, (%rd1);
	call missing;
}`

func TestCallsShowTheirArguments(t *testing.T) {
	table := parse(t, calls)
	names := resolve(t, table, table.Module.Functions[len(table.Module.Functions)-1])
	var got []string
	for i := range names.Body.Statements {
		if call := flow.CallAt(names, i); call.Name != "" {
			got = append(got, call.String())
		}
	}
	want := []string{"%r3 = ns::dot({%r1, %r2}, 7)", "%r4 = (*%rd1)(%r3)", "%r5 = (*%rd1)(%r4)", "(*%rd1)()", "wide(%rd1)", "missing()"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCallersAndCallees(t *testing.T) {
	table := parse(t, calls)
	g, err := analysis.New(table.Module).Calls(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, site := range g.From(table.Callee("k")) {
		text := fmt.Sprint(site.Line, " ", site.Indirect)
		for _, callee := range site.Callees {
			text += " " + callee.Name
		}
		got = append(got, text)
	}
	want := []string{"14 false _ZN2ns3dotE6float2i", "19 true twice thrice", "22 true untaken", "23 true twice wide", "24 false wide", "25 false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if sites := g.To(table.Module.Functions[0]); len(sites) != 2 || sites[0].Line != 19 || sites[1].Line != 23 {
		t.Errorf("the prototype of twice has the callers %+v", sites)
	}
}
