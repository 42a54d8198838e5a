package check_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/testdata/fixture"
)

func wgmma(columns int) string {
	registers := make([]string, columns/2)
	for i := range registers {
		registers[i] = fmt.Sprintf("%%f%d", i)
	}
	return fmt.Sprintf("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n%dk16.f32.f16.f16 {%s}, %%rd, %%rd, 1, 1, 1, 0, 0;"+
		"wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; st.global.f32 [%%rd], %%f0;", columns, strings.Join(registers, ","))
}

const (
	increase = "setmaxnreg.inc.sync.aligned.u32 "
	decrease = "setmaxnreg.dec.sync.aligned.u32 "
	group1   = "tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;"
	group2   = "tcgen05.relinquish_alloc_permit.cta_group::2.sync.aligned;"
)

// The tuning is on line 6, and the body on line 8.
var kernelCases = []struct{ target, tuning, body, helper, want string }{
	{"sm_75", ".maxntid 512 .minnctapersm 2", "", "", ""},
	{"sm_75", ".maxntid 512 .minnctapersm 4", "", "", "6 warning: `.minnctapersm` is ignored: an SM of sm_75 holds 1024 threads"},
	{"sm_80", ".maxntid 512 .minnctapersm 4", "", "", ""},
	{"sm_86", ".reqntid 97 .minnctapersm 13", "", "", "6 warning: `.minnctapersm` is ignored"},
	{"sm_86", ".maxntid 32 .minnctapersm 17", "", "", "6 warning: `.minnctapersm` is ignored: an SM of sm_86 holds 16 blocks"},
	{"sm_80", ".minnctapersm 2", "", "", "6 warning: `.minnctapersm` is ignored without"},
	{"sm_75", ".maxntid 32, 32, 2", "", "", "6 warning: `.maxntid` is ignored"},
	{"sm_80", ".maxnreg 256", "", "", "6 warning: `.maxnreg` is ignored"},
	{"sm_80", ".maxnreg 16", "", "", "6 warning: `.maxnreg 16` is raised to 24"},
	{"sm_90a", "", decrease + "40;" + increase + "200;", "", "8 warning: `setmaxnreg.dec.sync.aligned.u32` is ignored"},
	{"sm_90a", ".maxnreg 128", decrease + "128;", "", ""},
	{"sm_90a", ".maxnreg 128", decrease + "136;", "", "8 error: `setmaxnreg.dec.sync.aligned.u32` cannot lower"},
	{"sm_90a", ".maxnreg 128", increase + "232;" + decrease + "200;", "", ""},
	{"sm_90a", ".maxnreg 128", "ret;" + decrease + "200;", "", ""},
	{"sm_90a", ".maxntid 384", decrease + "168;", "", "8 warning: `setmaxnreg.dec.sync.aligned.u32` may be ignored"},
	{"sm_90a", ".maxntid 384 .minnctapersm 1", decrease + "168;", "", ""},
	{"sm_90a", ".reqntid 256 .maxnreg 256", increase + "232;", "", "6 warning: `.maxnreg` is ignored"},
	{"sm_90a", ".maxntid 384", decrease + "176;", "", "8 error: `setmaxnreg.dec.sync.aligned.u32` cannot lower"},
	{"sm_90a", ".maxntid 160 .minnctapersm 3", decrease + "136;", "", "8 error: `setmaxnreg.dec.sync.aligned.u32` cannot lower"},
	{"sm_90a", ".maxntid 128 .minnctapersm 1", decrease + "256;", "", ""},
	{"sm_90a", ".maxnreg 128", "call helper;", decrease + "200;", "8 error: `setmaxnreg.dec.sync.aligned.u32` on line 4, which this call"},
	{"sm_90a", ".maxnreg 154", wgmma(256), "", ""},
	{"sm_90a", ".maxnreg 153", wgmma(256), "", "8 error: `wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16` needs 154"},
	{"sm_90a", ".reqntid 512 .minnctapersm 1", increase + "232;" + wgmma(256), "", "8 error: `wgmma"},
	{"sm_90a", ".reqntid 512", wgmma(128), "", ""},
	{"sm_90a", ".reqntid 512 .minnctapersm 2", wgmma(128), "", "8 error: `wgmma"},
	{"sm_100a", "", group2 + group2, group1, ""},
	{"sm_100a", "", group1 + group2, "", "8 error: `tcgen05.relinquish_alloc_permit.cta_group::2.sync.aligned` has"},
	{"sm_100a", "", group2 + "call helper;", group1, "8 error: `tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned` on line 4"},
}

func kernelText(target, tuning, body, helper string) string {
	return fmt.Sprintf(".version 8.8\n.target %s\n.address_size 64\n.func helper() { %s ret; }\n.visible .entry k(.param .u64 p)\n%s\n"+
		"{ .reg .f32 %%f<128>; .reg .b64 %%rd; ld.param.u64 %%rd, [p];\n%s\nst.global.u32 [%%rd], 1; ret; }\n", target, helper, tuning, body)
}

func TestKernelsAsAWhole(t *testing.T) {
	for _, c := range kernelCases {
		var got []string
		for _, d := range diagnose(t, kernelText(c.target, c.tuning, c.body, c.helper)) {
			got = append(got, fmt.Sprintf("%d %s: %s", d.Line, d.Severity, d.Message))
		}
		if len(got) != min(len(c.want), 1) || len(got) > 0 && !strings.HasPrefix(got[0], c.want) {
			t.Errorf("%s %.80s:\n got %q\nwant %q", c.tuning, c.body, got, c.want)
		}
	}
}

func TestPtxasConfirmsKernels(t *testing.T) {
	ptxas, path := fixture.Tool(t, "ptxas"), filepath.Join(t.TempDir(), "k.ptx")
	for _, c := range kernelCases {
		if err := os.WriteFile(path, []byte(kernelText(c.target, c.tuning, c.body, c.helper)), 0o600); err != nil {
			t.Fatal(err)
		}
		output, err := exec.CommandContext(t.Context(), ptxas, "-arch", c.target, path, "-o", path+".cubin").CombinedOutput()
		rejected := strings.Contains(c.want, model.Error.String()+":")
		if (err != nil) != rejected || (len(output) > 0) != (c.want != "") {
			t.Errorf("%s %.80s: we say %q, and ptxas %v: %s", c.tuning, c.body, c.want, err, output)
		}
	}
}
