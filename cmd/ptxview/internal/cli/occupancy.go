package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/model/occupancy"
	"ptxview/views/style"
)

func (a *app) occupancyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "occupancy --arch sm_NN --registers N --threads N [--shared BYTES]",
		Short: "Work out resident blocks per SM, and what limits them",
		Long: `Work out how many blocks of a kernel are resident on one SM at once, what limits them, what would gain
a block, and how other block sizes fare. Take the registers from stats --ptxas: PTX's own are virtual.`,
		Example: `  ptxview occupancy --arch sm_90 --registers 72 --threads 256
  ptxview occupancy --arch sm_80 --registers 128 --threads 128 --shared 49152 --json`,
	}
	var launch occupancy.Launch
	flags := cmd.Flags()
	arch := flags.String("arch", "", "the GPU's architecture `sm_NN`, from sm_70 on")
	flags.IntVar(&launch.Registers, "registers", 0, "`N` registers for each thread, as ptxas reports")
	flags.IntVar(&launch.Threads, "threads", 0, "`N` threads in a block")
	flags.Int64Var(&launch.Shared, "shared", 0, "`BYTES` of shared memory for each block, static plus dynamic")
	completeWith(cmd, "arch", occupancy.Architectures()...)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkLaunch(cmd, args, launch); err != nil {
			return usageError(cmd, err)
		}
		gpu, err := occupancy.For(*arch)
		if err != nil {
			return fmt.Errorf("--arch: %w", err)
		}
		if *asJSON {
			return a.writeOccupancy(gpu, launch)
		}
		a.printOccupancy(gpu, launch)
		return nil
	}
	return cmd
}

func checkLaunch(cmd *cobra.Command, args []string, launch occupancy.Launch) error {
	var missing []string
	for _, name := range []string{"arch", "registers", "threads"} {
		if !cmd.Flags().Changed(name) {
			missing = append(missing, "--"+name)
		}
	}
	switch {
	case len(args) > 0:
		return errors.New("occupancy reads no input: `ptxview stats --ptxas` gives a kernel's registers and shared bytes")
	case len(missing) > 0:
		return fmt.Errorf("occupancy needs %s", strings.Join(missing, " and "))
	case launch.Registers < 0 || launch.Registers > occupancy.MaxRegisters:
		return fmt.Errorf("--registers takes 0 to %d, not %d", occupancy.MaxRegisters, launch.Registers)
	case launch.Threads < 1 || launch.Threads > occupancy.MaxThreads:
		return fmt.Errorf("--threads takes 1 to %d, not %d", occupancy.MaxThreads, launch.Threads)
	case launch.Shared < 0:
		return fmt.Errorf("--shared takes a number of bytes, not %d", launch.Shared)
	}
	return nil
}

type blockSizeRecord struct {
	Threads int `json:"threads"`
	Blocks  int `json:"blocks_per_sm"`
	Warps   int `json:"warps_per_sm"`
}

func (a *app) writeOccupancy(gpu occupancy.GPU, launch occupancy.Launch) error {
	result, document := gpu.Occupancy(launch), a.document()
	document.Field("arch", gpu.Arch)
	document.Field("blocks_per_sm", result.Blocks)
	document.Field("warps_per_sm", result.Warps)
	document.Field("max_warps_per_sm", gpu.MaxWarps)
	document.Field("limited_by", result.LimitedBy())
	if better, ok := gpu.FewerRegisters(launch); ok {
		document.Field("registers_for_next_block", better.Registers)
	}
	if better, ok := gpu.LessShared(launch); ok {
		document.Field("shared_bytes_for_next_block", better.Shared)
	}
	document.List("block_sizes")
	for _, point := range gpu.Curve(launch) {
		document.Add(blockSizeRecord{point.Threads, point.Blocks, point.Warps})
	}
	return document.Close()
}

func (a *app) printOccupancy(gpu occupancy.GPU, launch occupancy.Launch) {
	result := gpu.Occupancy(launch)
	var tight, room []string
	for _, resource := range result.LimitedBy() {
		tight = append(tight, string(resource))
	}
	for _, limit := range result.Limits {
		room = append(room, fmt.Sprint(limit.Resource, " ", limit.Blocks))
	}
	a.printf("%s, %d of %d warps (%d%%), limited by %s\n", a.Paint(style.Plural(result.Blocks, "block")+" per SM", style.Bold),
		result.Warps, gpu.MaxWarps, warpPercent(result, gpu), strings.Join(tight, " and "))
	if result.Blocks == 0 {
		a.printf("%s\n", a.Paint("Not one block fits on "+gpu.Arch+", so the launch would fail.", style.Red))
	}
	a.printf("Room for blocks: %s\n", strings.Join(room, ", "))
	if better, ok := gpu.FewerRegisters(launch); ok {
		a.printf("%s fewer (%d) would give %s.\n", style.Plural(launch.Registers-better.Registers, "register"), better.Registers, style.Plural(better.Blocks, "block"))
	}
	if better, ok := gpu.LessShared(launch); ok {
		a.printf("%s less shared memory (%s) would give %s.\n", style.Bytes(launch.Shared-better.Shared), style.Bytes(better.Shared), style.Plural(better.Blocks, "block"))
	}
	a.printBlockSizes(gpu, result)
}

// printBlockSizes charts the usual block sizes, the one asked for and the best.
func (a *app) printBlockSizes(gpu occupancy.GPU, asked occupancy.Result) {
	curve := gpu.Curve(asked.Launch)
	best := slices.MaxFunc(append([]occupancy.Result{asked}, curve...), func(x, y occupancy.Result) int { return x.Warps - y.Warps })
	if best.Blocks == 0 {
		return
	}
	rows := slices.DeleteFunc(curve, func(r occupancy.Result) bool {
		usual := r.Threads <= 128 || r.Threads <= 256 && r.Threads%64 == 0 || r.Threads%128 == 0
		return r.Threads == asked.Threads || !usual && r.Threads != best.Threads
	})
	rows = append(rows, asked)
	slices.SortFunc(rows, func(x, y occupancy.Result) int { return x.Threads - y.Threads })
	a.printf("\n%s\n", a.Paint("  threads  blocks  warps", style.Dim))
	for _, row := range rows {
		const barWidth = 32
		mark, color := " ", style.Dim
		if row.Threads == asked.Threads {
			mark, color = ">", style.Cyan
		}
		filled := (row.Warps*barWidth + gpu.MaxWarps/2) / gpu.MaxWarps
		bar := strings.Repeat("█", filled) + strings.Repeat("·", barWidth-filled)
		a.printf("%s %7d %7d %6d  %s %3d%%\n", mark, row.Threads, row.Blocks, row.Warps, a.Paint(bar, color), warpPercent(row, gpu))
	}
}

func warpPercent(result occupancy.Result, gpu occupancy.GPU) int {
	return (100*result.Warps + gpu.MaxWarps/2) / gpu.MaxWarps
}
