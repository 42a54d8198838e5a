package occupancy_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ptxview/model/occupancy"
	"ptxview/testdata/fixture"
)

func TestEveryArchitectureAgainstNVIDIAsCalculator(t *testing.T) {
	reference := filepath.Join(t.TempDir(), "reference")
	if output, err := exec.Command(fixture.Tool(t, "nvcc"), "-x", "c++", "-o", reference, "testdata/reference.cu").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	rows, err := exec.Command(reference).Output()
	if err != nil || len(rows) == 0 {
		t.Fatalf("the reference printed %d bytes: %v", len(rows), err)
	}
	for row := range strings.Lines(string(rows)) {
		var arch string
		var launch occupancy.Launch
		var want int
		if _, err := fmt.Sscan(row, &arch, &launch.Threads, &launch.Registers, &launch.Shared, &launch.Barriers, &want); err != nil {
			t.Fatal(err)
		}
		if got := gpuFor(t, arch).Occupancy(launch).Blocks; got != want {
			t.Fatalf("%s %+v: got %d blocks, want %d", arch, launch, got, want)
		}
	}
}
