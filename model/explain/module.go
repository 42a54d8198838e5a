package explain

import (
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/internal/feature"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Floor is the least that a module could declare.
type Floor struct {
	Version isa.Version
	Target  isa.Target    // the zero Target if no target accepts everything
	Targets isa.TargetSet // all that accept the module in some version
	// The statements that set them, or nil where nothing asks for more than the oldest.
	VersionCause, TargetCause *Cause
}

// Cause is the first statement to need something.
type Cause struct {
	Line int
	What string // its mnemonic or directive
	Part string // the modifier or operand in it that has the need, if not the whole
}

// demand is one need of one statement.
type demand struct {
	isa.Needs
	Cause
	op *isa.Mnemonic // nil for a directive or a declaration
}

// Module reads every function of a module, on all cores, and returns the lowest
// version and target that its legal statements allow, on its own GPU if that can be.
func Module(ctx context.Context, m *analysis.Module) (Floor, error) {
	demands := featureDemands(feature.TopLevel(m.Table()))
	scan := func(f *analysis.Function) []demand {
		return append(featureDemands(feature.InFunction(f.Outline, f.Names())), instructionDemands(f.Names())...)
	}
	for found, err := range analysis.Map(ctx, m, m.Functions, scan) {
		if err != nil {
			return Floor{}, err
		}
		demands = append(demands, found...)
	}
	declared, _ := isa.ParseTarget(m.Target())
	slices.SortStableFunc(demands, func(a, b demand) int { return a.Line - b.Line })
	return floorOf(demands, declared), nil
}

func featureDemands(uses []feature.Use) []demand {
	demands := make([]demand, len(uses))
	for i, use := range uses {
		demands[i] = demand{Needs: use.Needs, Cause: Cause{Line: use.Line, What: strings.Clone(use.What)}}
	}
	return demands
}

// instructionDemands returns those of the first use of each mnemonic, and of any
// later one whose operands ask for more.
func instructionDemands(names *scope.Names) []demand {
	var demands []demand
	var decoder Decoder
	met, seen := isa.Needs{Targets: isa.AllTargets}, map[*isa.Mnemonic]bool{}
	for i := range names.Body.Statements {
		s := &names.Body.Statements[i]
		if s.Kind != model.Instruction || s.Broken {
			continue
		}
		binding := decoder.bind(names, i)
		if len(binding.Problems) > 0 || seen[s.Op] && met.And(binding.Needs) == met {
			continue
		}
		met, seen[s.Op] = met.And(binding.Needs), true
		for _, r := range binding.Requirements() {
			cause := Cause{Line: s.Line, What: s.Op.Text}
			if !strings.HasPrefix(r.Cause, s.Op.Opcode) {
				cause.Part = r.Cause
			}
			demands = append(demands, demand{r.Needs, cause, s.Op})
		}
	}
	return demands
}

// nearest returns the lowest of some targets whose code runs on the GPU that a module
// was written for, or else the lowest of all.
func nearest(targets isa.TargetSet, declared isa.Target) isa.Target {
	running := slices.DeleteFunc(targets.List(), func(t isa.Target) bool { return !t.RunsOn(declared) })
	if len(running) == 0 {
		return targets.Lowest()
	}
	return slices.MinFunc(running, isa.Target.Compare)
}

func floorOf(demands []demand, declared isa.Target) Floor {
	f := Floor{Version: isa.Versions()[0], Targets: isa.AllTargets}
	f.Target = f.Targets.Lowest()
	for _, d := range demands {
		if d.Version > f.Version {
			f.Version, f.VersionCause = d.Version, &d.Cause
		}
		if f.Targets &= d.Targets; !f.Targets.Has(f.Target) && f.Target.Known() {
			f.Target, f.TargetCause = nearest(f.Targets, declared), &d.Cause
		}
	}
	// An old version cannot name a new target.
	if lowest := f.Target.LowestVersion(); lowest > f.Version {
		f.Version, f.VersionCause = lowest, f.TargetCause
	}
	// Some instructions came to a target later than to a newer one.
	for _, d := range demands {
		if d.op == nil || !f.Target.Known() {
			continue
		}
		binding := d.op.Bare()
		for version := f.Version; version <= isa.NewestVersion; version++ {
			if version.Known() && len(binding.Check(version, f.Target)) == 0 {
				if version > f.Version {
					f.Version, f.VersionCause = version, &Cause{Line: d.Line, What: d.What}
				}
				break
			}
		}
	}
	return f
}
