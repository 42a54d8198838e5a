package model_test

import (
	"testing"

	"ptxview/model"
)

func TestReadableNames(t *testing.T) {
	for mangled, want := range map[string][2]string{
		"vector_add":                         {"vector_add", "vector_add"},
		"_ZN4demo4fillIfLi4EEEvPT_i":         {"fill<float, 4>(float*, int)", "demo::fill"},
		"_ZN3lib4fillINS_4halfEEEvNS_4SpanE": {"fill<half>(Span)", "lib::fill"},
		"_ZN12_GLOBAL__N_14stepEv":           {"step()", "(anonymous namespace)::step"},
		"_ZN3lib3VecIfEplERKS1_":             {"operator+(Vec<float> const&)", "lib::Vec::operator+"},
		"_ZN8__main__4histB2v1B4cw51Ef":      {"hist(float)", "__main__::hist"},
	} {
		if got := (&model.Function{Name: mangled}).Names(); got.Short != want[0] || got.Plain != want[1] {
			t.Errorf("%s is %q and %q, want %q", mangled, got.Short, got.Plain, want)
		}
	}
	if got := (&model.Function{Name: "_ZNK3geo6Circle4areaEv", Kind: model.Func}).Names().Short; got != "Circle::area() const" {
		t.Errorf("a method is %q", got)
	}
}
