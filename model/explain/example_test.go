package explain_test

import (
	"fmt"

	"ptxview/model"
	"ptxview/model/explain"
	"ptxview/model/scope"
	"ptxview/parser"
)

func Example() {
	body, _ := parser.ParseStatement("prmt.b32 %r1, %r2, %r3, 0x5410;")
	names := scope.NewTable(new(model.Module)).Resolve(body)
	e := explain.Statement(names, 0)
	for _, row := range e.Details[0].Picture {
		fmt.Println(row)
	}
	fmt.Println("PTX", e.Needs.Version, "on", e.Needs.Targets)
	// Output:
	// byte    3    2    1    0
	// d      b1   b0   a1   a0
	// PTX 2.0 on sm_20 or later
}
