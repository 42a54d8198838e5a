package warp

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/parser/load"
	"ptxview/testdata/fixture"
)

// recorded is an access as the tables of the corpus give it.
type recorded struct {
	Line            int
	Requests, Lanes int64
	Sectors         int64
	IdealSectors    int64 `json:"ideal_sectors"`
	Wavefronts      int64
	IdealWavefronts int64 `json:"ideal_wavefronts"`
}

// findings returns the access as one for each space that it has figures for.
func (a recorded) findings() (all []Finding) {
	for space, figures := range map[isa.Space][2]int64{isa.Global: {a.Sectors, a.IdealSectors}, isa.Shared: {a.Wavefronts, a.IdealWavefronts}} {
		if figures[0] > 0 {
			all = append(all, Finding{
				Place: Place{Line: a.Line}, Space: space, Runs: max(a.Requests, 1), Lanes: a.Lanes, Count: figures[0], Ideal: figures[1],
			})
		}
	}
	return all
}

// like returns the finding on the same line and in the same space as another, if it has figures.
func (r *Report) like(other *Finding) *Finding {
	i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Line == other.Line && f.Space == other.Space && f.HasFigures() })
	if i < 0 {
		return nil
	}
	return &r.Findings[i]
}

func decode[T any](t *testing.T, name string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(fixture.Read(t, fixture.Shared(t, "measured/"+name))), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestTotalsOfStatedLaunches(t *testing.T) {
	type launch struct {
		Kernel        string
		Block         Extent
		DynamicShared int64 `json:"dynamic_shared"`
		Args          map[string]int64
		Accesses      []recorded
	}
	for _, name := range []string{"global", "shared"} {
		m := parse(t, fixture.Read(t, fixture.Shared(t, "measured/"+name+".ptx")))
		for _, l := range decode[[]launch](t, name+".launches.json") {
			words := fmt.Sprintf("block=%s shared=%d", l.Block.join(","), l.DynamicShared)
			for index, value := range l.Args {
				words += fmt.Sprintf(" %s=%d", index, value)
			}
			r := NewFollower(m, Options{Launch: launchOf(t, words)}).Kernel(t.Context(), open(t, m, l.Kernel))
			for _, access := range l.Accesses {
				want := access.findings()[0]
				got := r.like(&want)
				totals := func(f *Finding) [4]int64 { return [4]int64{f.Runs, f.Lanes, f.Count, f.Ideal} }
				if got == nil || got.IsUnjudged() || totals(got) != totals(&want) {
					t.Errorf("%s, %s: line %d is %+v, and should have %v", l.Kernel, words, want.Line, got, totals(&want))
				}
			}
		}
	}
}

// TestPublishedReports holds the verdicts to what GPUs measured. The reports are other people's,
// so it runs only if $PTXVIEW_PUBLISHED names a folder with each as BLOB.ncu-rep.
func TestPublishedReports(t *testing.T) {
	folder := os.Getenv("PTXVIEW_PUBLISHED")
	if folder == "" {
		t.Skip("needs $PTXVIEW_PUBLISHED")
	}
	type report struct {
		Blob     string
		Launches []struct {
			Name        string
			Block, Grid Extent
			Accesses    []recorded
		}
	}
	var lines, answered, sure, wrong int
	for _, published := range decode[[]report](t, "published.json") {
		for _, l := range published.Launches {
			if len(l.Accesses) == 0 {
				continue
			}
			m := moduleWith(t, filepath.Join(folder, published.Blob+".ncu-rep"), l.Name)
			r := NewFollower(m, Options{Launch: Launch{Block: l.Block, Grid: l.Grid}}).Kernel(t.Context(), open(t, m, l.Name))
			for _, access := range l.Accesses {
				for _, want := range access.findings() {
					lines++
					got := r.like(&want)
					if got != nil {
						answered++
					}
					if got == nil || got.IsUnjudged() {
						continue
					}
					sure++
					if got.IsWasteful() != want.IsWasteful() {
						wrong++
						t.Logf("%s:%d: %s, and measured %s", published.Blob, want.Line, got.Verdict(), want.Verdict())
					}
				}
			}
		}
	}
	t.Logf("%d lines, %d answered, %d with no assumption, and %d of those wrong", lines, answered, sure, wrong)
	if lines == 0 || 100*answered < 85*lines || 100*wrong > sure {
		t.Fail()
	}
}

func moduleWith(t *testing.T, path, kernel string) *analysis.Module {
	t.Helper()
	for m, err := range (load.Request{Paths: []string{path}}).Modules(t.Context()) {
		if err == nil && slices.ContainsFunc(m.Functions, func(f *model.Function) bool { return f.Name == kernel }) {
			return analysis.New(m)
		}
	}
	t.Fatalf("%s has no %s", path, kernel)
	return nil
}

func eachKernel(t *testing.T, paths []string, check func(*analysis.Function, *Report)) {
	t.Helper()
	for m, err := range (load.Request{Paths: paths}).Modules(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		analysed := analysis.New(m)
		follower := NewFollower(analysed, Options{Requests: true})
		_, err = analysis.Collect(t.Context(), analysed, follower.kernelsFor(m.Functions), func(f *analysis.Function) bool {
			check(f, follower.Kernel(t.Context(), f))
			return true
		})
		if err != nil {
			t.Error(m.Name(), err)
		}
	}
}

func expectNoFault(t *testing.T) func(*analysis.Function, *Report) {
	return func(f *analysis.Function, r *Report) {
		for _, fault := range r.Faults {
			t.Errorf("%s: %v", f.Module.Name(), fault.Diagnostic)
		}
		if strings.Contains(r.Budget, "ran out") {
			t.Errorf("%s: %s", f.Module.Name(), r.Budget)
		}
	}
}

func TestNoFaultInTheCorpus(t *testing.T) {
	eachKernel(t, fixture.Corpus(t), func(f *analysis.Function, r *Report) {
		expectNoFault(t)(f, r)
		WriteFormulas(f, r.Block)
	})
}

func TestNoFaultInTheLibraries(t *testing.T) {
	eachKernel(t, []string{fixture.Large(t, "curand.ptx"), fixture.Large(t, "nvjpeg.ptx")}, expectNoFault(t))
}

func TestFaultsFromPublicReports(t *testing.T) {
	for name, want := range map[string]string{
		"column-bank-conflict":             "18: 32-way bank conflict",
		"record-per-thread-store":          "20: uncoalesced: 32 sectors a request, where 8 would do",
		"misaligned-constant-offset":       "12: error: misaligned address",
		"generic-address-in-shared-access": "13: error: a generic address is used as a shared one",
		"under-aligned-variable":           "21: warning: the access needs 8 bytes' alignment, and `scratch` promises 2",
		"barrier-in-both-arms":             "23: error: only 16 of the 32 lanes of warp 0 reach this barrier",
	} {
		got := describe(follow(t, fixture.Read(t, fixture.Shared(t, "faults/launch/"+name+".ptx")), ""))
		if !slices.ContainsFunc(got, func(line string) bool { return strings.HasPrefix(line, want) }) {
			t.Errorf("%s has no %q in %q", name, want, got)
		}
	}
}
