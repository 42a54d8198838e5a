package views

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

// The fakes answer in the words of the real tools. A module that holds "%r9" is
// rejected, and one that holds "endless" is never done.
const (
	fakeAssembler = `#!/bin/sh
case "$1" in --version) echo 'release 13.2, V13.2.51'; exit;; esac
text=$(cat "$1")
case "$text" in
*endless*) exec sleep 600;;
*%r9,*) echo "ptxas $1, line 24; error   : Unknown symbol '%r9'" >&2; exit 255;;
esac
lines=$(echo "$text" | wc -l)
for name in $(echo "$text" | sed -n 's/.*\.entry \([A-Za-z0-9_]*\).*/\1/p'); do
	echo "ptxas info    : Compiling entry function '$name' for 'sm_80'"
	echo "ptxas info    : Function properties for $name"
	echo "    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads"
	echo "ptxas info    : Used $((lines % 100)) registers"
done
`
	fakeDisassembler = `#!/bin/sh
cat <<END
.section .text.k,"ax",@progbits
//## File ".nv_debug_ptx_txt", line 7
/*0000*/ IADD3 R1, R1, 0x1, RZ ;
//## File ".nv_debug_ptx_txt", line 9
/*0010*/ @P0 EXIT ;
END
`
	// Its ten lines are ten registers to the fake.
	tenLines = header + ".entry k()\n{\n.reg .b32 %r1;\nadd.s32 %r1, %r1, 1;\nmov.b32 %r1, %r1;\nret;\n}\n"
)

func withFakeTools(t *testing.T) func(*Config) {
	if runtime.GOOS == "windows" {
		t.Skip("the fakes are shell scripts")
	}
	folder := t.TempDir()
	for name, script := range map[string]string{"ptxas": fakeAssembler, "nvdisasm": fakeDisassembler} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return func(c *Config) { c.Assembler.Path = filepath.Join(folder, "ptxas") }
}

func atOnce(c *Config) { c.Assemble = true }

func TestTheAssemblersFiguresReachTheTableAndTheProfile(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines + strings.Replace(tenLines, " k()", " j()\n", 1)}, withFakeTools(t))
	u.press("t").hides("regs").shows("A ptxas")
	u.press("A").shows("regs stack spill-st", "k 3 10 8 4 4", "j 3 11 8 4 4", "ptxas -arch=sm_80")
	u.press("l l enter").shows("Profile of k", "10 registers", "spills 4 B out, 4 B in", "Occupancy on sm_80", "limited by warps")
}

func TestTheSASSAndTheListingFollowEachOther(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t))
	u.line(7).press("a").shows("•0000 IADD3")
	u.press("j").shows("line 8 has no code of its own")
	u.press("tab j").at("ret").shows("•0010 @P0 EXIT")
	u.line(1).shows("Move into a function")
}

func TestTheAssemblersErrorsAreMarkedAndListed(t *testing.T) {
	text := strings.Split(tour, "}\n.version")[0] + "}\n"
	u := open(t, 200, 50, file{"tour.ptx", text}, withFakeTools(t), atOnce)
	u.shows("ptxas rejected the module: ! lists its errors")
	u.press("!").shows("24 ptxas: Unknown symbol '%r9'", "✗ ptxas: Unknown")
}

func TestTheAssemblerCanBeStopped(t *testing.T) {
	u := open(t, 200, 50, file{"k.ptx", tenLines + ".global .b8 endless;\n"}, withFakeTools(t))
	u.hit("A a").shows("ptxas is running…", "x stop ptxas", "Assembling…")
	u.press("x").shows("Stopped assembling", "Press a twice").hides("is running")
}

func TestAReloadAssemblesAgainAndComparesRegisters(t *testing.T) {
	u, rewrite := watch(t, file{"k.ptx", tenLines}, withFakeTools(t), atOnce)
	rewrite(strings.Replace(tenLines, "ret;", "not.b32 %r1, %r1;\nret;", 1))
	u.press("p").shows("11 registers")
	u.press("D").shows("registers: 10 → 11")
}

func TestTheRealAssembler(t *testing.T) {
	path := fixture.Tool(t, "ptxas")
	withIt := func(c *Config) { c.Assembler.Path = path }
	u := open(t, 200, 60, sample(t, "saxpy.ptx"), withIt, atOnce)
	u.press("t").shows("regs", "ptxas -arch=sm_80")
	u.press("p").shows("10 registers", "Occupancy on sm_80", "limited by warps")
	u.line(46).press("a").shows("•00c0 FFMA")
	u.press("tab j").at("st.global.f32")
	openTour(t, withIt, atOnce).press("!").shows("24 ptxas: ")
}
