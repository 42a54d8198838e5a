package warp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

// lanesOfD runs statements in one warp, after a set-up, and returns what each lane then has in %d.
func lanesOfD(t *testing.T, setUp, statements string) []string {
	t.Helper()
	text := header + ".entry k() { .reg .pred %p, %q;\n" + setUp + "\n" + statements + "\nmov.b32 %d, %d; }"
	m := parse(t, text)
	last := strings.Count(text, "\n") + 1
	options := Options{Launch: launchOf(t, "block=32"), Watch: func(line int) bool { return line == last }}
	d := NewFollower(m, options).Kernel(t.Context(), open(t, m, "")).Registers()[0]
	var lanes []string
	for lane := range Lanes {
		lanes = append(lanes, strings.TrimPrefix(d.Text(lane), "0x"))
	}
	return lanes
}

// checkInteger runs a row twice: with its inputs the same in all lanes, and in lane 5 alone.
func checkInteger(t *testing.T, row map[string]string) {
	t.Helper()
	for _, set := range []string{"mov.b%s %%%c, 0x%s; ", "selp.b%s %%%c, 0x%s, 1, %%five; "} {
		setUp := ".reg .pred %five; .reg .b32 %lane; mov.u32 %lane, %laneid; setp.eq.u32 %five, %lane, 5; "
		for i, bits := range strings.Split(row["bits"], ",") {
			name := "dabce"[i]
			setUp += fmt.Sprintf(".reg .b%s %%%c; ", bits, name)
			if i > 0 {
				setUp += fmt.Sprintf(set, bits, name, row[string(name)])
			}
		}
		if got := lanesOfD(t, setUp, row["statement"])[5]; got != row["d"] {
			t.Errorf("%v gives %s", row, got)
		}
	}
}

func TestIntegersAreWhatPtxasFolds(t *testing.T) {
	for _, row := range fixture.Oracle(t, "integers") {
		checkInteger(t, row)
	}
}

func TestIntegersThatPtxasDoesNotFold(t *testing.T) {
	for _, row := range fixture.Rows(t, fixture.Read(t, "testdata/integers-by-the-manual.tsv")) {
		checkInteger(t, row)
	}
}

func TestWarpWideInstructions(t *testing.T) {
	hex := func(n int) string { return fmt.Sprintf("%x", uint32(n)) }
	choose := func(first bool, a, b int) int { return map[bool]int{true: a, false: b}[first] }
	const marked = " @!%p add.u32 %d, %d, 1000;"
	for statements, want := range map[string]func(lane int) int{
		"shfl.sync.up.b32 %d|%p, %a, 3, 0, -1;" + marked:                                 func(l int) int { return choose(l >= 3, l-3, l+1000) },
		"shfl.sync.up.b32 %d|%p, %a, 3, 0x1800, -1;" + marked:                            func(l int) int { return choose(l%8 >= 3, l-3, l+1000) },
		"shfl.sync.down.b32 %d|%p, %a, 5, 31, -1;" + marked:                              func(l int) int { return choose(l < 27, l+5, l+1000) },
		"shfl.sync.down.b32 %d|%p, %a, 5, 0x101f, -1;" + marked:                          func(l int) int { return choose(l%16 < 11, l+5, l+1000) },
		"shfl.sync.bfly.b32 %d, %a, 6, 31, -1;":                                          func(l int) int { return l ^ 6 },
		"shfl.sync.bfly.b32 %d|%p, %a, 8, 0x181f, -1;" + marked:                          func(l int) int { return choose(l&8 != 0, l^8, l+1000) },
		"shfl.sync.idx.b32 %d, %a, 34, 0x1c1f, -1;":                                      func(l int) int { return l&^3 | 2 },
		"not.b32 %d, %a; shfl.sync.idx.b32 %d, %a, %d, 31, -1;":                          func(l int) int { return 31 - l },
		"setp.lt.u32 %p, %a, 5; vote.sync.ballot.b32 %d, !%p, -1;":                       func(int) int { return ^31 },
		"setp.lt.u32 %p, %a, 5; vote.sync.any.pred %q, %p, -1; selp.b32 %d, 1, 0, %q;":   func(int) int { return 1 },
		"setp.lt.u32 %p, %a, 5; vote.sync.all.pred %q, %p, -1; selp.b32 %d, 1, 0, %q;":   func(int) int { return 0 },
		"setp.gt.u32 %p, %a, 50; vote.sync.uni.pred %q, %p, -1; selp.b32 %d, 1, 0, %q;":  func(int) int { return 1 },
		"shr.u32 %d, %a, 2; match.any.sync.b32 %d, %d, -1;":                              func(l int) int { return 15 << (l &^ 3) },
		"shr.u32 %d, %a, 2; match.all.sync.b32 %d|%p, %d, -1;" + marked:                  func(int) int { return 1000 },
		"shr.u32 %d, %a, 5; match.all.sync.b32 %d|%p, %d, -1;" + marked:                  func(int) int { return -1 },
		"redux.sync.add.u32 %d, %a, -1;":                                                 func(int) int { return 496 },
		"sub.s32 %d, %a, 9; redux.sync.min.s32 %d, %d, -1;":                              func(int) int { return -9 },
		"sub.s32 %d, %a, 9; redux.sync.max.u32 %d, %d, -1;":                              func(int) int { return -1 },
		"setp.lt.u32 %p, %a, 4; selp.b32 %d, 15, ~15, %p; redux.sync.or.b32 %d, %a, %d;": func(l int) int { return choose(l < 4, 3, 31) },
		"elect.sync %d|%p, -1;" + marked:                                                 func(l int) int { return choose(l == 0, 0, 1000) },
		"mov.u32 %d, 7; setp.lt.u32 %p, %a, 4; @%p bra X; activemask.b32 %d; X:":         func(l int) int { return choose(l < 4, 7, ^15) },
		"mov.u32 %d, %lanemask_lt;":                                                      func(l int) int { return 1<<l - 1 },
		"mov.u32 %d, %lanemask_ge;":                                                      func(l int) int { return -1 << l },
	} {
		var lanes []string
		for lane := range Lanes {
			lanes = append(lanes, hex(want(lane)))
		}
		if got := lanesOfD(t, ".reg .b32 %d, %a; mov.u32 %a, %laneid;", statements); !slices.Equal(got, lanes) {
			t.Errorf("%s\n got %v\nwant %v", statements, got, lanes)
		}
	}
}
