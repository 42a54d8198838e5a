package views

import (
	"strings"
	"testing"

	"ptxview/testdata/fixture"
	"ptxview/testdata/fixture/madeup"
)

// The figures in these reports are made up.
func report(t *testing.T, name string) file { return file{name, string(madeup.Reports(t)[name])} }

func (u *user) command(name string) *user { return u.answer("ctrl+p", name) }

func TestAReportOpensOnTheHottestLineOfItsLongestLaunch(t *testing.T) {
	u := open(t, 160, 50, report(t, "run.ncu-rep")).at("st.global.f32")
	u.shows("launch 2: 9.00 µs", "the longest of 3 launches", "block 32×8, from the profile")
	u.shows("50% of the time, the hottest line", "samples 500", "executed 1,000", "32 of 32 active", "sectors 4,000, the ideal")
	u.shows("29% ok st.shared.f32", "memory wait 100% on line 48")
}

func TestALineOnTheCommandLineComesBeforeTheHottest(t *testing.T) {
	u := open(t, 160, 50, report(t, "run.ncu-rep"), func(c *Config) { c.Input, c.Line = "run.ncu-rep", 48 })
	u.at("ld.global").shows("Line 54 waits for it, 29% of the time")
}

func TestAKeyStepsThroughTheHottestLines(t *testing.T) {
	u := open(t, 80, 24, report(t, "run.ncu-rep"))
	u.press("H").at("st.shared.f32").press("H").at("ld.shared.f32")
	u.shows("20% 32× ld.shared.f32", "32-way bank conflict", "The report measured the same", "tile + 128·tid.x", "bank 0")
	u.press("backspace").at("st.shared.f32").press("H H H").at("st.global.f32")
	u.line(48).press("H").at("st.global.f32")
	u.command("hottest lines").shows("Hottest lines of launch 2").press("j").at("st.shared.f32")
}

func TestEnterGoesToWhatALineWaitsFor(t *testing.T) {
	u := open(t, 160, 50, report(t, "run.ncu-rep")).shows("on line 62")
	u.press("enter").at("ld.shared.f32").shows("enter what it waits for").press("enter").at("bar.sync")
}

func TestALaunchCanBePicked(t *testing.T) {
	u := open(t, 80, 24, report(t, "run.ncu-rep")).command("launches")
	u.shows("3 measured, in order", "1 8.00 µs 5×25 32×8 16 75% - - transpose")
	u.press("k enter").shows("launch 1: 8.00 µs")
	u.press("] ]").shows("not profiled").press("H").shows("No launch ran this code")
	u.press("[").shows("launch 0: 4.00 µs").press("[").shows("launch 1: 8.00 µs")
	u.command("launches").press("s").shows("the longest first").press("enter").shows("launch 2")
	u.press("p").shows("Measured launch 2", "50% shared or math wait", "all 3 launches")
}

func TestWhereMeasuredAndWorkedOutDifferBothShow(t *testing.T) {
	launch := madeup.LaunchOf(madeup.Padded, 4000)
	for address := range launch.Counters["memory_l1_wavefronts_shared"] {
		launch.Counters["memory_l1_wavefronts_shared"][address] = 2000
	}
	launch.Block = [3]uint64{32, 4, 1}
	u := open(t, 120, 24, file{"run.ncu-rep", string(madeup.New().Cubin(madeup.Transpose(t)).Launch(launch).Bytes)})
	u.shows("block 32×4", "No bank conflict", "Measured 2× the ideal wavefronts", "out 1×")
}

func TestTheSourceAndTheMachineCodeHaveHeat(t *testing.T) {
	assembler := fixture.Tool(t, "ptxas")
	u := open(t, 200, 50, report(t, "run.ncu-rep"), func(c *Config) { c.Assembler.Path = assembler })
	u.press("s a").shows("share of the time", "70% 7 out[", "from the report", "50% 0150 STG.E")
}

func TestAPartialReportShowsWhatItHas(t *testing.T) {
	open(t, 120, 30, report(t, "uncounted.ncu-rep")).shows("Measured in launch 0", "--section SourceCounters")
	open(t, 120, 30, report(t, "ranges.ncu-rep")).at("st.global.f32").shows("launch 0: 13.0 µs", "50%")
	open(t, 120, 30, report(t, "cut.ncu-rep")).shows("launch 1: 8.00 µs", "cut short")
	open(t, 120, 30, report(t, "codeless.ncu-rep")).shows("9.00 µs", "--import-sass yes")

	u := open(t, 120, 30, report(t, "mixed.ncu-rep")).shows("no PTX: scale", "nvcc -lineinfo")
	u.press("j enter").at("st.global.f32")

	u = open(t, 120, 30, report(t, "bare.ncu-rep")).shows("Launches", "nvcc -lineinfo")
	u.press("enter").shows("Hottest machine instructions", "50% 0150").press("esc esc").shows("There is no PTX")
	u.press("H t p m s a W R i ! j enter esc esc ] [ tab tab / esc D = e esc y").command("launches").shows("2.00 µs")
}

func TestANewReportOfTheSameCodeIsReloaded(t *testing.T) {
	faster := report(t, "faster.ncu-rep")
	u, rewrite := watch(t, report(t, "run.ncu-rep"))
	u.sees("9.00 µs")
	rewrite(faster.text).sees("4.50 µs")
}

func TestALoopHasItsShareFoldedToo(t *testing.T) {
	u := open(t, 120, 40, file{"run.ncu-rep", string(madeup.Loops(t))}).at("st.volatile")
	u.shows("OUTER: 90% of the time", "INNER: 60% of the time")
	u.press("z").shows("60% │ ▸ INNER").press("p").shows("Hot loops", "90% line 9")
}

func TestAReportsTextStaysText(t *testing.T) {
	const title = "\x1b]0;title\a"
	cubin, launch := madeup.Transpose(t), madeup.LaunchOf(madeup.Plain, 9000)
	cubin.Sources = map[string]string{"src/transpose.cu": strings.Repeat("source"+title+"\n", 20)}
	launch.Counters["smsp__pcsamp_warps_issue_stalled_odd"+title] = launch.Counters["inst_executed"]
	named := launch
	named.Name, named.Reference = "named"+title, 2
	u := open(t, 160, 40, file{"run.ncu-rep", string(madeup.New().Cubin(cubin).Launch(launch).Launch(named).Bytes)})
	for _, step := range [][2]string{{"H", "odd"}, {"s", "source"}, {"p", "odd"}, {"ctrl+p l a u n c h e s enter", "named"}, {"j enter", "named"}} {
		if u.press(step[0]).shows(step[1]); strings.Contains(u.View(), "\x1b]") {
			t.Errorf("after %s the screen has an escape from the report", step[0])
		}
	}
}
