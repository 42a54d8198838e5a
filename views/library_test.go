package views

import (
	"fmt"
	"strings"
	"testing"
)

// library has a family of 12 instances over two modules, with a kernel of its own in each.
func library() file {
	var text strings.Builder
	for module, kind := range []struct{ mangled, ptx string }{{"f", "f32"}, {"d", "f64"}} {
		fmt.Fprintf(&text, "%s.entry plain_%d() { ret; /* 49152 bytes */ }\n", header, module)
		for size := 1; size <= 6; size++ {
			fmt.Fprintf(&text, ".entry _ZN3lib5csrmvI%siLi%dEEEvv() {\n.reg .%s x;\n", kind.mangled, size, kind.ptx)
			fmt.Fprintf(&text, ".shared .b8 _ZZN3lib5csrmvI%siLi%dEEEvvE4tile[4];\n", kind.mangled, size)
			text.WriteString(strings.Repeat("neg."+kind.ptx+" x, x;\n", size) + "ret;\n}\n")
		}
	}
	return file{"lib.ptx", text.String()}
}

func TestTheTableHasARowForAFamily(t *testing.T) {
	u := open(t, 100, 30, library()).press("t").shows("3 families of 14 functions", "csrmv ×12 7 6")
	u.shares("^\\| `lib::csrmv` +\\| +12 \\| +7 ", "the most that any")
	u.press("j enter").shows("lib::csrmv", "12 instances", "<1> <3> instr", "float 1 2", "double 6 7 6").hides("<2>")
	u.answer("/", "!float").shows("6 instances").hides("float 1")
	u.press("esc").shows("3 families of 14 functions")
	u.press("z").shows("14 functions", "csrmv<double, int, 6>()").hides("families")
	u.press("t").hides("Kernel table")
}

func TestSearchHasARowForAFamily(t *testing.T) {
	u := open(t, 100, 30, library())
	u.hit("/").types("csrmv").settle().shows("family lib::csrmv ×12", "variable lib::csrmv::tile ×12", "2 results")
	u.types(" !float").settle().shows("family lib::csrmv ×6")
	u.press("enter").shows("6 instances with !float")
	u.press("esc").hides("instances")
	u.answer("/", "csrmw").shows("12 instances")
	u.press("G enter").at(".entry _ZN3lib5csrmvIdiLi6E")
}

func TestSearchFindsPlainText(t *testing.T) {
	u := open(t, 100, 30, library()).press("]")
	u.hit("/").types("49152 BYTES").settle().shows("text .entry plain_0() { ret; /* 49152 bytes */ } 2 lines")
	u.press("enter").shows("plain_1")
	u.press("n").shows("Went around")
	u.hit("/").types("49153").settle().shows("no line that text")

	openTour(t).answer("/", "%rd1").at("ld.param.u64 %rd1")
}

func TestAParameterSaysWhatIsDoneWithIt(t *testing.T) {
	u := open(t, 140, 40, sample(t, "smooth-before.ptx")).shows("read float const* in", "written float* out", "value int n")
	u.line(16).press("enter").shows("Accesses through in", "3 instructions").at("ld.global.f32")
	u.press("m j enter").shows("Accesses through out", "1 instruction").at("st.global.f32")

	openTour(t).line(29).shows(".param .b32 x value").hides("twice value")
}

func TestAPointerThatEscapesIsNotOnlyRead(t *testing.T) {
	text := header + `.global .u64 kept;
.entry k(.param .u64 p) {
.reg .b64 a; .reg .b32 x;
ld.param.u64 a, [p];
ld.global.u32 x, [a];
st.global.u64 [kept], a;
}`
	open(t, 100, 30, file{"k.ptx", text}).press("m").shows("p escapes").press("enter").shows("p escapes: ", "st.global.u64")
}
