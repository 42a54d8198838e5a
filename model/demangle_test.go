package model_test

import (
	"testing"

	"ptxview/model"
)

func TestReadableNames(t *testing.T) {
	for mangled, want := range map[string][2]string{
		"vector_add": {"vector_add", "vector_add"},
		"__nv_static_25__fc3d37c3_4_s_cu__Z3runPf__Z1kPf": {"k(float*)", "k"},
		"__nv_static_25__fc3d37c3_4_s_cu__Z3runPf_plain":  {"plain", "plain"},
		"__nv_static_99__short":                           {"__nv_static_99__short", "__nv_static_99__short"},
		"_ZN4demo4fillIfLi4EEEvPT_i":                      {"fill<float, 4>(float*, int)", "demo::fill"},
		"_ZN3lib4fillINS_4halfEEEvNS_4SpanE":              {"fill<half>(Span)", "lib::fill"},
		"_ZN12_GLOBAL__N_14stepEv":                        {"step()", "(anonymous namespace)::step"},
		"_ZN3lib3VecIfEplERKS1_":                          {"operator+(Vec<float> const&)", "lib::Vec::operator+"},
		"_ZN8__main__4histB2v1B4cw51Ef":                   {"hist(float)", "__main__::hist"},
	} {
		if got := (&model.Function{Name: mangled}).Names(); got.Short != want[0] || got.Plain != want[1] {
			t.Errorf("%s is %q and %q, want %q", mangled, got.Short, got.Plain, want)
		}
	}
	if got := (&model.Function{Name: "_ZNK3geo6Circle4areaEv", Kind: model.Func}).Names().Short; got != "Circle::area() const" {
		t.Errorf("a method is %q", got)
	}
}

func TestWhatCompilersMakeKeepsAWholeAndShortName(t *testing.T) {
	const numba = "_ZN8__main__4histB2v1B12cw51cXTLSUwvE5ArrayIfLi1E1C7mutable7alignedE"
	for symbol, want := range map[string]string{
		"_ZTV5Shape":             "vtable for Shape",
		"_ZTIN3geo6CircleE":      "typeinfo for geo::Circle",
		"_ZTT6Circle":            "VTT for Circle",
		"_ZThn8_N6Circle4areaEv": "non-virtual thunk to Circle::area",
		numba + "__errcode__":    "__errcode__",
		numba + "__exc_helper__": "__exc_helper__",
		"_ZN3lib11__counter__E":  "lib::__counter__",
		"_Z4takeP11__counter__":  "take",
		"_ZN3lib__unfinished__":  "_ZN3lib__unfinished__",
	} {
		if got := model.SourceName(symbol); got != want {
			t.Errorf("%s is %q, want %q", symbol, got, want)
		}
	}
	if got := model.Demangle(numba + "__errcode__"); got != "__main__::hist::__errcode__" {
		t.Errorf("Numba's variable is %q", got)
	}
}
