package flow_test

import (
	"fmt"
	"strings"

	"ptxview/model/flow"
	"ptxview/model/scope"
	"ptxview/parser"
)

func Example() {
	modules, _ := parser.Parse("k.ptx", strings.NewReader(`.version 8.0
.entry count() {
	.reg .b32 %i; .reg .pred %more;
	mov.u32 %i, %tid.x;
again:
	add.u32 %i, %i, 32;
	setp.lt.u32 %more, %i, 1000;
	@%more bra again;
}`))
	m := modules[0]
	body, _ := m.Body(m.Functions[0].Extent)
	g := flow.New(scope.NewTable(m).Resolve(body))

	loop := g.Loops[0]
	fmt.Println("a loop on line", loop.Line, g.Mix(0))
	add := g.OriginAt(loop.Head + 1)
	for _, origin := range g.Origins(add.Inputs[0]) {
		fmt.Printf("%%i can come from line %d: %v\n", body.Statements[origin.Statement].Line, origin.Kind)
	}
	// Output:
	// a loop on line 5 [1 add 1 bra 1 setp]
	// %i can come from line 4: special register
	// %i can come from line 6: computed
}
