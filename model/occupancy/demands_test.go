package occupancy_test

import (
	"strings"
	"testing"

	"ptxview/model/analysis"
	"ptxview/model/occupancy"
	"ptxview/parser"
)

func TestNoAdviceThatTheKernelRulesOut(t *testing.T) {
	const head = ".version 8.8\n.target sm_100a\n.extern .shared .b8 tile[];\n.entry k() {\n.reg .b32 %r;\n"
	accumulators := func(n int) string {
		return "tcgen05.ld.sync.aligned.32x32b.x128.b32 {%r" + strings.Repeat(", %r", n-1) + "}, [%r];"
	}
	const alloc = "tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%r], "
	gpu, _ := occupancy.For("sm_100")
	for body, advised := range map[string]bool{
		"ret;":                                 true,
		accumulators(64):                       true,
		accumulators(128):                      false,
		"setmaxnreg.inc.sync.aligned.u32 240;": false,
		"mov.u32 %r, tile;":                    false,
		alloc + "256;":                         true,
		alloc + "512;":                         false,
		alloc + "%r;":                          false,
	} {
		modules, err := parser.Parse("k.ptx", strings.NewReader(head+body+"\n}"))
		if err != nil {
			t.Fatal(err)
		}
		f, err := analysis.New(modules[0]).Open(modules[0].Functions[0])
		if err != nil {
			t.Fatal(err)
		}
		better, ok := gpu.Advise(occupancy.Launch{Threads: 384, Registers: 168}, occupancy.DemandsOf(f))
		if ok != advised || ok && (better.Registers != 80 || better.Blocks != 2) {
			t.Errorf("%.70s: got %+v and %v", body, better, ok)
		}
	}
}
