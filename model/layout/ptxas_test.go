package layout_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ptxview/model/layout"
	"ptxview/testdata/fixture"
)

var (
	truthFolder = flag.String("truth", "", "a folder of NAME.ptx and NAME.truth.json to compare with, in place of the corpus")
	modules     = flag.Int("modules", 20, "generated modules to compare with ptxas")
)

type recordedKernel struct {
	Name        string
	Params      []struct{ Offset, Size int64 }
	ParamBytes  *int64 `json:"param_bytes"`
	SharedBytes int64  `json:"shared_bytes"`
}

func TestRecordedLayouts(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(*truthFolder, "*.truth.json"))
	if *truthFolder == "" {
		paths, _ = filepath.Glob(filepath.Join(fixture.Shared(t, "corpus"), "*", "*.truth.json"))
	}
	kernels, withShared := 0, 0
	for _, path := range paths {
		var truth struct {
			Args      []string `json:"ptxas_args"`
			Functions []recordedKernel
		}
		if err := json.Unmarshal([]byte(fixture.Read(t, path)), &truth); err != nil {
			t.Fatal(err)
		}
		table, memory := load(t, fixture.Read(t, strings.TrimSuffix(path, "truth.json")+"ptx"))
		for _, want := range truth.Functions {
			if want.ParamBytes == nil {
				continue
			}
			if kernels++; want.SharedBytes > 0 {
				withShared++
			}
			f := table.Callee(want.Name)
			params, shared := layout.Params(table.Module, f), memory.Shared(f)
			same := params.Bytes == *want.ParamBytes && len(params.Slots) == len(want.Params)
			for i := 0; same && i < len(want.Params); i++ {
				same = params.Slots[i].Offset == want.Params[i].Offset && params.Slots[i].Size == want.Params[i].Size
			}
			if !same {
				t.Errorf("%s, %s: parameters %s, want %v", filepath.Base(path), f.Name, draw(params), want.Params)
			}
			// Before linking, ptxas leaves out the variables of other modules.
			if shared.Bytes != want.SharedBytes && !slices.Contains(truth.Args, "-c") {
				t.Errorf("%s, %s: shared %s, want %d", filepath.Base(path), f.Name, draw(shared.Map()), want.SharedBytes)
			}
		}
	}
	if t.Logf("%d kernels, %d with shared memory", kernels, withShared); withShared == 0 {
		t.Error("nothing was compared")
	}
}

// generateModule writes variables of odd sizes and mixed alignments, so that the
// total depends on their order.
func generateModule(r *rand.Rand) string {
	var text strings.Builder
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	declare := func(linkage, name string) string {
		fmt.Fprintf(&text, "%s .shared .align %d .b8 %s[%d];\n", linkage, 1<<r.IntN(7), name, 1+r.IntN(99))
		return name
	}
	text.WriteString(".version 8.0\n.target sm_80\n.address_size 64\n")
	var shared, callees []string
	if r.IntN(4) == 0 {
		fmt.Fprintf(&text, ".extern .shared .align %d .b8 dynamic[];\n", 1<<r.IntN(7))
		shared = append(shared, "dynamic")
	}
	for i := range 8 {
		shared = append(shared, declare(pick("", "", ".visible", ".weak"), fmt.Sprint("m", i)))
		kind := pick(".entry", ".func")
		fmt.Fprintf(&text, "%s %s f%d()\n{\n.reg .b64 p;\n", pick("", ".visible", ".weak"), kind, i)
		for _, name := range append([]string{declare("", "a"), declare("", "b")}, shared...) {
			if r.IntN(3) == 0 {
				fmt.Fprintf(&text, "st.volatile.shared.u8 [%s], 1;\n", name)
			}
		}
		for _, name := range callees {
			text.WriteString(strings.ReplaceAll(pick("", "", "", "", "call #;\n", "call #;\n", "mov.u64 p, #; st.u64 [p], p;\n"), "#", name))
		}
		if text.WriteString("}\n"); kind == ".func" {
			callees = append(callees, fmt.Sprint("f", i))
		}
	}
	return text.String()
}

var (
	compiledKernel = regexp.MustCompile(`(?s)entry function '(\w+)'.*?Used ([^\n]*)`)
	sharedBytes    = regexp.MustCompile(`(\d+) bytes smem`)
)

func TestSharedAgreesWithPtxas(t *testing.T) {
	ptxas, path := fixture.Tool(t, "ptxas"), filepath.Join(t.TempDir(), "k.ptx")
	kernels := 0
	for seed := range uint64(*modules) {
		text := generateModule(rand.New(rand.NewPCG(seed, 0)))
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		output, err := exec.CommandContext(t.Context(), ptxas, "-v", "-arch=sm_80", "-o", path+".cubin", path).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		table, memory := load(t, text)
		for _, kernel := range compiledKernel.FindAllStringSubmatch(string(output), -1) {
			var want int64
			if match := sharedBytes.FindStringSubmatch(kernel[2]); match != nil {
				want, _ = strconv.ParseInt(match[1], 10, 64)
			}
			kernels++
			if got := memory.Shared(table.Callee(kernel[1])); got.Bytes != want {
				t.Errorf("seed %d, %s: %s, want %d in\n%s", seed, kernel[1], draw(got.Map()), want, text)
			}
		}
	}
	if t.Logf("%d kernels", kernels); kernels == 0 {
		t.Error("nothing was compared")
	}
}
