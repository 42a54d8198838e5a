package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/internal/outfile"
	"ptxview/model"
	"ptxview/model/export"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [INPUT...]",
		Short: "Print the model as JSON",
		Long:  "Print modules, variables and functions as JSON, with every instruction decoded.",
		Example: `  ptxview export k.ptx --function gemm -o gemm.json
  ptxview export k.ptx --lines 30:45 | jq '.modules[].functions[].instructions[].text'`,
	}
	e := exporter{app: a, read: a.newReader(cmd), last: math.MaxInt}
	cmd.Flags().Bool("json", true, "print JSON, as export always does")
	lines := cmd.Flags().String("lines", "", "only what lies on the lines `A:B`; either end may be left out")
	cmd.Flags().BoolVar(&e.noInstructions, "no-instructions", false, "leave the instructions out")
	path := cmd.Flags().StringP("output", "o", "", "write to `FILE`, which is replaced whole or not at all")
	force := cmd.Flags().Bool("force", false, "with -o, replace a file that is no earlier export; never an input")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if e.someLines = cmd.Flags().Changed("lines"); e.someLines {
			if err := e.parseLines(*lines); err != nil {
				return usageError(cmd, err)
			}
		}
		if *path == "" || *path == "-" {
			return withoutNothing(e.write(cmd.Context(), a.out, args))
		}
		return e.writeFile(cmd.Context(), *path, *force, args)
	}
	return cmd
}

type exporter struct {
	*app
	read           *reader
	noInstructions bool
	someLines      bool
	first, last    int

	exported int // modules
}

func (e *exporter) parseLines(text string) error {
	first, last, isRange := strings.Cut(text, ":")
	if !isRange {
		last = first
	}
	var firstErr, lastErr error
	if e.first = 1; first != "" || !isRange {
		e.first, firstErr = strconv.Atoi(first)
	}
	if last != "" {
		e.last, lastErr = strconv.Atoi(last)
	}
	if firstErr != nil || lastErr != nil || e.first < 1 || e.last < e.first {
		return fmt.Errorf("--lines takes a range such as 30:45, not %q", text)
	}
	return nil
}

// errNothing keeps an empty document from being written. Its cause has been reported.
var errNothing = errors.New("nothing to export")

func withoutNothing(err error) error {
	if errors.Is(err, errNothing) {
		return nil
	}
	return err
}

// writeFile keeps the file as it was unless the export is whole.
func (e *exporter) writeFile(ctx context.Context, path string, force bool, args []string) error {
	paths, err := e.read.inputs(args)
	if err != nil {
		return err
	}
	options := e.read.protecting(ctx, paths)
	options.Force = force
	options.IsEarlier = export.Recognize
	earlier, _ := os.Stat(path)
	replaces := earlier != nil && earlier.Mode().IsRegular() && earlier.Size() > 0
	err = outfile.Write(path, options, func(w io.Writer) error {
		err := e.write(ctx, w, paths)
		switch {
		case err != nil:
			return err
		case e.failed:
			return fmt.Errorf("%s is not written, since the export is not whole", path)
		case e.exported == 0:
			return fmt.Errorf("%s is not written, since --lines matches nothing", path)
		case len(e.gaps) > 0 && replaces && !force:
			return fmt.Errorf("%s is kept, since the export is not whole (%w); --force replaces it", path, e.gaps[0])
		}
		return nil
	})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is no earlier export, or is read-only: choose another name, or replace it with --force", path)
	}
	return withoutNothing(err)
}

func (e *exporter) write(ctx context.Context, w io.Writer, paths []string) error {
	next, stop := iter.Pull(e.selections(ctx, paths))
	defer stop()
	first, ok := next()
	if !ok && e.failed {
		return errNothing
	}
	err := export.Write(ctx, w, func(yield func(export.Selection) bool) {
		for s := first; ok && yield(s); {
			s, ok = next()
		}
	})
	if err == nil {
		err = ctx.Err()
	}
	return err
}

func (e *exporter) selections(ctx context.Context, paths []string) iter.Seq[export.Selection] {
	return func(yield func(export.Selection) bool) {
		for m := range e.read.modules(ctx, paths) {
			s := export.Selection{Module: m, Items: e.read.selection.Items(m), NoInstructions: e.noInstructions}
			if e.someLines {
				s.Items = slices.DeleteFunc(slices.Clone(s.Items), func(item *model.Item) bool { return item.EndLine < e.first || item.Line > e.last })
				s.Only = export.Where(func(_ *model.Body, statement *model.Statement) bool {
					return e.first <= statement.Line && statement.Line <= e.last
				})
			}
			for _, d := range s.Diagnostics() {
				e.diagnose(m, d)
			}
			if len(s.Items) == 0 {
				continue
			}
			e.exported++
			if !yield(s) {
				return
			}
		}
	}
}
