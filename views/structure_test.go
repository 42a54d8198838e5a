package views

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A package here may import only those before it. The packages under pane share a layer, and import none of each other.
var layers = []string{
	"style", "markdown", "internal/paint", "internal/task", "internal/workspace", "internal/code", "internal/widget",
	"internal/pane", "internal/pane/*", ".",
}

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(pattern string) bool {
		matches, _ := filepath.Match(filepath.FromSlash(pattern), filepath.FromSlash(folder))
		return matches
	})
}

// eachFile parses the explorer's source, without its tests.
func eachFile(t *testing.T, visit func(path string, file *ast.File)) {
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(path, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestThePackagesKeepToTheirLayers(t *testing.T) {
	eachFile(t, func(path string, file *ast.File) {
		layer := layerOf(filepath.Dir(path))
		if layer < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if folder, ours := strings.CutPrefix(imported, "ptxview/views/"); ours && layerOf(folder) >= layer {
				t.Errorf("%s imports %s", path, imported)
			}
			// Keys reach a pane as actions and prompts, and its work goes through tasks.
			if strings.HasPrefix(filepath.ToSlash(path), "internal/pane") && strings.HasSuffix(imported, "/bubbletea") {
				t.Errorf("%s imports Bubble Tea", path)
			}
		}
	})
}

// Embedding an interface that the explorer implements would embed the explorer too.
func TestNoTypeEmbedsTheExplorer(t *testing.T) {
	disguises := []string{"explorer", "Host", "Lister", "Inputs", "Navigator", "Stage", "Announcer", "Registry"}
	eachFile(t, func(path string, file *ast.File) {
		for node := range ast.Preorder(file) {
			structure, ok := node.(*ast.StructType)
			if !ok {
				continue
			}
			for _, field := range structure.Fields.List {
				name := strings.TrimPrefix(types.ExprString(field.Type), "*")
				if field.Names == nil && (name == "pane.Footer" || slices.Contains(disguises, strings.TrimPrefix(name, "pane."))) {
					t.Errorf("a type in %s embeds %s", path, name)
				}
			}
		}
	})
}
