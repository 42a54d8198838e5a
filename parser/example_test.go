package parser_test

import (
	"fmt"
	"log"
	"strings"

	"ptxview/model"
	"ptxview/parser"
)

func Example() {
	modules, err := parser.Parse("k.ptx", strings.NewReader(`
		.version 8.0
		.target sm_80
		.entry _Z5scalePf(.param .u64 data) {
			.reg .b64 %rd<2>;
			ld.param.u64 %rd1, [data];
			ret;
		}`))
	if err != nil {
		log.Fatal(err)
	}
	module := modules[0]
	kernel := module.Functions[0]
	fmt.Println(kernel.Names().Full, "for", module.Target())

	body, err := module.Body(kernel.Extent)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range body.Statements {
		if s.Kind == model.Instruction {
			fmt.Println(s.Line, s.Op.Opcode, len(s.Operands))
		}
	}
	// Output:
	// scale(float*) for sm_80
	// 6 ld 2
	// 7 ret 0
}
