package cli

import (
	"context"

	"github.com/spf13/cobra"

	"ptxview/model/ptxas"
)

// assemblerFlags are --ptxas and the flags that go with it.
type assemblerFlags struct {
	on      bool
	options ptxas.Options
}

func newAssemblerFlags(cmd *cobra.Command) *assemblerFlags {
	f, flags := new(assemblerFlags), cmd.Flags()
	flags.BoolVar(&f.on, "ptxas", false, "run ptxas for registers, spills and the rest that only it knows")
	flags.StringVar(&f.options.Path, "ptxas-path", "", "the ptxas to run, as a `FILE` (default: on PATH, or under CUDA_HOME or CUDA_PATH)")
	flags.StringVar(&f.options.Arch, "ptxas-arch", "", "assemble for the GPU `sm_NN` and not the module's target")
	flags.StringArrayVar(&f.options.Flags, "ptxas-flag", nil, "pass `FLAG` to ptxas, to match your build (repeatable)")
	return f
}

// wanted reports whether --ptxas was given, or one of the flags that imply it.
func (f *assemblerFlags) wanted() bool {
	return f.on || f.options.Path != "" || f.options.Arch != "" || len(f.options.Flags) > 0
}

// scheduler returns nil unless ptxas is wanted, and an error unless it runs.
func (f *assemblerFlags) scheduler(ctx context.Context) (*assemblies, error) {
	if !f.wanted() {
		return nil, nil
	}
	scheduler := ptxas.NewScheduler(f.options)
	tool, err := scheduler.Tool(ctx)
	if err != nil {
		return nil, err
	}
	return &assemblies{scheduler: scheduler, version: tool.Version}, nil
}
