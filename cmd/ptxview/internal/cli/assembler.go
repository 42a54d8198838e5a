package cli

import (
	"context"

	"github.com/spf13/cobra"

	"ptxview/model/ptxas"
	"ptxview/model/sass"
)

// assemblerFlags are --ptxas and the flags that go with it.
type assemblerFlags struct {
	on      bool
	options ptxas.Options
}

func newAssemblerFlags(cmd *cobra.Command) *assemblerFlags {
	f, flags := new(assemblerFlags), cmd.Flags()
	flags.BoolVar(&f.on, "ptxas", false, "run ptxas for registers, spills and the rest that only it knows")
	flags.StringVar(&f.options.Path, "ptxas-path", "", "the ptxas to run, as a `FILE` (default: on PATH, or where CUDA or Python installs it)")
	flags.StringVar(&f.options.Arch, "ptxas-arch", "", "assemble for the GPU `sm_NN` and not the module's target")
	flags.StringArrayVar(&f.options.Flags, "ptxas-flag", nil, "pass `FLAG` to ptxas, on top of what the build records (repeatable)")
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
	as, _, err := f.find(ctx, ptxas.WithTally)
	return as, err
}

// require is for what needs the tools whether or not --ptxas was given.
func (f *assemblerFlags) require(ctx context.Context, detail ptxas.Detail) (*assemblies, error) {
	as, tool, err := f.find(ctx, detail)
	if err == nil && detail > ptxas.ResourcesOnly {
		_, err = tool.Disassembler()
	}
	return as, err
}

func (f *assemblerFlags) find(ctx context.Context, detail ptxas.Detail) (*assemblies, *ptxas.Assembler, error) {
	scheduler := ptxas.NewScheduler(f.options)
	tool, err := scheduler.Tool(ctx)
	if err != nil {
		return nil, nil, err
	}
	return &assemblies{scheduler: scheduler, version: tool.Version, detail: detail, said: map[string]bool{}, opcodes: sass.Mix{}}, tool, nil
}
