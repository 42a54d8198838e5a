package check_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/check"
	"ptxview/model/isa"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

func moduleFor(version, target string) string {
	return fmt.Sprintf(".version %s\n.target %s\n.address_size 64\n.visible .entry k() { ret; }\n", version, target)
}

func onPlatform(t *testing.T, text, gpu, cuda string) []model.Diagnostic {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	var platform check.Platform
	platform.GPU, _ = isa.ParseTarget(gpu)
	platform.Toolkit, _ = check.ParseToolkit(cuda)
	return platform.Check(modules[0])
}

func TestPlatforms(t *testing.T) {
	for _, c := range []struct{ version, target, gpu, cuda, want string }{
		{"8.8", "sm_80", "sm_120", "", ""},
		{"8.8", "sm_80", "sm_75", "", "2 error: `.target sm_80` will not load on sm_75"},
		{"8.8", "sm_90a", "sm_90", "12.9.1", ""},
		{"8.8", "sm_90a", "sm_100", "", "2 error: `.target sm_90a` will not load on sm_100: it runs only on sm_90"},
		{"8.8", "sm_100f", "sm_103", "", ""},
		{"8.8", "sm_100f", "sm_120", "", "2 error: `.target sm_100f` will not load"},
		{"8.8", "sm_70", "sm_70", "", ""},
		{"9.0", "sm_70", "sm_70", "", "1 error: `.version 9.0` needs CUDA 13.0 or later, and the last that makes code for sm_70 is 12.9"},
		{"8.8", "sm_70", "sm_70", "13.0", "2 error: CUDA 13.0 makes no code for sm_70, which needs CUDA 9.0 to 12.9"},
		{"8.8", "sm_70", "sm_80", "13.0", ""},
		{"8.8", "sm_70", "", "13.0", "2 warning: CUDA 13.0 makes no code for sm_70"},
		{"8.4", "sm_80", "sm_120", "12.4", "2 error: CUDA 12.4 makes no code for sm_120, which needs CUDA 12.8 or later"},
		{"9.4", "sm_80", "", "13.2", "1 error: CUDA 13.2 reads PTX up to 9.2, and `.version 9.4` needs CUDA 13.4 or later"},
		{"9.9", "sm_80", "sm_80", "", ""},
	} {
		var got []string
		for _, d := range onPlatform(t, moduleFor(c.version, c.target), c.gpu, c.cuda) {
			got = append(got, fmt.Sprintf("%d %s: %s", d.Line, d.Severity, d.Message))
		}
		if len(got) != min(len(c.want), 1) || len(got) > 0 && !strings.HasPrefix(got[0], c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestEveryGPUHasAToolkit(t *testing.T) {
	for _, gpu := range isa.AllTargets.List() {
		plain := isa.Target{Number: gpu.Number}.String()
		if found := onPlatform(t, moduleFor(gpu.LowestVersion().String(), gpu.String()), plain, ""); found != nil {
			t.Errorf("%s: %v", gpu, found)
		}
	}
}

func TestAssemblersAgreeOnPlatforms(t *testing.T) {
	targets := strings.Fields("sm_35 sm_70 sm_86 sm_90a sm_100 sm_100f sm_101a sm_103f sm_120f sm_121a")
	gpus := strings.Fields("sm_37 sm_50 sm_70 sm_75 sm_90 sm_100 sm_101 sm_103 sm_107 sm_110 sm_121")
	compare := func(t *testing.T, ptxas, cuda string) {
		path := filepath.Join(t.TempDir(), "k.ptx")
		for _, name := range targets {
			target, _ := isa.ParseTarget(name)
			text := moduleFor(target.LowestVersion().String(), name)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			for _, gpu := range gpus {
				takes := func(suffix string) bool {
					return exec.CommandContext(t.Context(), ptxas, "-arch", gpu+suffix, path, "-o", path+".cubin").Run() == nil
				}
				if found := onPlatform(t, text, gpu, cuda); (found == nil) != slices.ContainsFunc([]string{"", "a"}, takes) {
					t.Errorf("%s on %s: ptxas disagrees with %v", name, gpu, found)
				}
			}
		}
	}
	t.Run("13.2", func(t *testing.T) { compare(t, fixture.Tool(t, "ptxas"), "13.2") })
	t.Run("12.0", func(t *testing.T) { compare(t, fixture.Tool12(t, "ptxas"), "12.0") })
}
