package ptxas_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/parser/load"
	"ptxview/testdata/fixture"
)

func output(t *testing.T, tool string, args ...string) string {
	t.Helper()
	said, err := exec.CommandContext(t.Context(), tool, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", tool, err, said)
	}
	return string(said)
}

func first(t *testing.T, path string) *model.Module {
	t.Helper()
	for m, err := range (load.Request{Paths: []string{path}}).Modules(t.Context()) {
		must(t, err)
		return m
	}
	t.Fatal("no module in", path)
	return nil
}

// compile returns the file that nvcc makes of one of the project's sources, and what it said.
func compile(t *testing.T, source string, flags ...string) (path, said string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "built")
	return path, output(t, fixture.Tool(t, "nvcc"), append(flags, fixture.Sample("src/"+source), "-o", path)...)
}

func assemble(t *testing.T, m *model.Module, detail ptxas.Detail, flags ...string) *ptxas.Result {
	t.Helper()
	if detail > ptxas.ResourcesOnly {
		fixture.Tool(t, "nvdisasm")
	}
	result, err := find(t, ptxas.Options{Flags: flags}).Assemble(t.Context(), m, ptxas.Request{Detail: detail})
	must(t, err)
	must(t, result.NoSASS)
	return result
}

var reported = regexp.MustCompile(`properties for (\S+)\s+(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads(?:\s.*Used (\d+))?`)

func TestFiguresEqualTheBuildsOwnReport(t *testing.T) {
	for _, build := range []string{
		"many-registers.cu -maxrregcount=32", "many-registers.cu -Xptxas=-O1,-maxrregcount,40 -fmad=false",
		"separate-call.cu -rdc=true", "extern-variable.cu -rdc=true",
		"callee-spills.cu -arch=sm_80", "callee-spills.cu -G", "callee-spills.cu -rdc=true -maxrregcount=32",
	} {
		t.Run(build, func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(build)
			path, report := compile(t, words[0], append(words[1:], "-fatbin", "-Xptxas=-v")...)
			dump := path + ".dump"
			must(t, os.WriteFile(dump, []byte(output(t, fixture.Tool(t, "cuobjdump"), "-ptx", path)), 0o600))
			functions := reported.FindAllStringSubmatch(report, -1)
			if len(functions) == 0 {
				t.Fatal("nvcc reported no function:", report)
			}
			for _, input := range []string{path, dump} {
				result := assemble(t, first(t, input), ptxas.ResourcesOnly)
				for _, want := range functions {
					f := named(t, result, want[1])
					got := fmt.Sprint(f.StackBytes, f.SpillStoreBytes, f.SpillLoadBytes)
					if f.Form == ptxas.Kernel {
						got += fmt.Sprint(" ", f.Registers)
					}
					if got != strings.TrimSpace(strings.Join(want[2:], " ")) || len(result.Caveats()) > 0 {
						t.Errorf("got %s with %q for %q", got, result.Caveats(), want[0])
					}
				}
			}
		})
	}
}

func TestACubinIsAssembledForItsOwnGPU(t *testing.T) {
	path := filepath.Join(t.TempDir(), "k.cubin")
	output(t, fixture.Tool(t, "ptxas"), "-lineinfo", "-arch=sm_90", "-O1", fixture.Sample("saxpy.ptx"), "-o", path)
	if got := assemble(t, first(t, path), ptxas.ResourcesOnly).Flags; len(got) != 2 || got[0] != "-arch=sm_90" {
		t.Errorf("got %q", got)
	}
}

func TestAKernelsTotalTakesInItsCallees(t *testing.T) {
	t.Parallel()
	path, _ := compile(t, "callee-spills.cu", "-ptx", "-arch=sm_80")
	for _, flags := range [][]string{nil, {"-c"}} {
		result := assemble(t, first(t, path), ptxas.WithTally, flags...)
		for kernel, callee := range map[string]string{"tight": "_Z5heavyPfi", "deep": "_Z3recPfi"} {
			k, f := named(t, result, kernel), named(t, result, callee)
			sameTotals := k.TotalSpillStoreBytes == f.SpillStoreBytes && k.TotalSpillLoadBytes == f.SpillLoadBytes
			if k.SpillStoreBytes != 0 || f.SpillStoreBytes == 0 || !sameTotals || len(k.AllSpills()) != len(f.Spills) || len(f.Spills) == 0 {
				t.Errorf("%v: got %+v and %+v", flags, k, f)
			}
		}
		if got := named(t, result, "tight").CalleeRegisters; (got > 24) != (flags != nil) {
			t.Errorf("%v: the callee takes %d registers", flags, got)
		}
	}
}

func TestWhatIsDefinedElsewhereIsLeftForLinking(t *testing.T) {
	m := parse(t, header+".extern .global .b32 table[];\n.entry k() { st.global.b32 [table], 1; ret; }")
	result := assemble(t, m, ptxas.ResourcesOnly)
	if !slices.Contains(result.Flags, "-c") || !strings.Contains(result.Notes[0], "table is defined elsewhere") {
		t.Errorf("got %+v", result)
	}
}

func TestALinkWithAnotherNameGivesTheFigures(t *testing.T) {
	link := filepath.Join(t.TempDir(), "ptxas-blackwell")
	if err := os.Symlink(fixture.Tool(t, "ptxas"), link); err != nil {
		t.Skip(err)
	}
	result, err := find(t, ptxas.Options{Path: link}).Assemble(t.Context(), first(t, fixture.Sample("saxpy.ptx")), everything)
	must(t, err)
	if got := named(t, result, "vector_add").Registers; got != 12 {
		t.Errorf("got %d registers", got)
	}
}

func TestTritonsSettingsAreItsOptions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "copy")
	must(t, os.WriteFile(path+".ptx", []byte(fixture.Read(t, fixture.Sample("triton-copy-aligned.ptx"))), 0o600))
	must(t, os.WriteFile(path+".json", []byte(`{"num_warps": 4, "enable_fp_fusion": false, "ptx_options": "-O 1"}`), 0o600))
	result := assemble(t, first(t, path+".ptx"), ptxas.ResourcesOnly)
	if !slices.Equal(result.Flags[1:], []string{"--fmad=false", "-O=1"}) {
		t.Errorf("got %q", result.Flags)
	}
}

func TestARecordedOptionThatThisAssemblerLacksIsLeftOut(t *testing.T) {
	m := parse(t, header+".entry k() { ret; }")
	m.Build = &model.Build{Options: []string{"--override-directive-values", "-O1", "-arch", "sm_86"}}
	result, err := find(t, ptxas.Options{Path: fixture.Tool12(t, "ptxas")}).Assemble(t.Context(), m, everything)
	must(t, err)
	if !slices.Equal(result.Flags, []string{"-arch=sm_86", "-O1"}) || !strings.Contains(result.LeftOut, "--override-directive-values") {
		t.Errorf("got %+v", result)
	}
}

func TestEveryMessageIsOnItsLine(t *testing.T) {
	t.Parallel()
	path, _ := compile(t, "serialised-wgmma.cu", "-ptx", "-arch=sm_90a")
	lines := strings.Split(fixture.Read(t, path), "\n")
	var got []string
	for _, m := range named(t, assemble(t, first(t, path), ptxas.ResourcesOnly), "_Z1kPfmmi").Messages {
		opcode, _, _ := strings.Cut(strings.TrimSpace(lines[m.Line-1]), ".")
		got = append(got, m.Code+" "+opcode)
	}
	if want := []string{"C7508 setmaxnreg", "C7517 add", "C7511 wgmma"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMessageThatNamesNoKernelFindsItsOwn(t *testing.T) {
	const body = "{\nsetmaxnreg.dec.sync.aligned.u32 40;\n}\n"
	m := parse(t, ".version 8.0\n.target sm_90a\n.address_size 64\n.entry a()"+body+".entry b() .maxnreg 64"+body+".entry c()"+body)
	result := assemble(t, m, ptxas.ResourcesOnly)
	for name, want := range map[string]string{"a": "[5]", "b": "[]", "c": "[11]"} {
		var lines []int
		for _, message := range named(t, result, name).Messages {
			lines = append(lines, message.Line)
		}
		if fmt.Sprint(lines) != want {
			t.Errorf("%s has messages on %v", name, lines)
		}
	}
}
