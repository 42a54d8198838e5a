package ptxas

import (
	"strings"
	"testing"

	"ptxview/parser"
)

func TestCapNamesTheLimitThatIsReached(t *testing.T) {
	for _, c := range []struct {
		tuning, flag string
		registers    int
		want         string
	}{
		{".maxntid 128 .minnctapersm 4", "", 128, "The launch bounds (128 threads, 4 for each SM) cap a thread at 128 registers."},
		{".maxntid 128 .minnctapersm 4", "", 96, ""},
		{".reqntid 32, 32", "", 64, "The launch bounds (1024 threads, 1 for each SM) cap a thread at 64 registers."},
		{".maxnreg 40", "", 40, ".maxnreg caps a thread at 40 registers."},
		{"", "-maxrregcount=32", 32, "The build limits the registers with -maxrregcount."},
		{"", "", 255, "No thread can have more than its 255 registers."},
		{"", "", 32, ""},
	} {
		modules, err := parser.Parse("k.ptx", strings.NewReader(".version 8.0\n.target sm_80\n.entry k() "+c.tuning+" { ret; }"))
		if err != nil {
			t.Fatal(err)
		}
		figures := &Figures{Form: Kernel, Result: &Result{Flags: []string{c.flag}}}
		figures.Registers = c.registers
		if got := figures.Cap(modules[0].Functions[0]); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
