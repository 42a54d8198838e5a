package pipeline

import (
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
)

// cluster is what other blocks may do to the mbarriers of this one.
type cluster struct{ arrives, sends bool }

// findCluster goes by the instructions alone, since another block may run code that this one does not.
func findCluster(kernel *analysis.Function) (c cluster) {
	functions := []*model.Function{kernel.Outline}
	if kernel.Outline.Does(isa.Call) {
		for _, f := range kernel.Module.Functions {
			if f.Kind == model.Func {
				functions = append(functions, f)
			}
		}
	}
	var maps, arrivesAnywhere bool
	for _, f := range functions {
		for _, used := range f.Mnemonics {
			meaning := &used.Op.Semantics
			reachesOut := meaning.Is(isa.Multicast) || meaning.Blocks == 2
			switch meaning.Op {
			case isa.OpMapa:
				maps = true
			case isa.OpMbarrierArrive, isa.OpMbarrierArriveDrop:
				c.arrives = c.arrives || reachesOut || meaning.Is(isa.ClusterShared)
			case isa.OpTmemCommit:
				c.arrives, arrivesAnywhere = c.arrives || reachesOut, true
			case isa.OpMbarrierComplete:
				c.sends = c.sends || meaning.Is(isa.ClusterShared)
			}
			arrivesAnywhere = arrivesAnywhere || meaning.Op == isa.OpMbarrierArrive && meaning.Space == isa.Generic
			c.sends = c.sends || meaning.Completion == isa.ByBytes && (reachesOut || meaning.From == isa.Shared && meaning.Op != isa.OpTryCancel)
		}
	}
	return cluster{c.arrives || maps && arrivesAnywhere, c.sends || maps}
}
