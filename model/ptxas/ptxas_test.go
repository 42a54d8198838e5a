package ptxas_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

const header = ".version 8.0\n.target sm_80\n.address_size 64\n"

var everything = ptxas.Request{}

// named returns the figures of a function, which must have some.
func named(t *testing.T, result *ptxas.Result, name string) *ptxas.Figures {
	t.Helper()
	figures := result.Figures(&model.Function{Name: name})
	if figures == nil {
		t.Fatalf("%s has no figures", name)
	}
	return figures
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// parse returns the last module in text.
func parse(t *testing.T, text string) *model.Module {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	must(t, err)
	return modules[len(modules)-1]
}

func find(t *testing.T, options ptxas.Options) *ptxas.Assembler {
	t.Helper()
	if options.Path == "" {
		options.Path = fixture.Tool(t, "ptxas")
	}
	assembler, err := ptxas.Find(t.Context(), options)
	must(t, err)
	return assembler
}

func TestFiguresEqualTheCorpus(t *testing.T) {
	assembler := find(t, ptxas.Options{})
	for _, path := range fixture.Corpus(t) {
		var truth struct {
			Args      []string `json:"ptxas_args"`
			Functions []struct {
				Name                string
				Registers, Barriers int
				Stack               int64 `json:"stack_bytes"`
				Stores              int64 `json:"spill_store_bytes"`
				Loads               int64 `json:"spill_load_bytes"`
				Shared              int64 `json:"shared_bytes"`
			}
		}
		must(t, json.Unmarshal([]byte(fixture.Read(t, strings.TrimSuffix(path, ".ptx")+".truth.json")), &truth))
		if truth.Args == nil {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			result, err := assembler.Assemble(t.Context(), parse(t, fixture.Read(t, path)), everything)
			must(t, err)
			if !slices.Equal(result.Flags, truth.Args) {
				t.Errorf("flags are %v, want %v", result.Flags, truth.Args)
			}
			for _, f := range truth.Functions {
				want := ptxas.Resources{Registers: f.Registers, StackBytes: f.Stack, SpillStoreBytes: f.Stores, SpillLoadBytes: f.Loads, SharedBytes: f.Shared, Barriers: f.Barriers, HasBarriers: true}
				if f.Registers > 0 && named(t, result, f.Name).Resources != want {
					t.Errorf("%s: got %+v, want %+v", f.Name, named(t, result, f.Name), want)
				}
			}
		})
	}
}

func TestOneKernelHasTheWholeModulesFigures(t *testing.T) {
	assembler := find(t, ptxas.Options{})
	for _, name := range []string{"calls.ptx", "shared.ptx"} {
		m := parse(t, fixture.Read(t, fixture.Sample(name)))
		whole, err := assembler.Assemble(t.Context(), m, everything)
		must(t, err)
		for _, f := range m.Functions {
			if f.Kind != model.Entry {
				continue
			}
			one, err := assembler.Assemble(t.Context(), m, ptxas.Request{Functions: []*model.Function{f}})
			must(t, err)
			got, want := named(t, one, f.Name), named(t, whole, f.Name)
			if got.Resources != want.Resources || got.TotalSpillStoreBytes != want.TotalSpillStoreBytes {
				t.Errorf("%s: got %+v, want %+v", f.Name, got, want)
			}
		}
	}
}

func TestCUDA12(t *testing.T) {
	assembler := find(t, ptxas.Options{Path: fixture.Tool12(t, "ptxas")})
	result, err := assembler.Assemble(t.Context(), parse(t, header+`.entry none() { ret; }
.entry six() { .shared .b32 s[5]; st.volatile.shared.b32 [s], 1; bar.sync 5; ret; }`), everything)
	must(t, err)
	none, six := named(t, result, "none"), named(t, result, "six")
	if !none.HasBarriers || none.Barriers != 0 || six.Barriers != 6 || six.SharedBytes != 20 || six.Registers == 0 {
		t.Errorf("got %+v and %+v", none, six)
	}
	for text, want := range map[string]string{
		".version 9.2\n.target sm_80\n":  "is too old: it reads PTX up to 8.",
		".version 9.2\n.target sm_110\n": "does not know sm_110: install a newer CUDA toolkit",
	} {
		if _, err := assembler.Assemble(t.Context(), parse(t, text), everything); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestErrorsLandOnTheInputsLines(t *testing.T) {
	const dump = "\nFatbin ptx code:\n================\narch = sm_80\n\n"
	assembler := find(t, ptxas.Options{})
	for body, want := range map[string]string{
		".entry k() {\n  ret.xx;\n}\n":                                                "18:3 error Unknown modifier '.xx'",
		"#line 500 \"k.cu\"\n.entry k() {\n\tret.xx;\n}\n":                            "19:2 error Unknown modifier '.xx'",
		".entry k() {\nret;\n":                                                        "18:1 error Parsing error",
		"\n.extern .global .b32 v;\n.entry k() { ret; }\n":                            "18:1 warning Unresolved extern variable 'v'",
		"\n\n.entry k() {\n.shared .b8 s[99999];\nst.volatile.shared.b8 [s], 1;\n}\n": "19:1 error Entry function 'k' uses too much shared data",
	} {
		result, err := assembler.Assemble(t.Context(), parse(t, dump+header+dump+header+body), everything)
		if result == nil || len(result.Messages) != 1 || errors.Is(err, ptxas.ErrRejected) != strings.Contains(want, " error ") {
			t.Errorf("%q: got %+v and %v", body, result, err)
			continue
		}
		d := result.Messages[0]
		if got := fmt.Sprintf("%d:%d %s %s", d.Line, d.Column, d.Severity, d.Text); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOptionsShapeTheRun(t *testing.T) {
	m := parse(t, fixture.Read(t, fixture.Sample("matmul.ptx")))
	result, err := find(t, ptxas.Options{Arch: "sm_90", Flags: []string{"-O1"}}).Assemble(t.Context(), m, everything)
	must(t, err)
	if result.Arch != "sm_90" || !slices.Equal(result.Flags, []string{"-arch=sm_90", "-O1"}) {
		t.Errorf("got %+v", result)
	}
	for want, options := range map[string]ptxas.Options{
		"a module for sm_80 cannot be assembled for sm_75":  {Arch: "sm_75"},
		"does not know sm_999: choose another --ptxas-arch": {Arch: "sm_999"},
		"refuses --ptxas-flag `--nonsense`: Unknown option": {Flags: []string{"--nonsense"}},
		"refuses --ptxas-flag `-maxrregcount`":              {Flags: []string{"-maxrregcount"}},
		"refuses --ptxas-flag `-O1 -g`":                     {Flags: []string{"-O1 -g"}},
		"refuses --ptxas-flag `-dlcm=zz`:":                  {Flags: []string{"-O1", "-dlcm=zz", "-w"}},
		"refuses --ptxas-flag `stray`:":                     {Flags: []string{"stray"}},
		"gave no figures for":                               {Flags: []string{"--version"}},
	} {
		if _, err := find(t, options).Assemble(t.Context(), m, everything); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDroppedTargetsGetASuccessor(t *testing.T) {
	assembler := find(t, ptxas.Options{})
	for target, want := range map[string]string{"sm_52": "sm_75", "compute_80": "sm_80", "sm_82": "sm_90", "sm_101a": "sm_110a"} {
		result, err := assembler.Assemble(t.Context(), parse(t, ".version 9.0\n.target "+target+"\n.address_size 64\n.entry k() { ret; }"), everything)
		if err != nil || result.Arch != want || (len(result.Notes) == 0) != (target == "compute_80") {
			t.Errorf("%s: got %+v and %v", target, result, err)
		}
	}
}

func Example() {
	ctx := context.Background()
	assembler, err := ptxas.Find(ctx, ptxas.Options{Flags: []string{"-maxrregcount=32"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	file, _ := os.Open("../../testdata/saxpy.ptx")
	modules, _ := parser.Parse(file.Name(), file)
	result, err := assembler.Assemble(ctx, modules[0], everything)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Figures(modules[0].Functions[1]).Registers, "registers with", result.Flags)
}
