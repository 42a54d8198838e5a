package isa_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ptxview/model/isa"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

func TestRealMnemonicsAreUnderstood(t *testing.T) {
	for name, find := range map[string]func(t *testing.T) []string{
		"samples": func(*testing.T) []string {
			paths, _ := filepath.Glob(fixture.Sample("*.ptx"))
			return paths
		},
		"corpus": func(t *testing.T) []string { return fixture.Corpus(t) },
		"public": func(t *testing.T) (paths []string) {
			for _, row := range fixture.Rows(t, fixture.Read(t, fixture.Shared(t, "public/expected.tsv"))) {
				if row["verdict"] == "ok" {
					paths = append(paths, filepath.Join(fixture.Shared(t, "public"), row["file"]))
				}
			}
			return paths
		},
		"libraries": func(t *testing.T) []string {
			return []string{fixture.Large(t, "nvjpeg.ptx"), fixture.Large(t, "curand.ptx"), fixture.Large(t, "cusparse.ptx")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, path := range find(t) {
				for m := range mnemonicsIn(t, path) {
					requireUnderstood(t, path, m)
				}
			}
		})
	}
}

func mnemonicsIn(t *testing.T, path string) map[*isa.Mnemonic]bool {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	found := map[*isa.Mnemonic]bool{}
	for module, err := range parser.Modules(t.Context(), file, parser.Options{}) {
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		for _, f := range module.Functions {
			for _, count := range f.Mnemonics {
				found[count.Op] = true
			}
		}
	}
	return found
}

func requireUnderstood(t *testing.T, path string, m *isa.Mnemonic) {
	if m.Problems != nil {
		t.Errorf("%s: %s: %s", path, m.Text, m.Problems[0].Message)
	}
	for _, mod := range m.Modifiers {
		if mod.Role == isa.RoleUnknown || strings.TrimSpace(mod.Meaning) == "" {
			t.Errorf("%s: %s has no meaning in %s", path, mod.Text, m.Text)
		}
	}
}
