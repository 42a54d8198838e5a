package ncu

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/profile"
	"ptxview/model/sass"
	"ptxview/parser/load"
	"ptxview/testdata/fixture"
	"ptxview/testdata/fixture/madeup"
)

var disassembled sync.Map // of a cubin to its code

func disassemble(t *testing.T, cubin []byte) map[string]*sass.Code {
	t.Helper()
	if known, ok := disassembled.Load(string(cubin)); ok {
		return known.(map[string]*sass.Code)
	}
	all := map[string]*sass.Code{}
	listing := output(t, fixture.Tool(t, "nvdisasm"), "-c", "-gp", write(t, "k.cubin", cubin))
	for code, err := range sass.Read(bytes.NewReader(listing)) {
		if err != nil {
			t.Fatal(err)
		}
		all[code.Name] = code
	}
	disassembled.Store(string(cubin), all)
	return all
}

func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func assemble(t *testing.T, ptx string, flags ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "k.cubin")
	output(t, fixture.Tool(t, "ptxas"), append(flags, "-lineinfo", ptx, "-o", path)...)
	return []byte(fixture.Read(t, path))
}

func codeOf(cubin []byte) *profile.Code {
	data := io.NewSectionReader(bytes.NewReader(cubin), 0, int64(len(cubin)))
	return (&profile.Binary{Report: new(profile.Report), Data: data}).Code()
}

var classes = map[string]class{
	"BAR": barrier, "BRA": branch, "EXIT": stop, "RET": stop, "DEPBAR": dependency,
	"LD": memory, "LDG": memory, "LDL": memory, "ST": memory, "STG": memory, "STL": memory, "LDGSTS": memory,
	"LDGDEPBAR": memory, "ATOM": memory, "ATOMG": memory, "RED": memory, "REDG": memory, "SYNCS": memory,
	"TEX": memory, "TLD": memory, "TLD4": memory, "SULD": memory, "SUST": memory,
}

func TestInstructionsAndLinesAreReadAsNvdisasmReadsThem(t *testing.T) {
	for _, gpu := range []string{"sm_75", "sm_80", "sm_90", "sm_100", "sm_120"} {
		t.Run(gpu, func(t *testing.T) {
			samples := []string{"testdata/waits.ptx"}
			if gpu != "sm_75" {
				samples = append(samples, fixture.Sample("mma.ptx"), fixture.Sample("calls.ptx"), fixture.Sample("wave.ptx"))
			}
			for _, sample := range samples {
				cubin := assemble(t, sample, "-arch="+gpu)
				code := codeOf(cubin)
				for name, listing := range disassemble(t, cubin) {
					symbol, _ := code.Symbol(profile.Function{Name: name})
					agreesWithListing(t, code, symbol, listing)
				}
			}
		})
	}
}

func agreesWithListing(t *testing.T, code *profile.Code, symbol profile.Symbol, listing *sass.Code) {
	m := decode(code, symbol)
	for i, in := range listing.Instructions {
		s := m.steps[i]
		_, line := code.PTXAt(symbol.Section, uint64(in.Address))
		ends := (s.class == branch && in.Opcode == "BRA" && in.Operands[0] == '`' || s.class == stop && in.Opcode != "EXIT.KEEPREFCOUNT") && in.Guard == ""
		if s.class != classes[sass.Stem(in.Opcode)] || s.goesOn == ends || in.Line != 0 && line != in.Line {
			t.Errorf("%s, %04x %s of line %d: %+v of line %d", listing.Name, in.Address, &in, in.Line, s, line)
		}
		if _, label, ok := strings.Cut(in.Operands, "`("); ok && s.class == branch {
			to := slices.IndexFunc(listing.Instructions, func(other sass.Instruction) bool {
				return slices.Contains(other.Labels, strings.TrimSuffix(label, ")"))
			})
			if !slices.Contains(m.jumpsTo[to], i) {
				t.Errorf("%s, %04x %s does not lead to instruction %d", listing.Name, in.Address, &in, to)
			}
		}
	}
}

// everywhere makes a launch in which each instruction ran once, and stalled for a reason.
func everywhere(t *testing.T, cubin []byte, kernel, reason string) *Run {
	t.Helper()
	const start = 0x1000
	symbol, _ := codeOf(cubin).Symbol(profile.Function{Name: kernel})
	ones := map[uint64]uint64{}
	for offset := uint64(0); offset < symbol.Size; offset += instructionSize {
		ones[start+offset] = 1
	}
	counters := map[string]map[uint64]uint64{"inst_executed": ones, "smsp__pcsamp_warps_issue_stalled_" + reason: ones}
	report := madeup.New().Cubin(madeup.Cubin{Code: cubin}).Launch(madeup.Launch{Name: kernel, Entries: []uint64{start}, Counters: counters})
	return Measure(launchesIn(t, write(t, "k.ncu-rep", report.Bytes))[0])
}

// In the fixture, "// waits REASON TEXT" marks a line that waits for one which starts with TEXT.
func TestWhatALineWaitsFor(t *testing.T) {
	for _, gpu := range []string{"sm_75", "sm_90", "sm_120"} {
		cubin := assemble(t, "testdata/waits.ptx", "-arch="+gpu)
		for i, text := range strings.Split(fixture.Read(t, "testdata/waits.ptx"), "\n") {
			_, mark, ok := strings.Cut(text, "// waits ")
			if !ok {
				continue
			}
			reason, want, _ := strings.Cut(mark, " ")
			run := everywhere(t, cubin, "waits", reason)
			var got []string
			for _, place := range PlacesOf(run.Awaited(run.At(run.Binary().FirstPTX(), i+1).Instructions, reason)) {
				got = append(got, place.PTX.Text(place.Number))
			}
			if !slices.ContainsFunc(got, func(text string) bool { return strings.HasPrefix(text, want) }) || len(got) > 2 {
				t.Errorf("%s: line %d waits for %q, want %s", gpu, i+1, got, want)
			}
		}
	}
}

func eachInstruction(ctx context.Context, t *testing.T, path string, visit func(*analysis.Function, int)) {
	t.Helper()
	for m, err := range (load.Request{Paths: []string{path}}).Modules(ctx) {
		if err != nil {
			t.Fatal(err)
		}
		for _, outline := range m.Functions {
			err := analysis.New(m).Visit(outline, func(f *analysis.Function) {
				for i, s := range f.Body.Statements {
					if s.Kind == model.Instruction {
						visit(f, i)
					}
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

// A cubin's PTX has lost its .loc lines, and here the file that it was made from has them.
func TestSourceLinesAreRecovered(t *testing.T) {
	all, found, wrong := 0, 0, 0
	for _, name := range []string{"transpose.ptx", "matmul.ptx", "wave.ptx", "many-registers.ptx", "smooth-before.ptx"} {
		truth := map[int]string{}
		eachInstruction(t.Context(), t, fixture.Sample(name), func(f *analysis.Function, i int) {
			if at := f.Source().At(i); at != nil && at.Number > 0 {
				truth[f.Body.Statements[i].Line] = at.Brief()
			}
		})
		report := madeup.New().Cubin(madeup.Cubin{Code: assemble(t, fixture.Sample(name), "-arch=sm_80")})
		eachInstruction(t.Context(), t, write(t, "k.ncu-rep", report.Bytes), func(f *analysis.Function, i int) {
			line := f.Body.Statements[i].Line
			if truth[line] == "" {
				return
			}
			all++
			if at := f.Source().At(i); at != nil {
				found++
				if at.Brief() != truth[line] {
					wrong++
					t.Logf("%s:%d is from %s, not %s", name, line, truth[line], at.Brief())
				}
			}
		})
	}
	t.Logf("of %d statements, %d have a source line, and %d of those the wrong one", all, found, wrong)
	if 100*found < 85*all || 100*wrong > 2*found {
		t.Fail()
	}
}
