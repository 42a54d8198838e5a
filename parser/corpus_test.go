package parser

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/testdata/fixture"
)

func mustParse(t testing.TB, text string) []*model.Module {
	t.Helper()
	modules, err := Parse("test.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return modules
}

func TestCorpusMatchesItsTruth(t *testing.T) {
	for _, path := range fixture.Corpus(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var truth struct {
				Version   string
				Target    []string
				Functions []struct {
					Name, Kind         string
					Defined            bool
					Line, Instructions int
					Opcodes            map[string]int
				}
			}
			if err := json.Unmarshal([]byte(fixture.Read(t, strings.TrimSuffix(path, "ptx")+"truth.json")), &truth); err != nil {
				t.Fatal(err)
			}
			text := fixture.Read(t, path)
			modules := mustParse(t, text)
			m := modules[0]
			if len(modules) != 1 || m.Version != truth.Version || fmt.Sprint(m.Targets) != fmt.Sprint(truth.Target) || len(m.Diagnostics) > 0 {
				t.Fatalf("%d modules, version %s, target %v, diagnostics %v", len(modules), m.Version, m.Targets, m.Diagnostics)
			}
			if len(m.Functions) != len(truth.Functions) {
				t.Fatalf("%d functions, want %d", len(m.Functions), len(truth.Functions))
			}
			for i, want := range truth.Functions {
				f := m.Functions[i]
				opcodes := map[string]int{}
				for _, use := range f.Mnemonics {
					opcodes[use.Op.Opcode] += use.Count
				}
				if f.Name != want.Name || f.Kind.String() != want.Kind || f.Defined != want.Defined || f.Line != want.Line ||
					f.InstructionCount != want.Instructions || !maps.Equal(opcodes, want.Opcodes) {
					t.Errorf("%s %s on line %d with %v, want %+v", f.Kind, f.Name, f.Line, opcodes, want)
				}
			}
			checkInvariants(t, text)
		})
	}
}

func TestPublicFilesAndReports(t *testing.T) {
	for _, folder := range []string{"public", "reports"} {
		rows := strings.Split(strings.TrimSpace(fixture.Read(t, fixture.Shared(t, folder+"/expected.tsv"))), "\n")
		for _, row := range rows[1:] {
			want := map[string]string{}
			for i, column := range strings.Split(rows[0], "\t") {
				want[column] = strings.Split(row, "\t")[i]
			}
			text := fixture.Read(t, fixture.Shared(t, folder+"/"+want["file"]))
			functions, instructions := 0, 0
			for _, m := range mustParse(t, text) {
				if want["verdict"] == "ok" && len(m.Diagnostics) > 0 {
					t.Errorf("%s: %v", want["file"], m.Diagnostics[0])
				}
				for _, f := range m.Functions {
					if instructions += f.InstructionCount; f.Defined {
						functions++
					}
				}
			}
			if fmt.Sprint(functions) != want["functions"] || fmt.Sprint(instructions) != want["instructions"] {
				t.Errorf("%d functions and %d instructions, want %v", functions, instructions, want)
			}
			checkInvariants(t, text)
		}
	}
}

func TestLargeDumps(t *testing.T) {
	for _, name := range []string{"nvjpeg.ptx", "curand.ptx", "cusparse.ptx"} {
		text := fixture.Read(t, fixture.Large(t, name))
		modules := mustParse(t, text)
		kernels := 0
		for _, m := range modules {
			if len(m.Diagnostics) > 0 {
				t.Errorf("%s: %v", name, m.Diagnostics[0])
			}
			for _, f := range m.Functions {
				if f.Kind == model.Entry {
					kernels++
				}
			}
		}
		if len(modules) != strings.Count(text, "\n.version ") || kernels != strings.Count(text, ".entry ") {
			t.Errorf("%s: %d modules and %d kernels", name, len(modules), kernels)
		}
	}
}

func BenchmarkOutline(b *testing.B) {
	text := fixture.Read(b, fixture.Large(b, "cusparse.ptx"))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for _, err := range Modules(b.Context(), strings.NewReader(text), Options{OutlineOnly: true}) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkBodies(b *testing.B) {
	text := fixture.Read(b, fixture.Large(b, "cusparse.ptx"))
	modules := mustParse(b, text)
	b.SetBytes(int64(len(text)))
	body := new(model.Body)
	for b.Loop() {
		for _, m := range modules {
			for _, f := range m.Functions {
				if err := m.Loader.Load(f.Extent, body); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
}
