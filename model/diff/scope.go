package diff

import (
	"cmp"
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
)

// Options narrow or steer a comparison.
type Options struct {
	// Keep, if not nil, picks functions in either build. The report then holds only
	// those, and what they use.
	Keep func(*model.Function) bool
	// NoCallees leaves out what they use.
	NoCallees bool
	// Ignore holds modifiers to leave out, as [ParseModifiers] gives them.
	Ignore []string
	// Pairs holds "OLD=NEW" for functions to compare whatever their names. Choose reads the halves.
	Pairs  []string
	Choose Chooser
}

// narrow drops from a report what the options leave out. It returns what the kept
// functions reach in the new build, or nil if that was not followed.
func (b *builds) narrow(ctx context.Context, report *Report, options Options) (*analysis.Reach, error) {
	if options.Keep == nil {
		return nil, nil
	}
	kept := map[*model.Function]bool{}
	for _, f := range report.Functions {
		if f.isKept(options.Keep) {
			kept[f.Old.Function], kept[f.New.Function] = true, true
		}
	}
	if options.NoCallees {
		report.Functions = slices.DeleteFunc(report.Functions, func(f *Function) bool { return !kept[f.Latest().Function] })
		report.Declarations = nil
		return nil, nil
	}

	oldReach, oldErr := follow(ctx, b.old, kept)
	newReach, newErr := follow(ctx, b.new, kept)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	report.Functions = slices.DeleteFunc(report.Functions, func(f *Function) bool {
		return !oldReach.Has(f.Old.item()) && !newReach.Has(f.New.item())
	})
	inUse := map[*model.Module]bool{}
	for _, f := range report.Functions {
		inUse[f.New.Module] = true
	}
	report.Declarations = slices.DeleteFunc(report.Declarations, func(d Declaration) bool {
		// A directive such as .target holds for all of its module.
		item := cmp.Or(d.newItem, d.oldItem)
		if item.Kind == model.DirectiveItem && !d.Minor && (item.Name != ".alias" || aliasIsReached(d, oldReach, newReach)) {
			return !inUse[d.module]
		}
		return !oldReach.Has(d.oldItem) && !newReach.Has(d.newItem)
	})
	return newReach, nil
}

func aliasIsReached(d Declaration, oldReach, newReach *analysis.Reach) bool {
	reached := func(reach *analysis.Reach, m *model.Module, alias *model.Item) bool {
		return alias != nil && len(alias.Args) > 0 && slices.ContainsFunc(m.Items, func(item *model.Item) bool {
			return item.Function != nil && item.Function.Name == alias.Args[0] && reach.Has(item)
		})
	}
	return reached(oldReach, d.Old.Module, d.oldItem) || reached(newReach, d.New.Module, d.newItem)
}

func follow(ctx context.Context, units []*unit, kept map[*model.Function]bool) (*analysis.Reach, error) {
	modules := make([]*analysis.Module, len(units))
	for i, u := range units {
		modules[i] = u.analysed
	}
	return analysis.Follow(ctx, modules, func(f *model.Function) bool { return kept[f] })
}

func (f *Function) isKept(keep func(*model.Function) bool) bool {
	return f.Paired || f.Old.Function != nil && keep(f.Old.Function) || f.New.Function != nil && keep(f.New.Function)
}

func (s Side) item() *model.Item {
	if s.Function == nil {
		return nil
	}
	return s.Module.ItemOf(s.Function)
}

// blameUses marks each kept function that is the same, and uses something that is not.
func (r *Report) blameUses(reach *analysis.Reach, keep func(*model.Function) bool) {
	culprits := map[*model.Item]string{}
	var queue []*model.Item
	changed := func(item *model.Item, name string) {
		if item != nil && culprits[item] == "" {
			culprits[item] = name
			queue = append(queue, item)
		}
	}
	for _, f := range r.Functions {
		if f.Status != Same && !f.isExtra {
			changed(f.New.item(), f.Latest().Function.Names().Short)
		}
	}
	for _, d := range r.Declarations {
		if !d.Minor {
			changed(d.newItem, model.SourceName(d.Name))
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, user := range reach.Users(queue[0]) {
			changed(user, culprits[queue[0]])
		}
	}
	for _, f := range r.Functions {
		if f.Status == Same && f.isKept(keep) && culprits[f.New.item()] != "" {
			f.changeBecause("through " + culprits[f.New.item()] + ", which it uses")
		}
	}
}

// Uncompared returns the gaps of two builds, without those that hide the same bytes in both.
func Uncompared(old, new []*model.Gap) []*model.Gap {
	surplus := map[string]int{}
	for _, gap := range old {
		surplus[gap.Content]++
	}
	for _, gap := range new {
		surplus[gap.Content]--
	}
	return slices.DeleteFunc(slices.Concat(old, new), func(gap *model.Gap) bool {
		return gap.Content != "" && surplus[gap.Content] == 0
	})
}
