package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/model/warp"
)

// launchFlags are those that say how kernels are launched.
type launchFlags struct {
	warp.Launch
	// follows is --warps, which any of the others implies.
	follows bool
	offered *warp.Offer // nil until the first kernels come
}

func newLaunchFlags(cmd *cobra.Command) *launchFlags {
	l := new(launchFlags)
	add := func(name, usage string, set func(string) error) {
		cmd.Flags().Func(name, usage, func(text string) error {
			l.follows = true
			return set(text)
		})
	}
	add("block", "launch blocks of `X[,Y[,Z]]` threads (default: from the kernel's header, or a guess)", func(text string) (err error) {
		l.Block, err = warp.ParseBlock(text)
		return err
	})
	add("grid", "launch `X[,Y[,Z]]` blocks, of which the first is followed (default: 1)", func(text string) (err error) {
		l.Grid, err = warp.ParseGrid(text)
		return err
	})
	add("dynamic-shared", "launch with `BYTES` of dynamic shared memory", func(text string) error {
		bytes, err := warp.ParseBytes(text)
		l.DynamicShared = &bytes
		return err
	})
	add("arg", "give a parameter as `N=VALUE`, or a field of one as N+OFFSET=VALUE or N+OFFSET:8=VALUE (repeatable)", l.addArgument)
	return l
}

const warpsColumnsUsage = "follow the warps of each kernel, and add the columns uncoalesced, conflicts, divergent and unjudged"

// newWarpsFlags is [newLaunchFlags] with --warps.
func newWarpsFlags(cmd *cobra.Command, usage string) *launchFlags {
	l := newLaunchFlags(cmd)
	cmd.Flags().BoolVar(&l.follows, "warps", false, usage+" (implied by --block, --grid, --dynamic-shared and --arg)")
	return l
}

func (l *launchFlags) addArgument(text string) error {
	argument, err := warp.ParseArgument(text)
	l.Arguments = append(l.Arguments, argument)
	return err
}

// offer notes which arguments the kernels among some functions take.
func (l *launchFlags) offer(functions []*model.Function) {
	if l.offered == nil {
		l.offered = warp.NewOffer(l.Arguments)
	}
	l.offered.To(functions)
}

// untaken returns an error for the first argument that no kernel which was offered takes.
func (l *launchFlags) untaken() error {
	l.offer(nil)
	err := l.offered.Untaken()
	if err != nil {
		return fmt.Errorf("--arg %w", err)
	}
	return nil
}

// survey returns the overlays of a module's functions: see [warp.Follower.Survey].
func (l *launchFlags) survey(ctx context.Context, m *analysis.Module, selected, covered []*model.Function) (warp.Overlays, error) {
	return warp.NewFollower(m, warp.Options{Launch: l.Launch}).Survey(ctx, selected, covered)
}

// addColumns gives the rows of one module their worked-out figures, if those are wanted.
func (l *launchFlags) addColumns(ctx context.Context, m *analysis.Module, rows []*figure.Row) error {
	if !l.follows {
		return nil
	}
	return warp.NewFollower(m, warp.Options{Launch: l.Launch}).Fill(ctx, rows)
}

// addToDiff gives the worked-out figures to the functions that differ, if those are wanted.
func (l *launchFlags) addToDiff(ctx context.Context, report *diff.Report) error {
	if !l.follows {
		return nil
	}
	for _, f := range report.Functions {
		l.offer([]*model.Function{f.Latest().Function})
	}
	return cmp.Or(l.untaken(), report.WorkOut(ctx, l.Launch))
}
