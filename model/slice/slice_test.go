package slice_test

import (
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/slice"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

func moduleOf(t *testing.T, text string) *analysis.Module {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil || len(modules[0].Diagnostics) > 0 {
		t.Fatalf("%v, %v in:\n%s", err, modules[0].Diagnostics, text)
	}
	return analysis.New(modules[0])
}

func cut(t *testing.T, m *analysis.Module, stripDebug bool, functions ...*model.Function) string {
	t.Helper()
	s, err := slice.Cut(t.Context(), m, functions)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := s.Write(t.Context(), &text, stripDebug); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// outline names the items of a module's text, without its header.
func outline(t *testing.T, text string) string {
	var names []string
	for _, item := range moduleOf(t, text).Items[4:] {
		switch {
		case item.Function != nil:
			names = append(names, item.Function.Name)
		case item.Kind == model.VariableItem:
			names = append(names, item.Variables[0].Name)
		case item.Kind == model.DirectiveItem:
			names = append(names, item.Name+"="+item.Args[0])
		case item.Kind == model.SectionItem:
			names = append(names, item.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestASliceHoldsWhatItNeedsAndNoMore(t *testing.T) {
	const pragma = `.pragma="nounroll" `
	for _, test := range []struct{ file, function, want string }{
		{"needs", "through_alias", pragma + "leaf other_name leaf .alias=other_name through_alias .file=1 .file=2"},
		{"needs", "through_initialisers", pragma + "deepest middle top through_initialisers .file=1 .file=3 .debug_str"},
		{"needs", "spare_name", pragma + "leaf spare_name leaf .alias=spare_name .file=2"},
		{"pointers", "plain", "light plain $address_taken"},
		{"pointers", "takes_one", "light heavy_of_another_shape takes_one $address_taken"},
		{"pointers", "never_taken", "never_taken"},
		{"pointers", "calls", "light heavy_of_another_shape calls $address_taken"},
	} {
		m := moduleOf(t, fixture.Read(t, "testdata/"+test.file+".ptx"))
		if got := outline(t, cut(t, m, false, m.Table().Lookup(test.function).Function())); got != test.want {
			t.Errorf("the slice of %s holds\n%s, want\n%s", test.function, got, test.want)
		}
	}
}

func TestDebugInformation(t *testing.T) {
	m := moduleOf(t, fixture.Read(t, "testdata/needs.ptx"))
	kernel := m.Table().Callee("through_initialisers")
	if text := cut(t, m, false, kernel); !strings.HasSuffix(text, ".debug_str\n{\n$L__info_string1:\n.b8 49,0\n}\n") {
		t.Errorf("the strings are not those of the slice:\n%s", text)
	}
	const want = `{
	.reg .b64 %rd<3>;
	ld.param.u64 %rd1, [out];
	ld.global.u64 %rd2, [top]; 
	st.global.u64 [%rd1], %rd2;
	ret;
}
`
	if text := cut(t, m, true, kernel); !strings.HasSuffix(text, want) {
		t.Errorf("stripped, it is:\n%s", text)
	}
}

func TestDWARFStaysWithoutTheAddressesThatAreLeftOut(t *testing.T) {
	m := moduleOf(t, `// banner
		.version 8.0
		.target sm_80, debug
		.address_size 64
		.global .u32 counter;
		.entry k() { begin: ret; }
		.entry other() { .local .u32 depot; start: ret; end: }
		.file 1 "k.cu"
		.section .debug_info { .b64 k, begin, other, counter+4, depot, end-start, .debug_loc+8 }`)
	text := cut(t, m, false, m.Functions[0])
	if outline(t, text) != "k .file=1 .debug_info" || !strings.Contains(text, "k, begin, 1, 1, 1, 1, .debug_loc+8") {
		t.Errorf("the slice is:\n%s", text)
	}
	text = cut(t, m, true, m.Functions[0])
	if outline(t, text) != "k" || !strings.Contains(text, ".target sm_80\n") {
		t.Errorf("stripped, it is:\n%s", text)
	}
}
