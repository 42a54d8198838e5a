package views

import "testing"

func TestAConflictShowsAsTheFileOpens(t *testing.T) {
	u := open(t, 80, 24, sample(t, "transpose.ptx"))
	u.shows("block 32×8, guessed", "32-way bank conflict on line 62")
	u.line(62).shows("32× ld.shared.f32", "tile + 128·tid.x + 4·tid.y", "bank 0", "lanes 0-31", "every 128 bytes to 132")
	u.line(110).shows("ok st.shared.f32")
}

func TestTheInspectorGivesARegistersValue(t *testing.T) {
	text := `.version 8.0
.target sm_80
.address_size 64
.entry k() {
	.reg .b32 %r<5>; .reg .pred %p;
	mov.u32 %r0, 3;
	shl.b32 %r1, %r0, 14;
	mov.u32 %r2, %laneid;
	mad.lo.u32 %r3, %r2, 4, %r1;
	mov.u32 %r4, 0;
AGAIN:
	add.u32 %r4, %r4, 1;
	setp.lt.u32 %p, %r4, 5;
	@%p bra AGAIN;
}
`
	u := open(t, 160, 50, file{name: "k.ptx", text: text})
	u.line(9).shows("%r1 = 49152", "%r3 = 4·laneid + 49152", "49152, 49156, 49160, … 49276", "runs 5 times")
}

func TestTheLaunchCanBeChanged(t *testing.T) {
	u := open(t, 160, 40, sample(t, "transpose.ptx")).line(163).shows("8×?", "uncoalesced unless")
	u.answer("L", "block=32,32 2=1").shows("block 32×32, given", "ok st.global.f32")
	u.press("L").shows("block=32,32 2=1").press("esc")
	u.answer("L", " 7=1").shows("7=1: no selected kernel has that parameter").press("esc")
	u.press("t").shows("conflict").hides("uncoal")
}

func TestAFaultComesAndGoesWithTheLaunch(t *testing.T) {
	text := ".version 8.0\n.target sm_80\n.address_size 64\n.entry k() {\n.shared .b8 few[64]; .reg .b32 %r<2>;\n" +
		"mov.u32 %r0, %tid.x; mov.u32 %r1, few; add.u32 %r1, %r1, %r0;\nst.shared.u8 [%r1], 0;\n}\n"
	u := open(t, 160, 40, file{name: "k.ptx", text: text}).hides("out of bounds")
	u.answer("L", "block=128").shows("out of bounds: thread 64")
	u.answer("L", " block=64").hides("out of bounds")
}

func TestWasteIsListedCountedAndFound(t *testing.T) {
	u := open(t, 160, 40, sample(t, "transpose.ptx"))
	u.press("W").shows("Waste in transpose", "32-way bank conflict transpose.cu:7, line 62").press("esc")
	u.press("p").shows("Worth a look", "32-way bank conflict on line 62").press("enter").shows("transpose.cu:7").press("esc")
	u.answer("f", "is:uncoalesced").at("st.global.f32")
	u.press("t").shows("uncoal", "conflict").press("k k l l l enter").shows("conflict in transpose", "ld.shared.f32")
}

func TestADeviceFunctionShowsAsItIsCalled(t *testing.T) {
	text := `.version 8.0
.target sm_80
.address_size 64
.func put(.reg .b32 at) {
	st.shared.u32 [at], 0;
}
.entry tidy() { .reg .b32 %r; mov.u32 %r, %laneid; shl.b32 %r, %r, 2; call put, (%r); }
.entry crowded() {
	.reg .b32 %r; mov.u32 %r, %laneid; shl.b32 %r, %r, 7;
	call put, (%r);
}
`
	u := open(t, 160, 40, file{name: "k.ptx", text: text})
	u.line(5).shows("32-way bank conflict", "as crowded calls it")
	u.line(10).shows("32×", "32-way bank conflict on line 5")
}

func TestUnrolledWasteHasARowForEachSourceLine(t *testing.T) {
	u := open(t, 160, 40, sample(t, "filter.ptx"))
	u.press("W").shows("filter.cu:12", "line 43 and 63 more", "filter.cu:18", "line 240 and 63 more")
}

func TestTheProfileAndTheTableGiveTheReuse(t *testing.T) {
	u := open(t, 200, 50, sample(t, "matmul.ptx")).line(128)
	u.press("p").shows("loop on line 82", "2,048 fma for each KiB from global memory 16 fma, 8 B", "128 fma for each KiB from shared memory")
	u.press("esc t").shows("fma a KiB", "2,048 128")
}
