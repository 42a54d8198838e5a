package export_test

import (
	"context"
	"log"
	"os"
	"slices"
	"strings"

	"ptxview/model/export"
	"ptxview/parser"
)

func Example() {
	modules, err := parser.Parse("k.ptx", strings.NewReader(".version 8.0\n.target sm_80\n.const .f32 table[16];\n"))
	if err != nil {
		log.Fatal(err)
	}
	whole := export.Selection{Module: modules[0], Items: modules[0].Items}
	if err := export.Write(context.Background(), os.Stdout, slices.Values([]export.Selection{whole})); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"schema":1,
	// "modules":[
	// {"input":"k.ptx","module":0,"version":"8.0","target":["sm_80"],"files":[],"directives":[],"variables":[{"name":"table","space":"const","type":"f32","dims":[16],"size":64,"align":4,"line":3}],"functions":[]}],
	// "diagnostics":[]}
}
