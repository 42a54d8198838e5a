package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"ptxview/parser/input"
	"ptxview/views"
	"ptxview/views/style"
)

type explorer struct {
	*app
	read      *reader
	assembler *assemblerFlags
	launch    *launchFlags
	config    views.Config
	watch     bool
}

func (a *app) exploreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ptxview [INPUT...]",
		Short: "Explore NVIDIA PTX in the terminal",
		Long: `ptxview is a terminal explorer for NVIDIA PTX. Press ? in it for the keys.

An INPUT is a PTX file, a .cu file, a binary that embeds PTX, an archive, a folder, or - for a pipe.
FILE:LINE opens at a line. When standard output is no terminal, the summary is printed.`,
		Example: `  ptxview kernel.ptx
  ptxview kernel.cu --watch --arch sm_90
  ptxview libcusparse.so --arch sm_120
  ptxview --pick kernel.ptx | jq`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: completeInput,
	}
	e := &explorer{app: a, read: a.newReader(cmd), assembler: newAssemblerFlags(cmd), launch: newLaunchFlags(cmd)}
	asJSON, flags := cmd.Flags().Bool("json", false, "print the summary as JSON"), cmd.Flags()
	flags.BoolVar(&e.config.Pick, "pick", false, "make e write the selection to standard output and quit")
	flags.BoolVar(&e.watch, "watch", false, "reload when the inputs change")
	themeFlag(cmd)
	flags.StringArrayVar(&e.config.SourceDirs, "source-dir", nil, "look for source files under `DIR` (repeatable)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && !strings.ContainsAny(args[0], "./-") && !exists(args[0]) {
			if cmd.SuggestionsMinimumDistance = 2; len(cmd.SuggestionsFor(args[0])) > 0 {
				return fmt.Errorf("there is no file or command %q: did you mean `ptxview %s`?", args[0], cmd.SuggestionsFor(args[0])[0])
			}
		}
		args = e.takeLines(args)
		if err := e.chooseTheme(cmd); err != nil {
			return err
		}
		if !e.config.Pick && (!a.terminal || isDumb() || *asJSON) {
			return summary{app: a, read: e.read, json: asJSON}.run(cmd.Context(), args)
		}
		return e.run(cmd.Context(), args)
	}
	return cmd
}

func themeFlag(cmd *cobra.Command) {
	cmd.Flags().String("theme", "", "the explorer's `THEME`: auto, dark or light (default: $PTXVIEW_THEME, or auto)")
	completeWith(cmd, "theme", "auto", "dark", "light")
}

func (e *explorer) chooseTheme(cmd *cobra.Command) error {
	theme := cmp.Or(cmd.Flag("theme").Value.String(), os.Getenv("PTXVIEW_THEME"), "auto")
	if !slices.Contains([]string{"auto", "dark", "light"}, theme) {
		return usageError(cmd, fmt.Errorf("the theme is auto, dark or light, not %q", theme))
	}
	e.config.Theme = strings.TrimPrefix(theme, "auto")
	return nil
}

func isDumb() bool { return os.Getenv("TERM") == "dumb" }

// completeInput offers files for the first word too. A shell looks for files by itself
// only when it is offered nothing, so where a command fits they are listed here.
func completeInput(cmd *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	fits := func(command *cobra.Command) bool { return strings.HasPrefix(command.Name(), typed) && !command.Hidden }
	if len(args) > 0 || !slices.ContainsFunc(cmd.Commands(), fits) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, typed) && name[0] != '.' && name == style.Printable(name) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// takeLines cuts FILE:LINE, and FILE:LINE:COLUMN as messages have it, down to FILE.
// A file that really has such a name wins.
func (e *explorer) takeLines(args []string) []string {
	for i, arg := range args {
		line := 0
		for path, cuts := strings.TrimSuffix(arg, ":"), 0; !exists(arg) && cuts < 2; cuts++ {
			colon := strings.LastIndexByte(path, ':')
			number, err := strconv.Atoi(path[colon+1:])
			if colon < 1 || err != nil || number < 0 {
				break
			}
			if path, line = path[:colon], max(number, 1); exists(path) || path == input.Stdin {
				if args[i] = path; e.config.Line == 0 {
					e.config.Input, e.config.Line = path, line
				}
				break
			}
		}
	}
	return args
}

// explore opens the explorer on the changes from one input to another.
func (c *comparison) explore(ctx context.Context, oldPath, newPath string) error {
	a, read := c.app, c.read
	if !a.terminal {
		return errors.New("--interactive needs a terminal on standard output")
	}
	e := &explorer{app: a, read: read, assembler: c.assembler, launch: c.launch}
	e.config.SourceDirs, _ = read.cmd.Flags().GetStringArray("source-dir")
	e.config.Compare, e.config.SortChangesBy = c.options, c.sortColumn
	e.config.Baseline = []string{oldPath}
	if err := e.chooseTheme(read.cmd); err != nil {
		return err
	}
	return e.run(ctx, []string{newPath})
}

func (e *explorer) run(ctx context.Context, args []string) error {
	paths, err := e.read.inputs(args)
	if err != nil {
		return err
	}
	c := &e.config
	if slices.Contains(paths, input.Stdin) && term.IsTerminal(os.Stdin.Fd()) {
		return errors.New("- reads a pipe, but standard input is the terminal")
	}
	if isDumb() {
		return errors.New("the explorer needs a terminal that can move its cursor, and TERM is dumb")
	}
	if c.Keys, c.Screen, err = openTerminal(); err != nil {
		return fmt.Errorf("the explorer needs a terminal: %w", err)
	}
	if e.watch {
		if c.Changes, err = input.Watch(ctx, paths, &e.compiler); err != nil {
			return err
		}
	}
	c.Inputs, c.Color = e.read.requestFor(paths), e.colorFlag
	c.Assembler, c.Assemble = e.assembler.options, e.assembler.wanted()
	c.Launch = e.launch.Launch
	spareThreads()
	result, err := views.Run(ctx, *c)
	for _, failure := range result.Failures {
		e.read.report(failure)
	}
	if err == nil && result.Untaken != nil {
		err = fmt.Errorf("--arg %w", result.Untaken)
	}
	if err == nil && result.Picked != nil {
		err = result.Picked(ctx, e.out)
	}
	return err
}

// openTerminal returns the terminal, whatever the standard streams are piped to.
func openTerminal() (keys, screen *os.File, err error) {
	keysName, screenName := "/dev/tty", "/dev/tty"
	if runtime.GOOS == "windows" {
		keysName, screenName = "CONIN$", "CONOUT$"
	}
	keys, screen = os.Stdin, os.Stdout
	if !term.IsTerminal(keys.Fd()) {
		keys, err = os.OpenFile(keysName, os.O_RDWR, 0)
	}
	if err == nil && !term.IsTerminal(screen.Fd()) {
		screen, err = os.OpenFile(screenName, os.O_RDWR, 0)
	}
	return keys, screen, err
}
