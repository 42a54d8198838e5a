package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

// A package may import only those before it here, and its own internal ones.
var layers = []string{
	"internal", "model/isa", "model/profile", "model", "model/scope", "model/source", "model/layout", "model/internal", "model/flow",
	"model/analysis", "model/family", "model/param", "model/slice",
	"model/figure", "model/warp", "model/explain", "model/occupancy", "model/check",
	"model/sass", "model/ncu", "model/pressure", "model/ptxas", "model/stats",
	"model/export", "model/diff", "search/query", "search/guard", "search", "parser", "views", "cmd",
}

func layerOf(path string) int {
	path = strings.TrimPrefix(path, "ptxview/")
	if strings.HasPrefix(path, "model/") || strings.HasPrefix(path, "search/") {
		return slices.Index(layers, strings.Join(strings.Split(path, "/")[:2], "/"))
	}
	top, _, _ := strings.Cut(path, "/")
	return slices.Index(layers, top)
}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = fixture.Sample("..")
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		layer := layerOf(paths[0])
		if layer < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		showsText := layer == layerOf("views") || layer == layerOf("cmd")
		for _, imported := range paths[1:] {
			ours := strings.HasPrefix(imported, "ptxview/")
			if ours && (layerOf(imported) > layer || layer == layerOf("parser") && layerOf(imported) > layerOf("model") && layerOf(imported) != layer) ||
				!showsText && strings.Contains(imported, "charmbracelet") {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}
