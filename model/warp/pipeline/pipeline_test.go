package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"ptxview/model/analysis"
	"ptxview/model/warp"
	"ptxview/model/warp/pipeline"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

// read returns the pipelines of a module's kernels, by name.
func read(t *testing.T, text, launchWords string) map[string]*pipeline.Pipeline {
	t.Helper()
	launch, err := warp.ParseLaunch(launchWords)
	if err != nil {
		t.Fatal(err)
	}
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]*pipeline.Pipeline{}
	for _, module := range modules {
		m := analysis.New(module)
		follower := warp.NewFollower(m, warp.Options{Launch: launch, Budget: 1 << 12})
		for _, f := range m.Functions {
			if !warp.IsKernel(f) {
				continue
			}
			kernel, err := m.Open(f)
			if err != nil {
				t.Fatal(err)
			}
			if p := follower.Kernel(t.Context(), kernel).Pipeline; p != nil {
				found[f.Name] = p
			}
		}
	}
	return found
}

// facts writes what a pipeline says, a line for each thing.
func facts(p *pipeline.Pipeline) []string {
	lines := []string{p.Headline()}
	for _, role := range p.Roles {
		lines = append(lines, role.Summary())
	}
	for _, ring := range p.Rings {
		lines = append(lines, ring.Name+": "+ring.Summary())
		for _, detail := range ring.Details() {
			lines = append(lines, fmt.Sprint(ring.Name, " ", detail.Label, ": ", detail.Text))
		}
	}
	for _, barrier := range p.NamedBarriers {
		lines = append(lines, barrier.Name()+": "+barrier.Summary())
	}
	for _, op := range p.Operations {
		for _, operand := range op.Operands {
			lines = append(lines, operand.Label()+": "+operand.String())
		}
		for _, partner := range op.Partners {
			lines = append(lines, op.Text()+" <> "+partner.Text())
		}
	}
	return lines
}

func says(t *testing.T, p *pipeline.Pipeline, want ...string) {
	t.Helper()
	got := facts(p)
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Fatalf("no %q in\n%s", line, strings.Join(got, "\n"))
		}
	}
}

func TestKernelsAreReadAsTheirSourceHasThem(t *testing.T) {
	text := fixture.Read(t, fixture.Sample("pipeline.ptx"))
	for _, launch := range []string{"", "3=9 2=5 grid=2"} {
		kernels := read(t, text, launch)
		says(t, kernels["gemm"], "2 roles, 4 stages, 8 mbarriers",
			"warps 0 to 3, 24 registers: copies; waits for empty", "warps 4 to 11, 240 registers: wgmma; waits for full",
			"full: full + 8·i, 4 stages, count 1, 18432 bytes", "full copies: 1 lane of warp 0",
			"empty arrives: 1 lane each of warps 4 and 8", "barrier 1: 256 threads",
			"A: tiles + 32 + 8192·g + 16384·i, 128-byte swizzle, leading 16, stride 1024",
			"wait full <> copy 2048 B → full", "arrive → empty <> wait empty", "wgmma m64n16k16 <> wait wgmma")
		says(t, kernels["ping_pong"], "warp 8: copies; waits for empty", "empty: raw + 12312 + 8·i, 3 stages, count 128",
			"A: raw + 4096·i, 32-byte swizzle, leading 16, stride 256", "wait barrier 1/2 <> arrive → barrier 1")
		for name, p := range kernels {
			if len(p.Faults) > 0 {
				t.Errorf("%s under %q: %v", name, launch, p.Faults)
			}
		}
	}
	says(t, read(t, text, "")["with_tokens"], "ready: count 128, 2048 bytes", "A: tile, no swizzle, leading 16, stride 128",
		"B: address unknown, 64-byte swizzle, leading 128, stride 512")
}

func TestStagesAndBytes(t *testing.T) {
	kernels := read(t, fixture.Read(t, "testdata/rings.ptx"), "")
	says(t, kernels["waits_through_a_register"], "ring: ring + 8·i, 5 stages, count 32")
	says(t, kernels["moves_on_at_each_tile"], "ring: ring + 8·i, 2 stages, count 32")
	says(t, kernels["two_arrivals_a_phase"], "both: count 2, 1536 bytes", "other: count 1, 512 bytes")
	says(t, kernels["across_a_cluster"], "each: count 1, 16 bytes", "pair: count 2, bytes unknown")
	if steps := kernels["two_arrivals_a_phase"].Roles[0].Steps; len(steps) != 3 {
		t.Errorf("got %d steps: those on different barriers must stay apart", len(steps))
	}
}

func TestAKernelWithoutOneIsNotReadAgain(t *testing.T) {
	if found := read(t, fixture.Read(t, fixture.Sample("matmul.ptx")), ""); len(found) > 0 {
		t.Errorf("got %v", found)
	}
}

func TestTritonsRolesComeFromSharedMemory(t *testing.T) {
	text := fixture.Read(t, fixture.Shared(t, "corpus/jit/triton-tma-matmul-warpspec-sm100.ptx"))
	says(t, read(t, text, "")["tma_matmul"], "3 roles and 1 idle, 3 stages, 8 mbarriers",
		"warps 4 and 5, 24 registers: copies; waits for empty", "warp 6, 24 registers: tcgen05.mma; waits for full",
		"full: global_smem + 98464 + 8·i, 3 stages, count 1, 32768 bytes",
		"A: global_smem + 49152 + 16384·i, 128-byte swizzle, leading 0, stride 1024",
		"shape: M = 128, N = 128, f16 × f16 → f32", "at: lane 32·w, column 0 of the allocation", "tcgen05.mma <> wait empty")
}

func TestFaultsAreThoseThatAreMarked(t *testing.T) {
	text := fixture.Read(t, "testdata/faults.ptx")
	got := map[int]string{}
	for _, p := range read(t, text, "") {
		for _, fault := range p.Faults {
			got[fault.Place.Line] = fault.Message
		}
	}
	for i, line := range strings.Split(text, "\n") {
		_, want, isMarked := strings.Cut(line, "// FAULT ")
		if message, isFound := got[i+1]; isFound != isMarked || !strings.Contains(message, strings.TrimSpace(want)) {
			t.Errorf("line %d: got %q, want %q", i+1, message, want)
		}
	}
}

func TestADebugBuildMayTouchItsAccumulators(t *testing.T) {
	text := strings.Replace(fixture.Read(t, "testdata/faults.ptx"), ".target sm_90a", ".target sm_90a, debug", 1)
	if faults := read(t, text, "")["read_too_early"].Faults; len(faults) > 0 {
		t.Error(faults)
	}
}

func TestFaultsThatArePlantedInCUDA(t *testing.T) {
	nvcc := fixture.Tool(t, "nvcc")
	for planted, want := range map[int]struct{ launch, message string }{
		1: {"3=8", "`empty` needs 3 arrivals and gets 2"},
		2: {"", "`full` expects 32768 bytes, and its copies bring 18432"},
		3: {"", "`empty`, which no mbarrier.init sets up"},
		4: {"", "`tiles + 8` is 8 past a multiple of 16"},
		5: {"", "`tiles + 256` is 256 past one"},
		6: {"", "no wgmma.wait_group has waited for it"},
		7: {"3=8", "`empty` needs 2 arrivals and gets 0"},
		8: {"", "barrier 1 needs 288 threads"},
		9: {"", "`ready` needs 160 arrivals, and gets 128"},
	} {
		t.Run(fmt.Sprint(planted), func(t *testing.T) {
			t.Parallel()
			flags := []string{"-ptx", "-arch=sm_90a", fmt.Sprint("-DFAULT=", planted), "-o", "-", fixture.Sample("src/pipeline.cu")}
			text, err := exec.Command(nvcc, flags...).Output()
			if err != nil {
				t.Fatal(err)
			}
			var messages []string
			for _, p := range read(t, string(text), want.launch) {
				for _, fault := range p.Faults {
					messages = append(messages, fault.Message)
				}
			}
			if len(messages) != 1 || !strings.Contains(messages[0], want.message) {
				t.Errorf("got %q, want %q", messages, want.message)
			}
		})
	}
}

func TestDamagedKernelsAreReadWithoutACrash(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 90))
	for _, path := range []string{fixture.Sample("pipeline.ptx"), "testdata/faults.ptx", "testdata/rings.ptx"} {
		sound := strings.Split(fixture.Read(t, path), "\n")
		for range 15 {
			lines := slices.Clone(sound)
			for range len(lines) / 20 {
				i, other := 4+random.IntN(len(lines)-4), sound[random.IntN(len(sound))]
				lines[i] = []string{"", other, strings.Replace(lines[i], ",", ";//", 1)}[random.IntN(3)]
			}
			for _, p := range read(t, strings.Join(lines, "\n"), "") {
				if len(facts(p)) < 2 || len(p.Bands(1)) != len(p.Working()) {
					t.Fatalf("no role, or not one band for each, in\n%s", strings.Join(lines, "\n"))
				}
			}
		}
	}
}

func TestTheCorpusHasNoFault(t *testing.T) {
	pipelines := 0
	for _, path := range fixture.Corpus(t) {
		for name, p := range read(t, fixture.Read(t, path), "") {
			pipelines++
			if len(p.Faults) > 0 {
				t.Errorf("%s: %s: %v", path, name, p.Faults)
			}
		}
	}
	if pipelines < 10 {
		t.Errorf("only %d pipelines", pipelines)
	}
}
