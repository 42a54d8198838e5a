package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/check"
	"ptxview/model/isa"
)

// platformCheck answers --gpu and --cuda.
type platformCheck struct {
	gpu, cuda string
	platform  check.Platform
	variants  check.Variants
}

func (p *platformCheck) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.gpu, "gpu", "", "fail for code that will not load on the GPU `sm_NN`")
	cmd.Flags().StringVar(&p.cuda, "cuda", "", "fail for code that the toolkit of `VERSION`, such as 12.4, will not assemble")
}

func (p *platformCheck) parse(cmd *cobra.Command) (err error) {
	if cmd.Flags().Changed("gpu") {
		target, _ := isa.ParseTarget(p.gpu)
		if !target.Known() {
			return fmt.Errorf("--gpu: %q is no GPU that ptxview knows: give its architecture, as in sm_86", p.gpu)
		}
		p.platform.GPU = isa.Target{Number: target.Number}
	}
	if cmd.Flags().Changed("cuda") {
		p.platform.Toolkit, err = check.ParseToolkit(p.cuda)
	}
	if err != nil {
		return fmt.Errorf("--cuda: %w", err)
	}
	return nil
}

func (p *platformCheck) asked() bool { return p.platform != check.Platform{} }

// module returns what can be said of a module at once. The verdict on one inside a
// binary, or its dump, waits for its variants.
func (p *platformCheck) module(m *model.Module, functions []*model.Function) []model.Diagnostic {
	if !p.asked() {
		return nil
	}
	found := p.platform.Check(m)
	isDump := m.Items[0].Kind == model.ForeignItem
	if !m.Embedded && !isDump {
		return found
	}
	p.variants.Add(m, functions, found)
	return nil
}

func (p *platformCheck) finish(show func(*model.Module, ...check.Finding)) {
	for _, misfit := range p.variants.Misfits() {
		for _, d := range misfit.Diagnostics {
			if d.Severity == model.Error {
				d.Message += "; no other PTX in the binary stands in for it, so it runs only if the binary has machine code that fits"
				show(misfit.Module, check.Finding{Diagnostic: d})
			}
		}
	}
}
