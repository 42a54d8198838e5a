package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/parser"
	"ptxview/parser/input"
)

func (a *app) extractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract [INPUT...]",
		Short: "Print the PTX text inside a binary",
		Long: `Print the PTX modules in a library, an object, an archive or a fat binary exactly as they are stored,
one after another. A cuobjdump dump gives its modules without the framing.
With -o each module goes to a file named INPUT.INDEX.MEMBER.TARGET.ptx, and the names are printed.`,
		Example: `  ptxview extract kernels.o --arch sm_90 > kernels.ptx
  ptxview extract libcurand.so -o curand`,
	}
	e := &extractor{app: a, read: a.newReader(cmd), taken: map[string]bool{}}
	cmd.Flags().Lookup("function").Usage = "only modules with a function whose mangled or demangled name matches `REGEXP`"
	asJSON := jsonFlag(cmd)
	cmd.Flags().StringVarP(&e.folder, "output", "o", "", "write one file for each module into `DIR`")
	cmd.Flags().BoolVar(&e.force, "force", false, "with -o, replace files that exist")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if e.folder == "" && cmd.Flags().Changed("output") {
			return usageError(cmd, errors.New("-o needs the name of a folder"))
		}
		paths, err := e.read.inputs(args)
		if err != nil {
			return err
		}
		if !*asJSON {
			return e.run(cmd.Context(), paths)
		}
		e.json = a.document()
		e.json.List("modules")
		if err := e.run(cmd.Context(), paths); err != nil {
			return err
		}
		return a.closeDocument(e.json, e.read)
	}
	return cmd
}

type extractor struct {
	*app
	read   *reader
	json   *export.Document // nil for text
	folder string
	force  bool
	taken  map[string]bool // the file names of this run, in lower case
}

func (e *extractor) run(ctx context.Context, paths []string) error {
	others, forArch := map[string]bool{}, 0
	options := input.Options{Arch: e.read.arch, Progress: new(input.Progress), Skipped: func(target string) { others[target] = true }}
	defer e.progress.follow(options.Progress)()
	for text, err := range separateModules(ctx, paths, options) {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			e.read.report(err)
		case !model.MatchesArch(text.Target, e.read.arch):
			options.Skipped(text.Target)
		default:
			if forArch++; !e.selects(ctx, text) {
				continue
			}
			e.read.yielded++
			if err := e.write(ctx, text); err != nil {
				return err
			}
		}
	}
	if e.read.yielded == 0 {
		return e.read.nothingSelected(forArch, others)
	}
	return nil
}

// selects reports whether a module has a function that --function matches. The
// text can still be read afterwards.
func (e *extractor) selects(ctx context.Context, text *input.Text) bool {
	if e.read.pattern == nil {
		return true
	}
	var seen bytes.Buffer
	probe := *text
	probe.Reader, text.Reader = io.TeeReader(text.Reader, &seen), io.MultiReader(&seen, text.Reader)
	found := false
	for m, err := range parseText(ctx, &probe, parser.Options{OutlineOnly: true}) {
		if err != nil {
			e.read.report(err)
			return false
		}
		found = found || slices.ContainsFunc(m.Functions, e.read.matches)
	}
	return found
}

// separateModules yields a text for each module. Those of a binary are not
// parsed, so they keep every byte and their line numbers.
func separateModules(ctx context.Context, paths []string, options input.Options) iter.Seq2[*input.Text, error] {
	return func(yield func(*input.Text, error) bool) {
		for text, err := range input.Texts(ctx, paths, options) {
			if err != nil || text.Embedded {
				if !yield(text, err) {
					return
				}
				continue
			}
			for m, err := range parseText(ctx, text, parser.Options{}) {
				var module *input.Text
				if err == nil {
					module, err = textOf(m)
				}
				if !yield(module, err) {
					return
				}
			}
		}
	}
}

func parseText(ctx context.Context, text *input.Text, options parser.Options) iter.Seq2[*model.Module, error] {
	return parseAll(ctx, func(yield func(*input.Text, error) bool) { yield(text, nil) }, options)
}

// textOf returns a module with its comments, but without what stands around it.
func textOf(m *model.Module) (*input.Text, error) {
	isPTX := func(item *model.Item) bool { return item.Kind.IsPTX() }
	first, last := slices.IndexFunc(m.Items, isPTX), len(m.Items)-1
	for !isPTX(m.Items[last]) {
		last--
	}
	for first > 0 && m.Items[first-1].Kind == model.CommentItem {
		first--
	}
	for last+1 < len(m.Items) && m.Items[last+1].Kind == model.CommentItem {
		last++
	}
	text, err := m.Loader.Text(m.Items[first].Through(m.Items[last].Extent))
	return &input.Text{Origin: m.Origin, Index: m.Index, Target: m.Target(), Reader: strings.NewReader(text)}, err
}

func (e *extractor) write(ctx context.Context, text *input.Text) error {
	switch {
	case e.folder != "" && e.folder != "-":
		return e.writeFile(ctx, text)
	case e.json != nil:
		var whole strings.Builder
		if err := copyLines(&whole, text); err != nil {
			return err
		}
		e.json.Add(extractedRecord{text.Input, text.Member, text.Index, text.Target, whole.String(), ""})
		return nil
	case e.terminal:
		return e.display(text)
	}
	if err := copyLines(e.out, text); err != nil {
		return err
	}
	return e.out.Flush()
}

type extractedRecord struct {
	Input  string `json:"input"`
	Member string `json:"member,omitempty"`
	Module int    `json:"module"`
	Target string `json:"target,omitempty"`
	Text   string `json:"text,omitempty"`
	Path   string `json:"path,omitempty"`
}

// copyLines copies a module and ends its last line, so that another can follow.
func copyLines(w io.Writer, text *input.Text) error {
	tail := &tailWriter{Writer: w}
	_, err := io.Copy(tail, text.Reader)
	if err == nil && tail.last != '\n' {
		_, err = io.WriteString(w, "\n")
	}
	return err
}

type tailWriter struct {
	io.Writer
	last byte
}

func (w *tailWriter) Write(p []byte) (int, error) {
	if len(p) > 0 {
		w.last = p[len(p)-1]
	}
	return w.Writer.Write(p)
}

// display prints a module so that nothing in it can act on the terminal.
func (e *extractor) display(text *input.Text) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		cells := strings.Split(lines.Text(), "\t")
		for i, cell := range cells {
			cells[i] = e.Paint(cell)
		}
		if _, err := e.out.WriteString(strings.Join(cells, "\t") + "\n"); err != nil {
			return err
		}
	}
	return cmp.Or(lines.Err(), e.out.Flush())
}
