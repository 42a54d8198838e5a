package cli

import (
	"context"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/export"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
)

func (a *app) sassCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sass [INPUT...]",
		Short: "Print the machine code, under the PTX and source lines that it came from",
		Long: `Assemble with ptxas, with the options that the input records, and print the machine
code in the order of its addresses. It needs ptxas and nvdisasm, and no GPU.`,
		Example: `  ptxview sass k.ptx
  ptxview sass k.o --function gemm --live
  ptxview sass k.ptx --ptxas-arch sm_90 --ptxas-flag=-maxrregcount=64`,
	}
	d := &disassembly{
		app: a, read: a.newReader(cmd), json: jsonFlag(cmd), assembler: newAssemblerFlags(cmd),
		name: a.demangleFlag(cmd), sources: a.newSourceReader(cmd),
	}
	cmd.Flags().BoolVar(&d.live, "live", false, "add the registers that are live at each instruction")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return d.run(cmd.Context(), args) }
	return cmd
}

type disassembly struct {
	*app
	read      *reader
	json      *bool
	assembler *assemblerFlags
	name      func(*model.Function) string
	sources   *sourceReader
	live      bool

	assemblies *assemblies
	document   *export.Document // nil for text
	shown      int
}

func (d *disassembly) run(ctx context.Context, paths []string) (err error) {
	detail := ptxas.WithCode
	if d.live {
		detail = ptxas.WithLives
	}
	d.assemblies, err = d.assembler.require(ctx, detail)
	if err != nil {
		return err
	}
	if *d.json {
		d.document = d.app.document()
		d.document.List("functions")
	}
	for m, functions := range d.read.modules(ctx, paths) {
		d.module(ctx, m, slices.DeleteFunc(slices.Clone(functions), func(f *model.Function) bool { return !f.Defined }))
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case d.shown == 0 && d.read.yielded > 0 && d.status() == exitDone:
		d.message("ptxview", "warning", "no function has machine code")
	}
	if *d.json {
		return d.closeDocument(d.document, d.read)
	}
	return nil
}

func (d *disassembly) module(ctx context.Context, m *model.Module, functions []*model.Function) {
	if len(functions) == 0 {
		return
	}
	result, err := d.assemblies.now(ctx, d.app, m, functions)
	if err != nil {
		return
	}
	selected := map[string]bool{}
	for _, f := range functions {
		selected[f.Name] = true
	}
	analysed, code := analysis.New(m), result.TakeCode()
	for _, f := range functions {
		figures := result.Figures(f)
		if figures == nil || code[f.Name] == nil || selected[figures.Host] {
			continue // It has no code, or that is shown within its kernel's.
		}
		if d.live && code[f.Name].Lives == nil {
			d.assemblies.sayOnce(d.app, "ptxview", "nvdisasm gives no live registers: it must be of the same toolkit as ptxas")
		}
		listing := machineListing{f, figures, code[f.Name], &sass.Origins{Module: analysed}}
		if *d.json {
			d.document.Add(listing.record())
		} else {
			d.print(listing)
		}
		d.shown++
		if listing.origins.Err != nil {
			d.fail(m.Name(), listing.origins.Err)
		}
	}
}

// machineListing is one function's machine code, with the way back to its PTX.
type machineListing struct {
	function *model.Function
	*ptxas.Figures
	Code    *sass.Code
	origins *sass.Origins
}

// instructions yields them with their indexes: of a kernel's code, only a device function's own.
func (l machineListing) instructions() iter.Seq2[int, *sass.Instruction] {
	extent := l.function.Extent
	return func(yield func(int, *sass.Instruction) bool) {
		for i := range l.Code.Instructions {
			in := &l.Code.Instructions[i]
			if (l.Host == "" || extent.Line <= in.Line && in.Line <= extent.EndLine) && !yield(i, in) {
				return
			}
		}
	}
}
