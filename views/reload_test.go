package views

import (
	"strings"
	"testing"
	"time"
)

func TestWatchKeepsThePlace(t *testing.T) {
	u, rewrite := watch(t, file{"tour.ptx", tour})
	u.line(14)
	for _, unfinished := range []string{"", tour[:40], strings.Split(tour, "%r1, 1;")[0]} {
		rewrite(unfinished).at("setp.lt").shows("incomplete", "out of date")
	}
	rebuilt := "// new\n// lines\n" + strings.Replace(tour, "%r1, 9", "%r1, 7", 1)
	rewrite(rebuilt)
	rewrite(rebuilt) // the same again is no new build
	u.at("setp.lt.u32 %p1, %r1, 7").shows("Reloaded").hides("out of date")
	u.press("D").shows("-14 setp.lt.u32 %p1, %r1, 9;", "+16 setp.lt.u32 %p1, %r1, 7;")
	rewrite(tour).shows("-16 setp.lt.u32 %p1, %r1, 7;", "+14 setp.lt.u32 %p1, %r1, 9;")
}

func TestAReloadDropsAllOfTheLastLoad(t *testing.T) {
	u, rewrite := watch(t, file{"tour.ptx", tour})
	first := u.load
	u.line(13).press("u").shows("Uses of %r1", "1 error")
	rewrite(strings.Replace(tour, "%r9", "%r2", 1)).hides("Uses of").hides("1 error")
	u.press("backspace").shows("nothing to go back to")
	if first.Tasks.Context.Err() == nil {
		t.Error("the first load's tasks go on")
	}
}

func TestTheTableOutlastsAReload(t *testing.T) {
	u, rewrite := watch(t, file{"tour.ptx", tour})
	u.press("t").answer("/", "w").shows("1 function with w")
	rewrite(tour + ".entry wide() { ret; }\n").shows("2 functions with w")
	rewrite(strings.Split(tour, "}\n.version")[0] + "}\n").shows("0 functions with w")
}

func TestTheCursorsPartEndsWithItsStatement(t *testing.T) {
	for name, padding := range map[string]string{"small": "", "read in the background": longRun} {
		t.Run(name, func(t *testing.T) {
			kernel := func(statement string) string {
				return header + ".entry k()\n{\n.reg .b32 %r<4>;\n" + statement + "\n" + padding + "}\n"
			}
			u, rewrite := watch(t, file{"k.ptx", kernel("mad.lo.s32 %r1, %r2, %r2, %r3;")})
			u.line(7).press("h").pointsAt("%r3")
			rewrite(kernel("mad.lo.s32 %r1, %r2, %r2, %r0;")).pointsAt("%r0")
			rewrite(kernel("mov.u32 %r1, 7;")).at("mov").pointsAt("").press("o").shows("Origins of %r1")
		})
	}
}

var smallAndLarge = header + ".entry a()\n{\n.reg .b32 %r<4>;\nmad.lo.s32 %r1, %r2, %r2, %r3;\n}\n" +
	".entry _Z1bv()\n{\n.reg .b32 %r1;\n.loc 1 5 1\nmov.u64 %rd1, _Z1bv;\n" + longRun + "}\n.file 1 \"b.cu\"\n"

func TestThePartStaysBehindWhileTheNextFunctionIsRead(t *testing.T) {
	u := open(t, 200, 50, file{"k.ptx", smallAndLarge})
	u.line(7).press("h").pointsAt("%r3")
	u.hit("]").shows("Reading").pointsAt("")
	u.press("o").at(".entry _Z1bv").shows("there is no name under the cursor")
}

func TestTogglesHoldWhileAFunctionIsRead(t *testing.T) {
	u := open(t, 200, 50, file{"k.ptx", smallAndLarge})
	u.hit("]").shows("Reading")
	u.press("S r").shows(".loc 1 5 1", "mov.u64 %rd1, _Z1bv;").hides("b.cu:5")
}

func TestAPageStillComesAfterEscape(t *testing.T) {
	u := open(t, 100, 30, file{"k.ptx", smallAndLarge})
	u.hit(": 2 0 enter").shows("Reading")
	u.keyboard.lastHandled = time.Time{}
	u.hit("esc ?").shows("Keys")
	u.press("?").at("add.s32")
}
