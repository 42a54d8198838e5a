package views

import (
	"fmt"
	"strings"
	"testing"
)

// These are about results from part of the input, which must say so, and grow.

func TestAFunctionStaysOnScreenWhileItGrows(t *testing.T) {
	u, pipe := openPipe(t, 100, 30, header+".entry k()\n{\n.reg .b32 %r1;\n"+longRun)
	u.sees("add.s32").hit("tab")
	go pipe.end(longRun + "ret;\n}\n")
	for u.Cursor().Sheet.Module.Partial {
		line := u.hit("j").Cursor().Place.Line
		u.deliver(<-u.messages)
		u.hides("Reading")
		if now := u.Cursor().Place.Line; now != line {
			t.Fatalf("the cursor went from line %d to %d", line, now)
		}
	}
	u.press("G k").at("ret")
}

func TestAQueryGrows(t *testing.T) {
	u, pipe := openPipe(t, 120, 40, sample(t, "saxpy.ptx").text)
	u.sees("2 kernels").hit("f").types("is:f64").sees("no match so far")
	u.hit("enter").sees("No instruction matches is:f64 so far.")
	pipe.send(sample(t, "smooth-before.ptx").text)
	u.sees("7 matches in 1 function so far")
	pipe.end("")
	u.settle().shows("7 matches in 1 function").hides("so far")
	u.press("n").at("cvt.f64.f32")
}

func TestAQueryThatFindsNothingEndsBySayingSo(t *testing.T) {
	u, pipe := openPipe(t, 120, 40, "")
	u.hit("f").types("is:f64").hit("enter").sees("No instruction matches is:f64 so far.")
	pipe.end(sample(t, "saxpy.ptx").text)
	u.settle().shows("No instruction matches is:f64.")
}

func TestHelpCanBeReadBeforeAnyInput(t *testing.T) {
	u, pipe := openPipe(t, 120, 40, "")
	u.hit("?").shows("Keys")
	pipe.end(tour)
	u.settle().press("esc").at(".visible .entry")
}

func TestAQueryNamesTheModulesThatItCannotAsk(t *testing.T) {
	with, without := sample(t, "matmul.ptx"), file{"tour.ptx", tour}
	u := open(t, 200, 50, with, alsoOpen(t, without))
	u.answer("f", "src:matmul.cu:25").shows("with 2 modules that cannot tell")
}

const (
	firstHalf = header + ".global .b32 total;\n.func leaf()\n{\nret;\n}\n" +
		".entry one()\n{\n.reg .b32 %r1;\nld.global.b32 %r1, [total];\ncall leaf;\nneg.s32 %r1, %r1;\n"
	secondHalf = "abs.s32 %r1, %r1;\n}\n.global .b32 late;\n" +
		".entry one_more()\n{\n.reg .b32 %r1;\nst.global.b32 [total], %r9;\ncall leaf;\n}\n"
)

func TestEveryListGrows(t *testing.T) {
	for _, test := range []struct{ name, keys, before, after string }{
		{"search", "/ o n e", "1 result so far", "2 results"},
		{"table", "t", "2 functions so far", "3 functions"},
		{"problems", "!", "so far", "`%r9` is not declared"},
		{"callers", ": 5 enter c", "what has come so far", "Callers 2 calls"},
		{"uses of a variable", ": 4 enter u", "1 so far", "st.global.b32 [total]"},
		{"uses of a register", ": 1 4 enter u", "2 so far", "15 abs.s32"},
		{"memory", "m", "what has come so far", "b32 late"},
		{"profile", "p", "what has come so far", "abs 1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			u, pipe := openPipe(t, 120, 40, firstHalf)
			u.sees("neg.s32").hit(test.keys).sees(test.before).hides(test.after)
			pipe.end(secondHalf)
			u.settle().shows(test.after).hides("so far")
		})
	}
}

func TestAListThatIsComeBackToHasGrown(t *testing.T) {
	u, pipe := openPipe(t, 120, 40, firstHalf)
	u.sees("neg.s32").hit("m").sees("so far").hit("?").sees("Keys")
	pipe.end(secondHalf)
	u.settle().press("?").shows("b32 late").hides("so far")
}

func TestMessagesSayThatMoreMayCome(t *testing.T) {
	u, _ := openPipe(t, 120, 40, firstHalf)
	u.sees("neg.s32").hit("]").shows("There is no other function that way so far.")
	u.hit("/ n e g enter").sees("neg.s32 1 of 1 here so far")
	u.hit("n").sees("Went around the end of what has come so far.")
	u.hit("g y").sees("Copied one as text, as far as it has come.")
}

func TestADiffWaitsForAllOfTheInput(t *testing.T) {
	before := file{"before.ptx", firstHalf + secondHalf}
	u, pipe := openPipe(t, 120, 40, firstHalf, since(t, before))
	u.sees("neg.s32").shows("Comparing")
	pipe.end(secondHalf)
	u.settle().shows("0 differ, 3 the same")
}

func TestSearchReachesEveryResult(t *testing.T) {
	text := header
	for i := range 450 {
		text += fmt.Sprintf(".entry sddmm_%03d() { ret; }\n", i)
	}
	u := open(t, 100, 30, file{"k.ptx", text + ".entry bsr_sddmm_kernel() { ret; }\n"})
	u.hit("/").types("sddmm").settle().shows("451 results", "1 of 452")
	u.press(strings.Repeat("pgdown ", 25)).shows("251 of 452", "sddmm_249")
	u.press(strings.Repeat("pgdown ", 25)).shows("452 of 452")
	u.press("enter").at(".entry bsr_sddmm_kernel")
}
