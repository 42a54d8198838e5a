package warp

import (
	"slices"
	"strings"
	"testing"

	"ptxview/model/analysis"
	"ptxview/parser"
)

// tester is what both a test and a property can do.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

const header = ".version 8.8\n.target sm_90\n.address_size 64\n"

// kernelOf makes a module of a kernel's body. %g is the pointer p, %s the array tile, and %t is tid.x.
func kernelOf(body string) string {
	return header + `.visible .entry k(.param .u64 p, .param .u32 n, .param .u32 m) {
	.shared .align 16 .b8 tile[16384]; .reg .b32 %r<16>, %t, %n, %m, %s; .reg .b64 %rd<8>, %g; .reg .pred %p<8>;
	ld.param.u64 %g, [p]; ld.param.u32 %n, [n]; ld.param.u32 %m, [m]; mov.u32 %t, %tid.x; mov.u32 %s, tile;
` + body + "\nret;\n}\n"
}

func parse(t tester, text string) *analysis.Module {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil || len(modules[0].Diagnostics) > 0 {
		t.Fatalf("%v %v in\n%s", err, modules[0].Diagnostics, text)
	}
	return analysis.New(modules[0])
}

// open returns the kernel of a name, or for "" the last one.
func open(t tester, m *analysis.Module, name string) *analysis.Function {
	t.Helper()
	for _, f := range slices.Backward(m.Functions) {
		if IsKernel(f) && (name == "" || f.Name == name) {
			code, err := m.Open(f)
			if err != nil {
				t.Fatalf("%v", err)
			}
			return code
		}
	}
	t.Fatalf("no kernel %q", name)
	return nil
}

func launchOf(t tester, words string) Launch {
	t.Helper()
	launch, err := ParseLaunch(words)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return launch
}

func follow(t *testing.T, text, launch string) *Report {
	t.Helper()
	m := parse(t, text)
	return NewFollower(m, Options{Launch: launchOf(t, launch), Requests: true}).Kernel(t.Context(), open(t, m, ""))
}
