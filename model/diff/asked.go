package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ptxview/model"
)

// These are the pairs that the user asks for, of functions whose names differ.

// Chooser returns those of some functions that a text stands for.
type Chooser func(text string, among []*model.Function) []*model.Function

// Two compares one function with another, whatever their names and modules. Of the options only Ignore counts.
func Two(ctx context.Context, old, new Side, options Options) (*Report, error) {
	b := newBuilds([]*model.Module{old.Module}, []*model.Module{new.Module})
	old.unit, new.unit = b.old[0], b.new[0]
	old.Stats, new.Stats = nil, nil
	report := &Report{Functions: []*Function{{Old: old, New: new, Paired: true}}}
	if err := report.compareBodies(ctx, options); err != nil {
		return nil, err
	}
	return report, measure(ctx, report.Functions)
}

// addPairs adds to the functions as they paired by themselves. One that has a partner
// already keeps that too, so no comparison is lost. One that has none is no longer added or removed.
func (b *builds) addPairs(functions []*Function, options Options) ([]*Function, error) {
	for _, text := range options.Pairs {
		olds, news, err := b.choosePair(text, options.Choose)
		if err != nil {
			return nil, fmt.Errorf("--pair `%s`: %w", text, err)
		}
		pairs := matchUp(olds, news)
		if len(pairs) == 0 {
			return nil, fmt.Errorf("--pair `%s`: the two are for different targets", text)
		}
		for _, pair := range pairs {
			functions = withPair(functions, pair)
		}
	}
	return functions, nil
}

// choosePair tries each "=" as the middle, since the name of an operator may have one.
func (b *builds) choosePair(text string, choose Chooser) (olds, news []Side, err error) {
	for middle := 1; middle < len(text)-1; middle++ {
		if text[middle] != '=' {
			continue
		}
		olds, oldErr := chooseOne(text[:middle], "old", definitions(b.old), choose)
		news, newErr := chooseOne(text[middle+1:], "new", definitions(b.new), choose)
		if oldErr == nil && newErr == nil {
			return olds, news, nil
		}
		err = cmp.Or(err, oldErr, newErr)
	}
	return nil, nil, cmp.Or(err, errors.New("it takes two functions, as in OLD=NEW"))
}

// chooseOne returns the functions of one name, of which each target or module may have its own.
func chooseOne(text, build string, sides []Side, choose Chooser) ([]Side, error) {
	functions := make([]*model.Function, len(sides))
	for i, side := range sides {
		functions[i] = side.Function
	}
	chosen, shortNames := map[*model.Function]bool{}, map[string]string{}
	for _, f := range choose(text, functions) {
		chosen[f] = true
		shortNames[stableName(f.Name)] = "`" + f.Names().Short + "`"
	}
	if len(shortNames) == 0 {
		return nil, fmt.Errorf("`%s` matches no function with a body in the %s build", text, build)
	}
	if len(shortNames) > 1 {
		const examples = 3
		names := slices.Sorted(maps.Values(shortNames))
		some := strings.Join(names[:min(len(names), examples)], ", ")
		return nil, fmt.Errorf("`%s` matches %d functions in the %s build, such as %s: give a whole name", text, len(names), build, some)
	}
	return slices.DeleteFunc(sides, func(s Side) bool { return !chosen[s.Function] }), nil
}

// matchUp pairs within a target, and where it can within the modules that are partners.
func matchUp(olds, news []Side) (pairs []*Function) {
	p := newPairing(olds, news)
	p.alike(func(s Side) key { return key{couple: s.unit.couple} })
	p.closest(func(s Side) key { return key{target: s.unit.target} }, Side.sketch)
	for old, new := range p.pairs() {
		pairs = append(pairs, &Function{Old: old, New: new, Paired: true})
	}
	return pairs
}

func withPair(functions []*Function, pair *Function) []*Function {
	hasOld := func(f *Function) bool { return f.Old.Function == pair.Old.Function }
	hasNew := func(f *Function) bool { return f.New.Function == pair.New.Function }
	if i := slices.IndexFunc(functions, func(f *Function) bool { return hasOld(f) && hasNew(f) }); i >= 0 {
		functions[i].Paired = true
		return functions
	}
	isAlone := func(f *Function) bool { return f.Status == Removed && hasOld(f) || f.Status == Added && hasNew(f) }
	at, before := slices.IndexFunc(functions, hasNew), len(functions)
	functions = slices.DeleteFunc(slices.Insert(functions, at, pair), isAlone)
	pair.isExtra = len(functions) >= before
	if !pair.isExtra {
		// It was renamed, so that calls to it are no change.
		pair.New.unit.rename(pair.New.Function.Name, pair.Old.Function.Name)
	}
	return functions
}
