package occupancy_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/model/occupancy"
	"ptxview/testdata/fixture"
)

func gpuFor(t *testing.T, arch string) occupancy.GPU {
	t.Helper()
	gpu, err := occupancy.For(arch)
	if err != nil {
		t.Fatal(err)
	}
	return gpu
}

func TestEveryRowOfTheOracle(t *testing.T) {
	for _, row := range fixture.Oracle(t, "occupancy-sm90") {
		var launch occupancy.Launch
		var dynamic int64
		var want int
		figures := strings.Join([]string{
			row["registers"], row["static_shared"], row["dynamic_shared"], row["block_threads"], row["blocks_per_sm"],
		}, " ")
		if _, err := fmt.Sscan(figures, &launch.Registers, &launch.Shared, &dynamic, &launch.Threads, &want); err != nil {
			t.Fatal(err)
		}
		launch.Shared += dynamic
		if got := gpuFor(t, row["arch"]).Occupancy(launch).Blocks; got != want {
			t.Errorf("%+v: got %d blocks, want %d", launch, got, want)
		}
	}
}

func TestWhatLimits(t *testing.T) {
	for _, test := range []struct {
		arch   string
		launch occupancy.Launch
		want   string
	}{
		{"sm_70", occupancy.Launch{Threads: 32, Registers: 16}, "32 32 [blocks]"},
		{"sm_75", occupancy.Launch{Threads: 256, Registers: 64}, "4 32 [registers warps]"},
		{"sm_75", occupancy.Launch{Threads: 32, Shared: 64 << 10}, "1 1 [shared]"},
		{"sm_80", occupancy.Launch{Threads: 33, Registers: 65}, "14 28 [registers]"},
		{"sm_86", occupancy.Launch{Threads: 1024, Registers: 32}, "1 32 [warps]"},
		{"sm_89", occupancy.Launch{Threads: 32, Shared: 99<<10 + 1}, "0 0 [shared]"},
		{"sm_90a", occupancy.Launch{Threads: 1024, Registers: 65}, "0 0 [registers]"},
		{"sm_90", occupancy.Launch{Threads: 32, Barriers: 16}, "4 4 [barriers]"},
		{"sm_100f", occupancy.Launch{Threads: 1025}, "0 0 [warps]"},
		{"sm_120", occupancy.Launch{Threads: math.MaxInt, Registers: math.MaxInt, Shared: math.MaxInt64}, "0 0 [registers shared warps]"},
	} {
		r := gpuFor(t, test.arch).Occupancy(test.launch)
		if got := fmt.Sprint(r.Blocks, r.Warps, r.LimitedBy()); got != test.want {
			t.Errorf("%s %+v: got %s, want %s", test.arch, test.launch, got, test.want)
		}
	}
	for _, arch := range []string{"", "90", "sm_61", "sm_80a", "sm_130"} {
		if _, err := occupancy.For(arch); err == nil {
			t.Errorf("%q has limits", arch)
		}
	}
}

func TestAdviceIsTheSmallestChangeThatGains(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		gpu := gpuFor(t, rapid.SampledFrom(occupancy.Architectures()).Draw(r, "arch"))
		launch := occupancy.Launch{
			Threads:   rapid.IntRange(1, 1024).Draw(r, "threads"),
			Registers: rapid.IntRange(9, 255).Draw(r, "registers"),
			Shared:    rapid.Int64Range(0, 240<<10).Draw(r, "shared"),
		}
		now := gpu.Occupancy(launch)
		for resource, advise := range map[occupancy.Resource]func(occupancy.Launch) (occupancy.Result, bool){
			occupancy.Registers: gpu.FewerRegisters, occupancy.Shared: gpu.LessShared,
		} {
			better, ok := advise(launch)
			if ok != slices.Equal(now.LimitedBy(), []occupancy.Resource{resource}) {
				r.Fatalf("advice on %s is %v for %+v", resource, ok, now)
			}
			almost := better.Launch
			if resource == occupancy.Registers {
				almost.Registers++
			} else {
				almost.Shared++
			}
			if ok && (better.Blocks <= now.Blocks || gpu.Occupancy(almost).Blocks != now.Blocks) {
				r.Fatalf("%+v is not the nearest gain on %+v", better, now)
			}
		}
	})
}

func Example() {
	gpu, _ := occupancy.For("sm_90")
	launch := occupancy.Launch{Threads: 256, Registers: 72}
	now := gpu.Occupancy(launch)
	fmt.Println(now.Blocks, "blocks, limited by", now.LimitedBy())
	if better, ok := gpu.FewerRegisters(launch); ok {
		fmt.Println(better.Blocks, "blocks with", better.Registers, "registers")
	}
	for _, point := range gpu.Curve(launch)[2:5] {
		fmt.Println(point.Threads, "threads:", point.Warps, "of", gpu.MaxWarps, "warps")
	}
	// Output:
	// 3 blocks, limited by [registers]
	// 4 blocks with 64 registers
	// 96 threads: 27 of 64 warps
	// 128 threads: 28 of 64 warps
	// 160 threads: 25 of 64 warps
}
