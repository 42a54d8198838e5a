package explain_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"ptxview/model/analysis"
	"ptxview/model/explain"
	"ptxview/model/isa"
	"ptxview/testdata/fixture"
)

func TestModule(t *testing.T) {
	for body, want := range map[string]string{
		"ret;":                           "1.0 sm_10 <nil> <nil>",
		"mov.u32 %r1, %cluster_ctarank;": "7.8 sm_90 &{3 mov.u32 %cluster_ctarank} &{3 mov.u32 %cluster_ctarank}",
		"ld.global.nc.u32 %r1, [%r1];":   "4.0 sm_32 &{3 ld.global.nc.u32 } &{3 ld.global.nc.u32 }",
		"redux.sync.add.u32 %r1, %r1, -1;\nld.global.L2::64B.u32 %r1, [%r1];": "7.4 sm_80 &{4 ld.global.L2::64B.u32 .L2::64B} &{3 redux.sync.add.u32 }",
		// It came to sm_90 in 7.8, and to sm_89 later.
		"cvt.rn.satfinite.e4m3x2.f32 %h, %r1, %r1;":                     "8.1 sm_89 &{3 cvt.rn.satfinite.e4m3x2.f32 } &{3 cvt.rn.satfinite.e4m3x2.f32 .e4m3x2}",
		"wgmma.fence.sync.aligned;\ntcgen05.fence::before_thread_sync;": "8.6 sm_0 &{4 tcgen05.fence::before_thread_sync } &{4 tcgen05.fence::before_thread_sync }",
	} {
		floor, err := explain.Module(t.Context(), analysis.New(parse(t, ".version 9.0\n.entry k { .reg .b32 %r1; .reg .b16 %h;\n"+body+"}").Module))
		if got := fmt.Sprint(floor.Version, floor.Target, floor.VersionCause, floor.TargetCause); err != nil || got != want {
			t.Errorf("%s: %s, %v; want %s", body, got, err, want)
		}
	}
}

func TestFloorStaysOnTheModulesGPU(t *testing.T) {
	const body = "\n.entry k { .reg .f32 f; .reg .b8 q; cvt.rn.satfinite.e2m1x2.f32 q, f, f; }"
	for declared, want := range map[string]string{"sm_120": "sm_120f", "sm_121a": "sm_120f", "sm_103": "sm_100f", "sm_90": "sm_100f"} {
		floor, err := explain.Module(t.Context(), analysis.New(parse(t, ".version 9.0\n.target "+declared+body).Module))
		if err != nil || floor.Target.String() != want {
			t.Errorf("%s: %s, %v; want %s", declared, floor.Target, err, want)
		}
	}
}

func TestAssemblerTakesTheFloorAndNoLess(t *testing.T) {
	ptxas := fixture.Tool(t, "ptxas")
	header := regexp.MustCompile(`\.version \S+\s+\.target \w+`)
	for _, name := range []string{"saxpy.ptx", "mma.ptx", "globals.ptx", "video.ptx"} {
		text := fixture.Read(t, fixture.Sample(name))
		floor, err := explain.Module(t.Context(), analysis.New(parse(t, text).Module))
		if err != nil {
			t.Fatal(err)
		}
		versions, path := isa.Versions(), filepath.Join(t.TempDir(), name)
		for _, version := range []isa.Version{floor.Version, versions[slices.Index(versions, floor.Version)-1]} {
			if err := os.WriteFile(path, []byte(header.ReplaceAllString(text, fmt.Sprintf(".version %s\n.target %s", version, floor.Target))), 0o600); err != nil {
				t.Fatal(err)
			}
			output, err := exec.Command(ptxas, "-arch=sm_90", path, "-o", path+".cubin").CombinedOutput()
			if (err == nil) != (version == floor.Version) {
				t.Errorf("%s needs %s and %s; at %s ptxas says %v: %s", name, floor.Version, floor.Target, version, err, output)
			}
		}
	}
}
