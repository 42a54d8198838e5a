package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

func decodeFunctions(t *testing.T, text string) []map[string]any {
	t.Helper()
	var document struct{ Functions []map[string]any }
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	return document.Functions
}

// Assembling the whole corpus takes a minute, so by default a few files stand for it.
func TestStatsEqualWhatPtxasReports(t *testing.T) {
	assembler, compared := fixture.Tool(t, "ptxas"), 0
	for _, path := range fixture.Corpus(t) {
		name := strings.TrimSuffix(filepath.Base(path), ".ptx")
		truth := fixture.Read(t, strings.TrimSuffix(path, ".ptx")+".truth.json")
		quick := name == "nvcc13-local" || name == "nvcc13-rdc" || name == "nvcc13-shared-sm90"
		if !strings.Contains(truth, `"registers"`) || !quick && os.Getenv("PTXVIEW_SLOW") == "" {
			continue
		}
		output, err := exec.Command("ptxview", "stats", "--json", "--ptxas-path", assembler, path).Output()
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		assembled := map[any]map[string]any{}
		for _, f := range decodeFunctions(t, string(output)) {
			assembled[f["name"]], _ = f["assembled"].(map[string]any)
		}
		for _, want := range decodeFunctions(t, truth) {
			if want["registers"] == nil {
				continue
			}
			compared++
			for _, key := range []string{"registers", "stack_bytes", "spill_store_bytes", "spill_load_bytes", "shared_bytes", "barriers"} {
				if got := assembled[want["name"]][key]; got != want[key] {
					t.Errorf("%s: %s has %s %v, want %v", name, want["name"], key, got, want[key])
				}
			}
		}
	}
	if t.Log(compared, "kernels"); compared == 0 {
		t.Error("nothing was compared")
	}
}
