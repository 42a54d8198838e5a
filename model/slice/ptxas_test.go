package slice_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

var usedRegisters = regexp.MustCompile(`(?s)Compiling entry function '([^']+)'.*?Used (\d+) registers`)

// assemble returns the registers of each kernel.
func assemble(t *testing.T, text string, args []string) map[string]string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "k.ptx")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	args = append(slices.Clone(args), "-v", path, "-o", path+".cubin")
	log, err := exec.CommandContext(t.Context(), fixture.Tool(t, "ptxas"), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("ptxas: %v\n%.2000s", err, log)
	}
	registers := map[string]string{}
	for _, match := range usedRegisters.FindAllStringSubmatch(string(log), -1) {
		registers[match[1]] = match[2]
	}
	return registers
}

func kernelsOf(m *model.Module) []*model.Function {
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool {
		return f.Kind != model.Entry || !f.Defined
	})
}

// holdToPtxas assembles a kernel's slice, with its debug information and, if there is any, without.
func holdToPtxas(t *testing.T, m *analysis.Module, kernel *model.Function, want string, args []string) {
	t.Helper()
	kernelText, err := m.Loader.Text(kernel.Extent)
	if err != nil || want == "" {
		t.Fatalf("%s has %q registers in its module: %v", kernel.Name, want, err)
	}
	for _, strip := range slices.Compact([]bool{false, kernel.HasLineInfo}) {
		registers := assemble(t, cut(t, m, strip, kernel), args)
		// Without its debug information, a -G build is optimised.
		isOptimised := strip && m.IsDebug()
		if got := registers[kernel.Name]; got == "" || got != want && !isOptimised {
			t.Errorf("the slice of %s takes %q registers, and the module %s", kernel.Name, got, want)
		}
		for other := range registers {
			if !regexp.MustCompile(`\b` + regexp.QuoteMeta(other) + `\b`).MatchString(kernelText) {
				t.Errorf("the slice of %s holds %s, which it does not launch", kernel.Name, other)
			}
		}
	}
}

func holdAllToPtxas(t *testing.T, text string, args ...string) {
	t.Helper()
	m := moduleOf(t, text)
	whole := assemble(t, text, args)
	for _, kernel := range kernelsOf(m.Module) {
		holdToPtxas(t, m, kernel, whole[kernel.Name], args)
	}
}

func TestSlicesOfTheSamplesAssemble(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"testdata/needs.ptx", "testdata/pointers.ptx", fixture.Sample("calls.ptx")} {
		holdAllToPtxas(t, fixture.Read(t, path), "-arch=sm_80")
	}
}

func slow(t *testing.T) {
	if os.Getenv("PTXVIEW_SLOW") == "" {
		t.Skip("set PTXVIEW_SLOW to run ptxas on hundreds of slices")
	}
	t.Parallel()
}

func TestSlicesOfTheCorpusAssemble(t *testing.T) {
	slow(t)
	for _, path := range fixture.Corpus(t) {
		var truth struct {
			Args []string `json:"ptxas_args"` // absent if it refuses the file
		}
		if err := json.Unmarshal([]byte(fixture.Read(t, strings.TrimSuffix(path, "ptx")+"truth.json")), &truth); err != nil {
			t.Fatal(err)
		}
		if truth.Args == nil {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			holdAllToPtxas(t, fixture.Read(t, path), truth.Args...)
		})
	}
}

// By default a few kernels are drawn from the smaller modules. PTXVIEW_SLICES=200 draws that many from all.
func TestSlicesOfLibrariesAssemble(t *testing.T) {
	slow(t)
	count, largest := 12, 200<<10
	if _, err := fmt.Sscan(os.Getenv("PTXVIEW_SLICES"), &count); err == nil {
		largest = 1 << 30
	}
	moduleOf := map[*model.Function]*analysis.Module{}
	var kernels []*model.Function
	for _, name := range []string{"nvjpeg.ptx", "curand.ptx", "cusparse.ptx"} {
		modules, err := parser.Parse(name, strings.NewReader(fixture.Read(t, fixture.Large(t, name))))
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range slices.DeleteFunc(modules, func(m *model.Module) bool { return m.Extent().Size > largest }) {
			analysed := analysis.New(m)
			for _, kernel := range kernelsOf(m) {
				kernels, moduleOf[kernel] = append(kernels, kernel), analysed
			}
		}
	}
	drawn := map[*analysis.Module][]*model.Function{}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(kernels))[:count] {
		drawn[moduleOf[kernels[i]]] = append(drawn[moduleOf[kernels[i]]], kernels[i])
	}
	for m, kernels := range drawn {
		args := []string{"-arch=" + m.Target()}
		whole := registersInModule(t, m, kernels, args)
		for _, kernel := range kernels {
			holdToPtxas(t, m, kernel, whole[kernel.Name], args)
		}
	}
}

// registersInModule gives ptxas all of a module's text. Of a large one it asks only for some kernels, which saves minutes.
func registersInModule(t *testing.T, m *analysis.Module, kernels []*model.Function, args []string) map[string]string {
	const large = 1 << 20
	text, err := m.Loader.Text(m.Extent())
	if err != nil {
		t.Fatal(err)
	}
	if len(text) > large {
		args = slices.Clone(args)
		for _, kernel := range kernels {
			args = append(args, "--entry", kernel.Name)
		}
	}
	return assemble(t, text, args)
}
