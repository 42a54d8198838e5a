package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/cmd/ptxview/internal/atomicfile"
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
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if e.someLines = cmd.Flags().Changed("lines"); e.someLines {
			if err := e.parseLines(*lines); err != nil {
				return usageError(cmd, err)
			}
		}
		if *path == "" || *path == "-" {
			return withoutNothing(e.write(cmd.Context(), a.out, args))
		}
		if slices.ContainsFunc(args, func(input string) bool { return sameFile(input, *path) }) {
			return fmt.Errorf("-o %s would overwrite an input", *path)
		}
		return withoutNothing(atomicfile.Write(*path, true, func(w io.Writer) error { return e.write(cmd.Context(), w, args) }))
	}
	return cmd
}

type exporter struct {
	*app
	read           *reader
	noInstructions bool
	someLines      bool
	first, last    int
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

func (e *exporter) write(ctx context.Context, w io.Writer, paths []string) error {
	next, stop := iter.Pull(e.selections(ctx, paths))
	defer stop()
	first, ok := next()
	if !ok && e.status == exitFailed {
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
			s := export.Selection{Module: m, Items: e.read.items(m), NoInstructions: e.noInstructions}
			if e.someLines {
				s.Items = slices.DeleteFunc(slices.Clone(s.Items), func(item *model.Item) bool { return item.EndLine < e.first || item.Line > e.last })
				s.Only = func(_ *model.Body, statement *model.Statement) bool {
					return e.first <= statement.Line && statement.Line <= e.last
				}
			}
			for _, d := range s.Diagnostics() {
				e.diagnose(m, d)
			}
			if len(s.Items) > 0 && !yield(s) {
				return
			}
		}
	}
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
}
