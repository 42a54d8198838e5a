package views

import "testing"

func TestOneKeyTellsTheRolesAndWhatTheyWaitFor(t *testing.T) {
	u := open(t, 80, 24, sample(t, "pipeline.ptx")).shows("2 roles", "P pipeline")
	u.press("P").shows("2 roles, 4 stages, 8 mbarriers", "warps 0 to 3, 24 registers: copies; waits for empty",
		"warps 4 to 11, 240 registers: wgmma; waits for full", "╭ wait empty ╭ wait full", "full + 8·i, 4 stages, count 1")
	u.shares(`^- warps 0 to 3, 24 registers`, `^╭ wait empty +╭ wait full$`, `^\| A +\| tiles`)
	u.press("j j l").press("enter").at("mbarrier.try_wait").shows("wait full, by warps 4 to 11")
	u.press("P ]").shows("Pipeline of ping_pong", "warp 8: copies")
}

func TestAStepSaysWhatReleasesIt(t *testing.T) {
	u := open(t, 80, 24, sample(t, "pipeline.ptx")).press("P j j").shows("line 94, 1 lane of warp 0 · released by line 216")
	u.press("j j l").shows("line 208")
}

func TestEnterLeadsFromAWaitToWhatReleasesItAndBack(t *testing.T) {
	u := open(t, 120, 40, sample(t, "pipeline.ptx")).line(164).shows("enter what releases it")
	u.press("enter").shows("What releases line 164", "102 expect 18432 B → full 1 lane of warp 0", "122 copy 2048 B → full")
	u.press("esc").line(187).press("enter").shows("What waits for line 187", "wait wgmma")
}

func TestTheInspectorDecodesADescriptor(t *testing.T) {
	u := open(t, 200, 50, sample(t, "pipeline.ptx")).line(187)
	u.shows("tiles + 8192·g + 16384·i", "128-byte swizzle", "row 5 5 4 7 6 1 0 3 2")
	open(t, 80, 24, sample(t, "pipeline.ptx")).line(182).shows("%rd5, as wgmma", "tiles + 66560", "i shows more: 128-byte swizzle")
}

func TestRolesShowInTheListingAndTheOutline(t *testing.T) {
	u := open(t, 200, 50, sample(t, "pipeline.ptx")).line(68).shows("warps 0 to 3, 24 registers: copies")
	u.press("shift+tab l").shows("roles 2", "warps 4 to 11, 240 reg")
	u.answer("L", "block=256").shows("warps 4 to 7, 240 reg").hides("warps 4 to 11")
	u.press("P").shows("warps 4 to 7, 240 registers").answer("L", " block=384").shows("warps 4 to 11, 240 registers")
}

func TestAKernelWithNoPipelineSaysSo(t *testing.T) {
	open(t, 80, 24, sample(t, "saxpy.ptx")).hides("P pipeline").press("P").shows("This kernel has no pipeline")
}

func TestTheProfileLeadsWithTensorInstructions(t *testing.T) {
	u := open(t, 120, 60, sample(t, "pipeline.ptx")).press("p")
	u.shows("Pipeline 2 roles", ": 4 wgmma, ", ": 2 cp.async.bulk, ")
	open(t, 120, 80, sample(t, "transpose.ptx")).press("p").shows("Source lines", "transpose.cu:7")
}
