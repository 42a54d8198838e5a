package ptxas

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/occupancy"
)

// Cap says in a sentence which limit a kernel's registers have reached, or returns "" if they are at none.
func (k *Figures) Cap(kernel *model.Function) string {
	if k.Form != Kernel {
		return ""
	}
	isOption := func(flag string) bool { return strings.Contains(flag, "maxrregcount") }
	threads := cmp.Or(kernel.Directive(".maxntid"), kernel.Directive(".reqntid")).Product()
	blocks := max(kernel.Directive(".minnctapersm").Product(), 1)
	warps := (threads + occupancy.WarpSize - 1) / occupancy.WarpSize
	switch {
	case k.Registers == occupancy.MaxRegisters:
		return fmt.Sprintf("No thread can have more than its %d registers.", k.Registers)
	case k.Registers == kernel.Directive(".maxnreg").Product():
		return fmt.Sprintf(".maxnreg caps a thread at %d registers.", k.Registers)
	case threads > 0 && k.Registers == occupancy.RegistersFor(warps*blocks):
		return fmt.Sprintf("The launch bounds (%d threads, %d for each SM) cap a thread at %d registers.", threads, blocks, k.Registers)
	case threads == 0 && slices.ContainsFunc(k.Result.Flags, isOption):
		return "The build limits the registers with -maxrregcount."
	}
	return ""
}
