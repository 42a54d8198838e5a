package check_test

import (
	"context"
	"fmt"
	"strings"

	"ptxview/model/analysis"
	"ptxview/model/check"
	"ptxview/parser"
)

func Example() {
	modules, _ := parser.Parse("k.ptx", strings.NewReader(`.version 8.0
.target sm_80
.entry k()
{
	.reg .b32 %r<2>;
	mov.b32 %r2, 0;
}`))
	m := modules[0]
	diagnostics, _ := check.New(analysis.New(m)).All(context.Background(), m.Functions)
	for _, d := range diagnostics {
		fmt.Printf("%d:%d: %s: %s\n", d.Line, d.Column, d.Severity, d.Message)
	}
	// Output:
	// 6:10: error: `%r2` is not declared: `%r<2>` on line 5 ends at `%r1`
}
