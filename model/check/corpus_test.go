package check_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

func TestRecordedDeclarations(t *testing.T) {
	for _, row := range fixture.Oracle(t, "declarations") {
		if got := firstError(t, row["module"]); (got == nil) != (row["verdict"] == "ok") {
			t.Errorf("%s: %s\nptxas: %s\nours: %v", row["context"], row["declaration"], row["message"], got)
		}
	}
}

func TestRecordedFiles(t *testing.T) {
	for _, folder := range []string{fixture.Shared(t, "reports"), fixture.Shared(t, "public")} {
		for _, row := range fixture.Rows(t, fixture.Read(t, filepath.Join(folder, "expected.tsv"))) {
			got := firstError(t, fixture.Read(t, filepath.Join(folder, row["file"])))
			line, err := strconv.Atoi(row["error_line"])
			if (got == nil) != (row["verdict"] == "ok") || err == nil && got.Line != line {
				t.Errorf("%s: ptxas says %s at line %s, and we say %v", row["file"], row["verdict"], row["error_line"], got)
			}
		}
	}
}

func TestCompilersMakeNoErrors(t *testing.T) {
	samples, _ := filepath.Glob(fixture.Sample("*.ptx"))
	acceptAll := func(t *testing.T, paths ...string) {
		for _, path := range paths {
			if got := firstError(t, fixture.Read(t, path)); got != nil {
				t.Errorf("%s: %v", filepath.Base(path), got)
			}
		}
	}
	t.Run("samples", func(t *testing.T) { acceptAll(t, samples...) })
	t.Run("corpus", func(t *testing.T) {
		for _, path := range fixture.Corpus(t) {
			truth := fixture.Read(t, strings.TrimSuffix(path, ".ptx")+".truth.json")
			if !strings.Contains(truth, "not assembled") && !strings.Contains(fixture.Read(t, path), "\x00") {
				acceptAll(t, path)
			}
		}
	})
	for _, name := range []string{"nvjpeg.ptx", "curand.ptx", "cusparse.ptx"} {
		t.Run(name, func(t *testing.T) { acceptAll(t, fixture.Large(t, name)) })
	}
}
