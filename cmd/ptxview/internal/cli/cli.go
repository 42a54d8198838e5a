// Package cli is ptxview's command line, with one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"ptxview/parser/compile"

	"github.com/spf13/cobra"
)

// version is set by the release build.
var version string

// app is what the commands share.
type app struct {
	*output
	verdict
	allowFlags map[*cobra.Command]*bool // each command's --allow-unjudged
	// answersAtEnd marks a command whose exit code means nothing until it has read
	// everything, so that a closed pipe must not pass for success.
	answersAtEnd bool
	colorFlag    string
	compiler     compile.Compiler
}

func newApp(stop context.CancelCauseFunc) *app {
	return &app{output: newOutput(stop), allowFlags: map[*cobra.Command]*bool{}}
}

// Run runs ptxview with the given arguments, and returns its exit code.
func Run(args []string) int {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	manageMemory(stop)
	defer watchSignals(stop)()
	a := newApp(stop)
	root := a.rootCommand()
	root.SetArgs(args)
	err := guarded(func() error { return root.ExecuteContext(ctx) })
	if flushErr := a.out.Flush(); err == nil {
		err = flushErr
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	stop(nil)
	a.compiler.Close()
	return a.exitCode(err)
}

func (a *app) exitCode(err error) int {
	var signal interrupted
	switch {
	case err == nil:
		a.reportGaps()
	case errors.Is(err, syscall.EPIPE):
		if a.answersAtEnd && a.status() == exitDone {
			return exitSignal + int(syscall.SIGPIPE)
		}
	case errors.As(err, &signal):
		a.message("ptxview", "error", err.Error())
		return exitSignal + int(signal.signal)
	default:
		a.fail("ptxview", err)
	}
	return a.status()
}

// guarded turns a panic into an error, so that a fault of ours exits with code 2.
func guarded(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			_, _ = os.Stderr.Write(debug.Stack())
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return run()
}

// Describe returns the tree of commands, for the manual and the completions.
func Describe() *cobra.Command {
	return newApp(func(error) {}).rootCommand()
}

func (a *app) rootCommand() *cobra.Command {
	root := a.exploreCommand()
	root.Version = versionText()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(a.out)
	root.SetVersionTemplate("ptxview {{.Version}}\n")
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), "FlagUsages ", "FlagUsagesWrapped 80 "))
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().StringVar(&a.colorFlag, "color", "auto", "`WHEN` to use colour: auto, always or never")
	completeWith(root, "color", "auto", "always", "never")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if !slices.Contains([]string{"auto", "always", "never"}, a.colorFlag) {
			return usageError(cmd, fmt.Errorf("--color takes auto, always or never, not %q", a.colorFlag))
		}
		a.chooseColor(a.colorFlag)
		a.allowGaps = a.allowFlags[cmd]
		return nil
	}
	root.AddCommand(
		a.checkCommand(),
		a.diffCommand(),
		a.explainCommand(),
		a.exportCommand(),
		a.extractCommand(),
		a.grepCommand(),
		a.hotCommand(),
		a.occupancyCommand(),
		a.sassCommand(),
		a.searchCommand(),
		a.statsCommand(),
		a.summaryCommand(),
		a.warpsCommand(),
	)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
}

// needArgs checks that a command has the leading arguments that its usage names.
func needArgs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return usageError(cmd, fmt.Errorf("%s needs %s", cmd.Name(), strings.Join(names[len(args):], " and ")))
		}
		return nil
	}
}

func completeWith(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}
