package style_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ptxview/views/style"
)

func TestShortenKeepsWhatTellsNamesApart(t *testing.T) {
	names := []string{
		"triton_red_fused__log_softmax__to_copy_nll_loss_forward_0",
		"triton_red_fused__log_softmax__to_copy_nll_loss_forward_1",
		"triton_red_fused_index_native_layer_norm_0",
		"triton_poi_fused_add_gelu_native_dropout_0",
		"gemm<float, 128, 64, true>(float const*)",
		"gemm<float, 128, 32, true>(float const*)",
		"_Z17a_very_long_kernelIfLi128ELi64ELb1EEvPKf",
		"_Z17a_very_long_kernelIfLi128ELi64ELb0EEvPKf",
		"short",
	}
	want := []string{
		"triton_red_fused__log_…0", "triton_red_fused__log_…1", "triton_red_fused_index_…", "triton_poi_fused_add_…",
		"gemm<float, 128, 64, …", "gemm<float, 128, 32, …", "_Z17a_…8ELi64ELb1EE…", "_Z17a_…8ELi64ELb0EE…", "short",
	}
	var got []string
	for _, name := range names {
		got = append(got, style.Shorten(name, slices.Sorted(slices.Values(names)), 24))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAShortenedNameFits(t *testing.T) {
	name := rapid.StringMatching(`[ab界_<, ]{0,30}`)
	rapid.Check(t, func(t *rapid.T) {
		names, width := rapid.SliceOfN(name, 1, 5).Draw(t, "names"), rapid.IntRange(0, 20).Draw(t, "width")
		if got := style.Shorten(names[0], slices.Sorted(slices.Values(names)), width); style.Width(got) > width {
			t.Fatalf("%q is too wide", got)
		}
	})
}
