package analysis_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/parser"
)

// This counts each function's stores. Map parses the bodies on all cores, and
// reuses their storage.
func Example() {
	modules, err := parser.Parse("k.ptx", strings.NewReader(`
		.version 8.0
		.target sm_80
		.global .u32 flag;
		.entry _Z5raisev() { st.global.u32 [flag], 1; ret; }
		.entry _Z4idlev() { ret; }`))
	if err != nil {
		log.Fatal(err)
	}
	describe := func(f *analysis.Function) string {
		stores := 0
		for _, s := range f.Body.Statements {
			if s.Kind == model.Instruction && s.Op.Effects&isa.Store != 0 {
				stores++
			}
		}
		return fmt.Sprint(f.Outline.Names().Full, " ", stores)
	}
	for text, err := range analysis.Map(context.Background(), analysis.New(modules[0]), modules[0].Functions, describe) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(text)
	}
	// Output:
	// raise() 1
	// idle() 0
}
