package cli

import (
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/parser"
	"ptxview/testdata/fixture"
	"ptxview/views/style"
)

func TestKernelTableLosesNoColumnAtAnyWidth(t *testing.T) {
	var rows []*figure.Row
	for _, name := range []string{"calls.ptx", "mma.ptx", "wave.ptx"} {
		modules, err := parser.Parse(name, strings.NewReader(fixture.Read(t, fixture.Sample(name))))
		if err != nil {
			t.Fatal(err)
		}
		more, _ := stats.Rows(t.Context(), analysis.New(modules[0]), modules[0].Functions)
		rows = append(rows, more...)
	}
	for _, width := range []int{40, 80, 120, 200} {
		var text strings.Builder
		kernelTable{Painter: width == 80, rows: rows, name: func(f *model.Function) string { return f.Names().Short }}.write(&text, width)
		for line := range strings.SplitSeq(text.String(), "\n") {
			if style.Width(line) > width {
				t.Errorf("wider than %d: %q", width, line)
			}
		}
		for _, c := range stats.Columns.Shown(rows) {
			if !strings.Contains(text.String(), c.Heading) || !strings.Contains(text.String(), "gemm_mma") {
				t.Errorf("at %d, %s or a name is missing:\n%s", width, c.Key, &text)
			}
		}
	}
}
