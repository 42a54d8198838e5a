package ptxas_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
	"ptxview/testdata/fixture"
)

// printed assembles a file apart from the package, and returns nvdisasm's text for each section.
func printed(t *testing.T, path string, assemblerFlags []string, flags ...string) map[string]string {
	cubin := filepath.Join(t.TempDir(), "plain.cubin")
	output(t, fixture.Tool(t, "ptxas"), append([]string{path, "-o", cubin}, assemblerFlags...)...)
	sections := map[string]string{}
	for _, section := range strings.Split(output(t, fixture.Tool(t, "nvdisasm"), append(flags, "-c", cubin)...), ".section\t.text.")[1:] {
		name, text, _ := strings.Cut(section, ",")
		sections[name] = text
	}
	return sections
}

var printedOpcode = regexp.MustCompile(`(?m)^\s+/\*[0-9a-f]{4,}\*/\s+(?:@\S+ )?([^ ;]+)`)

func TestTheMixEqualsTheDisassemblers(t *testing.T) {
	paths := []string{fixture.Sample("local.ptx"), fixture.Sample("calls.ptx")}
	if os.Getenv("PTXVIEW_SLOW") != "" {
		paths = slices.DeleteFunc(fixture.Corpus(t), func(path string) bool {
			return !strings.Contains(fixture.Read(t, strings.TrimSuffix(path, ".ptx")+".truth.json"), "ptxas_args")
		})
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			m := first(t, path)
			result := assemble(t, m, ptxas.WithTally)
			sections := printed(t, path, result.Flags)
			for _, f := range m.Functions {
				if f.Kind != model.Entry || !f.Defined {
					continue
				}
				want, stack := sass.Mix{}, 0
				for _, match := range printedOpcode.FindAllStringSubmatch(sections[f.Name], -1) {
					want[match[1]]++
					if sass.HasPrefix(match[1], "STL") || sass.HasPrefix(match[1], "LDL") {
						stack++
					}
				}
				delete(want, "NOP")
				k := named(t, result, f.Name)
				if got := k.SASS.Mix(); !maps.Equal(got, want) || k.SASS.Count() != want.Count() || len(want) == 0 {
					t.Errorf("%s: got %v, want %v", f.Name, got, want)
				}
				hasArray := strings.Contains(fixture.Read(t, path), ".local")
				if spills, own := countOf(k.Spills), countOf(k.Local); spills+own != stack || own > 0 && !hasArray {
					t.Errorf("%s: %d spills and %d others, of %d", f.Name, spills, own, stack)
				}
			}
		})
	}
}

func countOf(sites []ptxas.Site) (count int) {
	for _, site := range sites {
		count += site.Stores + site.Loads
	}
	return count
}

// The bytes that ptxas reports are the judge of which accesses are spills.
func TestSpillsAreToldFromAKernelsOwnArrays(t *testing.T) {
	t.Parallel()
	fixture.Tool(t, "nvdisasm")
	path, _ := compile(t, "spills-and-array.cu", "-ptx")
	m := parse(t, regexp.MustCompile(`\.version .*`).ReplaceAllString(fixture.Read(t, path), ".version 8.0"))
	// CUDA 12.0 does not mark its spills.
	for _, tool := range []string{fixture.Tool(t, "ptxas"), fixture.Tool12(t, "ptxas")} {
		assembler := find(t, ptxas.Options{Path: tool, Flags: []string{"-maxrregcount=32"}})
		result, err := assembler.Assemble(t.Context(), m, ptxas.Request{Detail: ptxas.WithCode})
		must(t, err)
		must(t, result.NoSASS)
		k, bytes := named(t, result, "k"), map[bool]int64{}
		for _, in := range result.TakeCode()["k"].Instructions {
			if access, _ := sass.AccessOf(in.Opcode); in.Spill {
				bytes[access.Store] += int64(access.Bits / 8)
			}
		}
		if bytes[true] != k.SpillStoreBytes || bytes[false] != k.SpillLoadBytes || len(k.Spills) == 0 || len(k.Local) == 0 {
			t.Errorf("%s: found %v, and it reports %+v", tool, bytes, k.Resources)
		}
	}
}

func TestSpillsHaveTheDepthOfTheMachineCodesLoop(t *testing.T) {
	t.Parallel()
	path, _ := compile(t, "many-registers.cu", "-ptx", "-lineinfo")
	k := named(t, assemble(t, first(t, path), ptxas.WithTally, "-maxrregcount=32"), "k")
	inLoop := slices.DeleteFunc(slices.Clone(k.Spills), func(s ptxas.Site) bool { return s.Depth == 0 })
	loop := k.SASS.Loops[0].Mix
	if len(k.SASS.Loops) != 1 || loop["FFMA"] != 48 || countOf(inLoop) != loop["STL"]+loop["LDL"]+loop["LDL.LU"] {
		t.Errorf("%d spills are in the loops %v", countOf(inLoop), k.SASS.Loops)
	}
}

func TestTheLiveRegistersEqualTheDisassemblersCount(t *testing.T) {
	t.Parallel()
	path := fixture.Sample("mma.ptx")
	result := assemble(t, first(t, path), ptxas.WithLives)
	sections, count := printed(t, path, result.Flags, "--life-range-mode", "count"), regexp.MustCompile(`(?m)^\s+/\*.*?// \|\s*(\d*)`)
	for name, code := range result.TakeCode() {
		want := count.FindAllStringSubmatch(sections[name], -1)
		if len(code.Lives) == 0 {
			t.Fatal(name, "has no live registers")
		}
		for i, life := range code.Lives {
			if n, _ := strconv.Atoi(want[i][1]); life.Live.Count() != n {
				t.Fatalf("%d are live at %s", life.Live.Count(), want[i][0])
			}
		}
	}
}

func TestSASSKnowsItsPTXLines(t *testing.T) {
	t.Parallel()
	text := "a warning above the header\n" + fixture.Read(t, fixture.Sample("saxpy.ptx"))
	m, lines := parse(t, text), strings.Split(text, "\n")
	code := assemble(t, m, ptxas.WithCode).TakeCode()[m.Functions[0].Name].Instructions
	for machine, ptx := range map[string]string{"FFMA": "fma.rn.f32", "STG": "st.global", "LDG": "ld.global"} {
		i := slices.IndexFunc(code, func(in sass.Instruction) bool { return sass.HasPrefix(in.Opcode, machine) })
		if i < 0 || code[i].Address != 16*i || !strings.Contains(lines[code[i].Line-1], ptx) {
			t.Errorf("no %s from %s in %+v", machine, ptx, code)
		}
	}
}

func TestADeviceFunctionHasSASSWhetherOrNotAKernelCallsIt(t *testing.T) {
	t.Parallel()
	const function = ".func (.reg .f32 y) f(.reg .f32 x) {\nex2.approx.ftz.f32 y, x;\nret;\n}\n"
	const kernel = ".entry k() {\n.reg .f32 a;\nld.global.f32 a, [g];\ncall (a), f, (a);\nst.global.f32 [g], a;\n}\n"
	for text, want := range map[string]ptxas.Form{
		".visible " + function:                  ptxas.Apart,
		function + ".global .f32 g;\n" + kernel: ptxas.Copied,
	} {
		f := named(t, assemble(t, parse(t, header+text), ptxas.WithTally), "f")
		if f.Form != want || !slices.Contains(f.SASS.On(5), sass.Item{Opcode: "MUFU.EX2", Line: 5}) {
			t.Errorf("got form %d with %v", f.Form, f.SASS.Mix())
		}
	}
}
