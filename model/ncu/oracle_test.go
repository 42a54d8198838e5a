package ncu

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"ptxview/model/profile"
	"ptxview/parser/load"
	"ptxview/testdata/fixture"
)

func launchesIn(t *testing.T, path string) (launches []*profile.Launch) {
	t.Helper()
	for l, err := range (load.Request{Paths: []string{path}}).Launches(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		launches = append(launches, l.Launch)
	}
	return launches
}

func output(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var messages bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = &messages
	command.Env = append(os.Environ(), "HOME="+t.TempDir(), "PYTHONDONTWRITEBYTECODE=1")
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s%.2000s", command, err, printed, &messages)
	}
	return printed
}

// published returns the reports in $PTXVIEW_PUBLISHED. They are other people's, so no test needs them.
func published() []string {
	folder := os.Getenv("PTXVIEW_PUBLISHED")
	if folder == "" {
		return nil
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.ncu-rep"))
	return paths
}

func TestEveryInstructionHasTheOraclesFigures(t *testing.T) {
	samples, _ := filepath.Glob(filepath.Join(fixture.Nsight(t, "extras/samples"), "*", "*.ncu-rep"))
	if len(samples) == 0 {
		t.Fatal("Nsight Compute has no samples")
	}
	for _, path := range append(samples, published()...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			agreesWithOracle(t, path)
			saved := filepath.Join(t.TempDir(), "saved.ncu-repz")
			output(t, fixture.Nsight(t, "ncu"), "--import", path, "--export", saved)
			agreesWithOracle(t, saved)
		})
	}
}

type oracleLaunch struct {
	Name         string
	Duration     float64
	Instructions map[uint64]struct {
		Of          [profile.Stalled]int64
		Stalls      map[string]int64
		PTX, Source string
	}
}

func agreesWithOracle(t *testing.T, path string) {
	var oracle []oracleLaunch
	printed := output(t, fixture.Nsight(t, "../bin/python3"), "testdata/oracle.py", fixture.Nsight(t, "extras/python"), path)
	if err := json.Unmarshal(printed, &oracle); err != nil {
		t.Fatal(err)
	}
	instructions, disputed, elsewhere := 0, 0, 0
	sources := nvdisasmSources{}
	for _, l := range launchesIn(t, path) {
		// The oracle has the launches by stream.
		duration, known := l.Fact(profile.Duration)
		i := slices.IndexFunc(oracle, func(o oracleLaunch) bool { return o.Name == l.Name && (!known || o.Duration == duration) })
		if i < 0 {
			t.Fatalf("the oracle has no launch of %s that takes %v", l.Name, duration)
		}
		want, run := oracle[i], Measure(l)
		oracle = slices.Delete(oracle, i, i+1)
		if run.Err != nil || len(run.Instructions) != len(want.Instructions) {
			t.Fatalf("launch %d has %d instructions, want %d: %v", l.Index, len(run.Instructions), len(want.Instructions), run.Err)
		}
		for _, in := range run.Instructions {
			instructions++
			want, stalls := want.Instructions[in.Address], map[string]int64{}
			for _, stall := range in.Stalls {
				stalls[stall.Reason] = stall.Samples
			}
			text := ""
			if in.Place.Number > 0 {
				text = in.Place.PTX.Text(in.Place.Number)
			}
			if !comesFrom(in.Source, want.Source) {
				elsewhere++
				if other := sources.of(t, in); !comesFrom(in.Source, other) {
					t.Fatalf("launch %d, %#x: %v, want %s, or nvdisasm's %s", l.Index, in.Offset, in.Source, want.Source, other)
				}
			}
			if text != want.PTX && nvdisasmLine(t, in) == in.Place.Number {
				disputed++
				text = want.PTX
			}
			if in.Of != want.Of || !maps.Equal(stalls, want.Stalls) || text != want.PTX {
				t.Fatalf("launch %d, %#x: %v %q, want %+v", l.Index, in.Offset, in.Counts, text, want)
			}
		}
	}
	if len(oracle) > 0 {
		t.Errorf("%d launches are missing", len(oracle))
	}
	t.Logf("%d instructions; %d have nvdisasm's PTX line and not the oracle's, and %d its source line", instructions, disputed, elsewhere)
}

// comesFrom reports whether a line is in a chain of calls. The oracle names any one of them.
func comesFrom(at *profile.Position, line string) bool {
	if at == nil {
		return line == ""
	}
	return path.Clean(fmt.Sprint(at.File, ":", at.Line)) == path.Clean(line) || at.Caller != nil && comesFrom(at.Caller, line)
}

// nvdisasmSources holds the source lines that nvdisasm gives, by offset. As for PTX, it takes
// the last of the rows for an instruction, and Nsight Compute the first.
type nvdisasmSources map[*Routine]map[uint64]string

var sourceOrOffset = regexp.MustCompile(`//## File "(.*?)", line (\d+)|/\*([0-9a-f]{4,})\*/`)

func (known nvdisasmSources) of(t *testing.T, in *Instruction) string {
	if in.Routine != nil && known[in.Routine] == nil {
		data, err := profile.ReadAll(in.Routine.Binary.Data)
		if err != nil {
			t.Fatal(err)
		}
		index := strconv.Itoa(in.Routine.symbol.Index)
		listing := output(t, fixture.Tool(t, "nvdisasm"), "-c", "-g", "-fun", index, write(t, "k.cubin", data))
		lines, line := map[uint64]string{}, ""
		for _, match := range sourceOrOffset.FindAllStringSubmatch(string(listing), -1) {
			if offset, err := strconv.ParseUint(match[3], 16, 64); err == nil {
				lines[offset] = line
			} else {
				line = match[1] + ":" + match[2]
			}
		}
		known[in.Routine] = lines
	}
	return known[in.Routine][in.Offset]
}

// nvdisasmLine returns the PTX line that nvdisasm gives an instruction. Where the line table
// has two rows for it, Nsight Compute takes the first, which is of a statement with no code.
func nvdisasmLine(t *testing.T, in *Instruction) int {
	if in.Routine == nil {
		return -1
	}
	data, err := profile.ReadAll(in.Routine.Binary.Data)
	if err != nil {
		t.Fatal(err)
	}
	for _, one := range disassemble(t, data)[in.Routine.Name].Instructions {
		if uint64(one.Address) == in.Offset {
			return one.Line
		}
	}
	return -1
}

// TestPublishedFigures holds each line to the table in the corpus, for reports named BLOB.ncu-rep.
func TestPublishedFigures(t *testing.T) {
	if published() == nil {
		t.Skip("needs reports in $PTXVIEW_PUBLISHED")
	}
	var reports []struct {
		Blob     string
		Launches []struct {
			Name  string
			Lines []map[string]int64
		}
	}
	if err := json.Unmarshal([]byte(fixture.Read(t, fixture.Shared(t, "measured/published.json"))), &reports); err != nil {
		t.Fatal(err)
	}
	counters := map[string]profile.Counter{
		"samples": profile.Samples, "executed": profile.Executed, "sectors": profile.Sectors,
		"ideal_sectors": profile.IdealSectors, "wavefronts": profile.Wavefronts, "ideal_wavefronts": profile.IdealWavefronts,
	}
	lines := 0
	for _, report := range reports {
		launches := launchesIn(t, filepath.Join(os.Getenv("PTXVIEW_PUBLISHED"), report.Blob+".ncu-rep"))
		for i, want := range report.Launches {
			run := Measure(launches[i])
			for _, figures := range want.Lines {
				lines++
				got := run.At(run.Binary().FirstPTX(), int(figures["line"]))
				for name, counter := range counters {
					if got == nil || got.Of[counter] != figures[name] {
						t.Fatalf("%s, %s: %+v, want %v", report.Blob, want.Name, got, figures)
					}
				}
			}
		}
	}
	t.Log(lines, "lines")
}
