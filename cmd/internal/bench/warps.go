//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"ptxview/cmd/internal/terminal"
	"ptxview/model"
	"ptxview/views/style"
)

func (b *bench) warps() error {
	r := row{work: "`warps`", peer: "`stats`", targets: []target{within(5), underMemory(400 * megabyte)}}
	return b.race(r, b.probe(b.ours("warps", b.dump.Name()).answering()), b.probe(b.ours("stats", b.dump.Name())))
}

// swizzle is a loop in which every instruction feeds an address or a branch, so that
// none can be left out, and every value but the counter differs by lane and by turn.
const swizzle = `.version 8.0
.target sm_80
.address_size 64
.entry k() {
	.shared .align 128 .b8 tile[16384];
	.reg .b32 %%r<8>;
	.reg .pred %%p;
	mov.u32 %%r0, %%tid.x;
	mov.u32 %%r1, 0;
	mov.u32 %%r2, tile;
turn:
	mad.lo.u32 %%r3, %%r0, 33, %%r1;
	shr.u32 %%r4, %%r3, 5;
	xor.b32 %%r5, %%r3, %%r4;
	and.b32 %%r6, %%r5, 4095;
	shl.b32 %%r6, %%r6, 2;
	add.u32 %%r6, %%r6, %%r2;
	ld.shared.u32 %%r7, [%%r6];
	add.u32 %%r1, %%r1, 1;
	setp.lt.u32 %%p, %%r1, %d;
	@%%p bra turn;
}
`

// warpsRate follows one kernel, which takes one core.
func (b *bench) warpsRate() error {
	const warps, turns, loopSize = 8, 100_000, 10
	path, err := b.write("swizzle.ptx", func(w io.Writer) error {
		_, err := fmt.Fprintf(w, swizzle, turns)
		return err
	})
	if err != nil {
		return err
	}
	follow := b.ours("warps", "--json", "--block", fmt.Sprint(32*warps), path)
	if err := expectRequests(follow, warps*turns); err != nil {
		return err
	}
	costs, err := medians(b.probe(follow))
	if err != nil {
		return err
	}
	const instructions = warps * turns * loopSize
	rate := instructions / 1e6 / costs[0].time.Seconds()
	b.add(row{
		work:    "`warps`, " + style.Count(instructions) + " warp instructions of one kernel",
		ours:    costs[0],
		note:    fmt.Sprintf(", %.1f million a second", rate),
		targets: []target{{text: "5 million a second", met: func(row) bool { return rate >= 5 }}},
	})
	return nil
}

// expectRequests makes sure that a run is not quick for having cut its loop short.
func expectRequests(follow command, want int) error {
	output, err := exec.Command(follow.args[0], follow.args[1:]...).Output()
	if err != nil {
		return err
	}
	var report struct {
		Functions []struct{ Accesses []struct{ Requests int } }
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return err
	}
	if len(report.Functions) != 1 || len(report.Functions[0].Accesses) != 1 || report.Functions[0].Accesses[0].Requests != want {
		return fmt.Errorf("the access was not followed %d times: %s", want, output)
	}
	return nil
}

// typicalSize is the instructions of the kernel on which the overlays are timed.
const typicalSize = 2000

func isMoreTypical(f, than *model.Function) bool {
	distance := func(f *model.Function) int {
		return max(f.InstructionCount-typicalSize, typicalSize-f.InstructionCount)
	}
	return f.Kind == model.Entry && (than == nil || distance(f) < distance(than))
}

// typicalKernel cuts that kernel out as a file, and returns it with the line of its first global access.
func (b *bench) typicalKernel() (path string, access int, err error) {
	name := "^" + regexp.QuoteMeta(b.dump.typical.Name) + "$"
	slices, err := exec.Command(b.ptxview, "extract", "--slice", "--function", name, b.dump.Name()).Output()
	if err != nil {
		return "", 0, fmt.Errorf("extract: %w", err)
	}
	before, _, _ := strings.Cut(string(slices), "ld.global")
	path, err = b.write("typical.ptx", func(w io.Writer) error {
		_, err := w.Write(slices)
		return err
	})
	return path, strings.Count(before, "\n") + 1, err
}

// markedRow is the cursor's row once the warps have been followed.
var markedRow = regexp.MustCompile(`› *\d+ +(ok|\d+×|\?)`)

func (b *bench) marks() error {
	if b.dump.typical == nil {
		return b.skip("Marks in the margin", "no kernel")
	}
	path, access, err := b.typicalKernel()
	if err != nil {
		return err
	}
	work := "From the start to the marks, a kernel of " + style.Plural(b.dump.typical.InstructionCount, "instruction")
	open := until(b.ours(fmt.Sprint(path, ":", access)), "a mark", markedRow.MatchString)
	return b.race(row{work: work, targets: []target{under(100 * time.Millisecond)}}, timeOnly(open))
}

// keysWithOverlays scrolls with the warps' marks, the live registers and the machine code all on.
func (b *bench) keysWithOverlays() error {
	const work = "A key to its frame, with marks, live registers and SASS"
	if _, err := exec.LookPath("nvdisasm"); err != nil || b.dump.typical == nil {
		return b.skip(work, "no kernel, or no nvdisasm")
	}
	path, access, err := b.typicalKernel()
	if err != nil {
		return err
	}
	return b.addKeys(work, oneFrame, b.ours("--ptxas", fmt.Sprint(path, ":", access)), func(s *terminal.Session) ([]cost, error) {
		if err := s.Type("a"); err != nil {
			return nil, err
		}
		for _, shown := range []string{"LDG", "▁|▂|▃|▄|▅|▆|▇|█"} {
			if _, err := s.WaitUntil(shown, regexp.MustCompile(shown).MatchString); err != nil {
				return nil, err
			}
		}
		return scroll(access)(s)
	})
}
