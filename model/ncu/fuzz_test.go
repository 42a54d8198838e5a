package ncu

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ptxview/model/profile"
	"ptxview/parser/input"
	"ptxview/parser/load"
	"ptxview/testdata/fixture/madeup"
)

// readAll does with a report all that a command or the explorer can, and returns its launches and errors.
func readAll(t *testing.T, path string, report []byte) (launches []*profile.Launch, errs []error) {
	t.Helper()
	if err := os.WriteFile(path, report, 0o600); err != nil {
		t.Fatal(err)
	}
	request := load.Request{Paths: []string{path}, Launched: func(l input.Launch) { launches = append(launches, l.Launch) }}
	for _, err := range request.Modules(t.Context()) {
		if err != nil {
			errs = append(errs, err)
		}
	}
	for _, l := range launches {
		run := Measure(l)
		Summary(l)
		run.Sources()
		run.SharesBySource()
		for _, line := range run.Lines() {
			line.PTX.Position(line.Number)
			run.Why(&line.Counts, line.Instructions, (*Instruction).Name)
			if share := run.Share(&line.Counts); !(share >= 0 && share <= 1) {
				t.Fatalf("line %d has a share of %v", line.Number, share)
			}
		}
	}
	return launches, errs
}

func FuzzReport(f *testing.F) {
	reports := madeup.Reports(f)
	for _, name := range slices.Sorted(maps.Keys(reports)) {
		f.Add(reports[name])
	}
	path := filepath.Join(f.TempDir(), "run.ncu-rep")
	f.Fuzz(func(t *testing.T, report []byte) { readAll(t, path, report) })
}

// threeLaunches returns a report, and where each of its launches ends.
func threeLaunches(t *testing.T) (report []byte, ends []int) {
	r := madeup.New().Cubin(madeup.Transpose(t))
	for range 3 {
		ends = append(ends, len(r.Launch(madeup.LaunchOf(madeup.Plain, 1000)).Bytes))
	}
	return r.Bytes, ends
}

func TestACutReportKeepsTheLaunchesBeforeTheCut(t *testing.T) {
	report, ends := threeLaunches(t)
	path := filepath.Join(t.TempDir(), "run.ncu-rep")
	for size := 5; size < len(report); size += 61 {
		whole, isBetween := slices.BinarySearch(ends, size)
		if launches, errs := readAll(t, path, report[:size]); !isBetween && (len(launches) != whole || len(errs) == 0) {
			t.Fatalf("%d bytes give %d launches and %v, want %d and an error", size, len(launches), errs, whole)
		}
	}
}

func TestADamagedReportKeepsTheLaunchesBeforeTheDamage(t *testing.T) {
	report, ends := threeLaunches(t)
	path, random := filepath.Join(t.TempDir(), "run.ncu-rep"), rand.New(rand.NewPCG(1, 2))
	for range 500 {
		damaged, at := slices.Clone(report), random.IntN(len(report))
		for i := at; i < min(at+1+random.IntN(8), len(damaged)); i++ {
			damaged[i] = byte(random.Uint32())
		}
		sound, _ := slices.BinarySearch(ends, at+1)
		if launches, _ := readAll(t, path, damaged); len(launches) < sound {
			t.Fatalf("damage at byte %d leaves %d launches, want %d", at, len(launches), sound)
		}
	}
}
