package views

import (
	"fmt"
	"strings"
	"testing"
)

var noisy = file{"noisy.ptx", header + `.visible .entry k()
{
	.reg .pred %p<2>;
	.reg .b32 %r<40>;
	.reg .b64 %rd<2>;
	.loc 1 2 3 // k.cu:2:3
$L__func_begin0:
// %bb.0:
	mov.u32 %r1, 0;
	mov.u32 %r2, %r1;
	mov.u32 %r3, %r1;
	mov.u32 %r4, %r1;
	mov.u32 %r5, %r1;
	mov.u32 %r6, %r1;
	mov.u32 %r7, %tid.x;
	// begin inline asm
	// the user's own words
	add.s32 %r8, %r4, %r7;
	// end inline asm
$L__tmp1:
	@%p1 bra $L__tmp1;
	ret;
}
.file 1 "k.cu"
`}

func TestNoiseIsFoldedAndOneKeyFromView(t *testing.T) {
	u := open(t, 80, 40, noisy)
	u.shows("%p<2>; ▸ 2 more .reg", "%r1, 0; ▸ 5 more mov", "%tid.x", "the user's own words", "$L__tmp1:")
	hidden := []string{"inline asm", "k.cu:2:3", "%bb.0", "func_begin", "%r3,", "%rd<2>"}
	for _, text := range hidden {
		u.hides(text)
	}
	u.press("r").shows(hidden...).press("r").hides("inline asm")
	u.answer("ctrl+p", "noise listing").shows(hidden...).answer("ctrl+p", "noise listing").hides("%r3,")
	u.line(12).shows("enter unfold").press("j").at("mov.u32 %r7").press("k enter").shows("%r3,", "%r6,").hides("more mov")
}

func TestNoiseAboveAFunctionIsFolded(t *testing.T) {
	open(t, 120, 40, sample(t, "matmul.ptx")).hides(".globl").hides("demoted").press("r").shows(".globl", "demoted")
}

func TestNoiseShowsWhenItIsWanted(t *testing.T) {
	open(t, 80, 40, noisy).line(15).at("mov.u32 %r4").line(19).shows("›19 // begin inline asm")
	open(t, 80, 40, noisy).line(21).press("d").at(".reg .b32")
	open(t, 80, 40, noisy).answer("f", "mov").shows("%r3,", "%r6,").press("esc").hides("%r3,")
	wrong := file{noisy.name, strings.Replace(noisy.text, "%r4, %r1", "%r4, %r77", 1)}
	open(t, 80, 40, wrong).shows("%r4, %r77")
}

func TestTheCursorsRowIsWrapped(t *testing.T) {
	var registers []string
	for i := range 200 {
		registers = append(registers, fmt.Sprint("%r", 2*i))
	}
	const copying = "cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%r1], [%rd1, {%r2, %r3}], [%r399];"
	body := copying + "\nst.v4.b32 [%rd1], {" + strings.Join(registers, ",") + "};\n"
	u := open(t, 80, 24, file{"k.ptx", header + ".entry k() {\n.reg .b32 %r<400>;\n.reg .b64 %rd<2>;\n" + body + "}\n"})
	u.hides("[%r399];").line(7).shows("[%r399];").click("%r399").pointsAt("%r399")
	u.click("st.v4").at("st.v4").hides("%r398}").line(8).press("h").pointsAt("%r398").shows("%r396, %r398};")
}

func TestTheOutlineOfOneKernelWaitsForTab(t *testing.T) {
	open(t, 80, 24, noisy).hides("Outline").press("shift+tab").shows("Outline").press("tab").hides("Outline")
	open(t, 120, 24, noisy).shows("Outline")
	open(t, 80, 24, sample(t, "saxpy.ptx")).shows("Outline").press("tab").hides("Outline")
}

var inlined = file{"k.ptx", header + `.entry k()
{
	.loc 1 5 1
	.loc 1 2 1, function_name $load, inlined_at 1 5 1
	.loc 2 1 1, function_name $fence, inlined_at 1 2 1
	membar.gl;
	.loc 1 6 1
	ret;
}
.entry other()
{
	.loc 1 9 1
	trap;
}
.file 1 "k.cu"
.file 2 "./cuda/include/intrinsics.h"
.section .debug_str
{
$load: .b8 95,90,52,108,111,97,100,118,0
$fence: .b8 102,101,110,99,101,0
}
`}

func openInlined(t *testing.T, width int) *user {
	sources := []file{
		{"k.cu", "void load() {\n  fence();\n}\nvoid k() {\n  load();\n}\nvoid other() {\n\n  abort();\n}\n"},
		{"cuda/include/intrinsics.h", "asm(\"membar.gl;\");\n"},
	}
	return open(t, width, 40, inlined, func(*Config) { pathsOf(t, sources...) })
}

func TestInlinedCodeShowsTheUsersOwnLine(t *testing.T) {
	u := openInlined(t, 150).line(9)
	u.shows("k.cu:2 ‹load› fence();", "source k.cu:2 in load", "inlined at k.cu:5", "through intrinsics.h:1 in fence")
	u.answer("ctrl+p", "innermost").shows(`intrinsics.h:1 ‹fence› asm("membar.gl;");`)
	u.press("s tab").shows("fence, depth 2 of 2").press("h").shows("k.cu:2 ‹load›", "depth 1 of 2")
	u.press("h h").shows("k.cu:5 load();").press("l").shows("k.cu:2 ‹load›")
}

func TestColonInTheSourceGoesToItsLine(t *testing.T) {
	u := openInlined(t, 150).line(9).press("s tab")
	u.line(6).at("ret").shows("╭ k.cu:6").line(9).at("trap").line(99).shows("the last is 10")
	u.press("shift+tab").line(9).at("membar")
}

func TestAWideScreenHasSourceAndSASSAtOnce(t *testing.T) {
	u := openInlined(t, 200).line(9).press("s a").shows("╭ k.cu:2", "╭ SASS").hides("Outline")
	u.press("shift+tab").line(6).at("ret").press("esc").hides("╭ k.cu").shows("╭ SASS")
	u.press("s").shows("╭ k.cu:6", "╭ SASS").press("a").shows("╭ k.cu:6").hides("╭ SASS")
	openInlined(t, 150).line(9).press("s a").shows("╭ SASS").hides("╭ k.cu")
}

func TestTheFooterSaysWhatEnterDoes(t *testing.T) {
	u := open(t, 80, 24, noisy)
	u.line(21).shows("enter origins", "u uses").line(23).shows("enter uses", "z fold loop")
	u.line(24).shows("enter follow").line(25).hides("enter ").hides("u uses")
}

func TestTheHelpOpensWithEightKeysThatExist(t *testing.T) {
	u := open(t, 80, 24, noisy).press("?")
	_, after, _ := strings.Cut(u.screen(), "Start with these")
	for _, row := range strings.Split(after, "\n")[1:9] {
		key, exists := strings.Fields(row)[1], false
		for _, a := range u.actions {
			exists = exists || a.Takes(key)
		}
		if !exists {
			t.Errorf("no action takes the key of %s", row)
		}
	}
}
