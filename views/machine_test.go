package views

import (
	"os"
	"os/exec"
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
for name in k j; do cat <<END
.section .text.$name,"ax",@progbits
                                    // |    0000  |
                                    // |  # 0123  |
//## File ".nv_debug_ptx_txt", line 7
/*0000*/ IADD3 R1, R1, 0x1, RZ ;    // |  1  x    |
/*0010*/ STL [R1], R0 ;             // |  2 vv    |
//## File ".nv_debug_ptx_txt", line 9
/*0020*/ LDL R2, [R1] ;             // |  3  v^:  |
/*0030*/ @P0 EXIT ;                 // |  1  :    |
END
done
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
	u.press("A").shows("regs stack spill-st", "k sm_80 3 10 8 4 4 4", "j sm_80 3 11 8 4 4 4", "ptxas -arch=sm_80")
	u.press("l l enter").shows("Profile of k", "10 registers", "spills 4 B out, 4 B in", "Occupancy on sm_80", "limited by warps")
	u.shows("Machine code 4 instructions", "local loads 32 1")
}

func TestTheSASSAndTheListingFollowEachOther(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t))
	u.line(7).press("a").shows("•0000 IADD3")
	u.press("tab j j j").at("ret").shows("•0030 @P0 EXIT", "unofficial: End the thread")
	u.line(1).shows("Move into a function")
}

func TestALineWithoutSASSShowsTheNearestThatHasSome(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t))
	u.line(8).press("a").shows("line 8 has no code of its own: this is line 9")
	u.press("tab").shows("unofficial: Load from local memory, 32 bits")
}

func TestTheSASSCanBeSearched(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t))
	u.line(7).press("a tab").answer("/", "[r1]").shows("[r1] 1 of 2 here", "Store to local memory")
	u.press("n").at("ret").shows("2 of 2 here")
	u.press("n").at("add").press("N").at("ret")
	u.press("esc").hides("of 2 here").shows("0020 LDL")
	u.answer("/", "HMMA").press("n").shows("Nothing in this function's SASS matches HMMA")
}

func TestTheSASSCanBeCopied(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t))
	copied := u.line(7).press("a").press("tab v j y").shows("Copied 2 lines of SASS").press("Y").copied()
	const record = `"instructions":[{"address":16,"opcode":"STL","operands":"[R1], R0","line":7,"spill":true,"live":2}]`
	if len(copied) != 2 || copied[0] != "/*0000*/ IADD3 R1, R1, 0x1, RZ ;\n/*0010*/ STL [R1], R0 ;" || !strings.Contains(copied[1], record) {
		t.Errorf("copied %q", copied)
	}
}

func TestAQueryOnTheMachineCodeRunsTheAssembler(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t))
	u.hit("f").types("sass:exit").settle().shows("enter runs ptxas")
	u.press("enter").at("ret").shows("sass:exit 1 of 1 here")
	u.hit("f").types("is:spill").settle().shows("2 matches in 1 function")
}

func TestAQueryNeverSaysNoneForLackOfTheAssembler(t *testing.T) {
	none := func(c *Config) { c.Assembler.Path = filepath.Join(t.TempDir(), "absent") }
	u := open(t, 200, 60, file{"k.ptx", tenLines}, none)
	u.answer("f", "!is:spill").shows("cannot run").hides("No instruction matches").hides("•")

	u = open(t, 200, 60, file{"k.ptx", tenLines + strings.Replace(tenLines, "add.s32 %r1", "add.s32 %r9", 1)}, withFakeTools(t))
	u.answer("f", "sass:HMMA").shows("No instruction matches sass:HMMA, with 1 function not assembled")
}

func TestEnterOnAFigureListsTheSpills(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t))
	u.press("t A").press("l l l enter").shows("Spills of k", "1 store, 1 load outside loops on 2 lines of the PTX")
	u.press("enter j").at("ret").shows("1 load", "ret; peak: 3 live registers refill ×1", "became 2 machine instructions: 1 LDL")
}

func TestTheLiveRegistersAreRealWithTheTools(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t))
	u.press("R").at("ret").shows("peak: 3 live registers", "7 add.s32 %r1, %r1, 1; R1", "9 ret; R2").hides("estimated")
}

func TestTheLiveRegistersAreEstimatedWithoutThem(t *testing.T) {
	none := func(c *Config) { c.Assembler.Path = filepath.Join(t.TempDir(), "absent") }
	u := open(t, 200, 60, sample(t, "matmul.ptx"), none).hides("█")
	u.press("R").shows("live registers, estimated from the PTX", "█", "from matmul.cu:", "the real count needs ptxas")
	u.answer("ctrl+p", "graph of live").hides("█")
}

func TestTheRestWorksWithoutTheDisassembler(t *testing.T) {
	u := open(t, 200, 60, file{"k.ptx", tenLines}, withFakeTools(t), func(c *Config) {
		if err := os.WriteFile(filepath.Join(filepath.Dir(c.Assembler.Path), "nvdisasm"), []byte("#!/bin/sh\nexit 3"), 0o700); err != nil {
			t.Fatal(err)
		}
	})
	u.press("A").shows("There is no machine code:", "nvdisasm failed")
	u.press("p").shows("10 registers", "spills: 4 B out").hides("Machine code")
	u.press("enter").shows("the spills cannot be placed")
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
	open(t, 200, 80, sample(t, "matmul.ptx"), withIt).press("A p").shows("shared loads 64 2", "Its loops", "Its source lines").
		press("esc s").shows("PTX and SASS per line")
	openTour(t, withIt, atOnce).press("!").shows("24 ptxas: ")
}

// compiled opens what nvcc makes of one of the project's sources.
func compiled(t *testing.T, source string, flags ...string) *user {
	fixture.Tool(t, "nvdisasm")
	output := filepath.Join(t.TempDir(), "built")
	nvcc := exec.CommandContext(t.Context(), fixture.Tool(t, "nvcc"), append(flags, fixture.Sample("src/"+source), "-o", output)...)
	if said, err := nvcc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return open(t, 80, 24, fileAt(t, output), func(c *Config) { c.Assembler.Path = fixture.Tool(t, "ptxas") })
}

func TestThreeKeysLeadToTheSourceLineWithTheMostSpills(t *testing.T) {
	u := compiled(t, "many-registers.cu", "-fatbin", "-lineinfo", "-maxrregcount=32")
	u.press("A").shows("This function spills 896 B")
	u.press("p enter").shows("Spills of k", "77 stores, 10 loads outside loops many-registers.cu:3", "in a loop many-registers.cu:6")
}

func TestTheAssemblersAdviceLeadsTheProfileAndShowsOnItsLine(t *testing.T) {
	u := compiled(t, "serialised-wgmma.cu", "-ptx", "-arch=sm_90a")
	u.press("p A").shows("Worth a look", "(C7508)", "(C7517)").hides("registers fewer")
	u.press("enter").at("setmaxnreg").press("i").shows("ptxas: (C7508)")
}
