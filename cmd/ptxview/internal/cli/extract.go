package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"ptxview/cmd/ptxview/internal/atomicfile"
	"ptxview/model"
	"ptxview/parser"
	"ptxview/parser/input"
)

func init() { register((*app).extractCommand) }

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
	e := &extractor{app: a, read: a.newArchReader(cmd), taken: map[string]bool{}}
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
		return e.run(cmd.Context(), paths)
	}
	return cmd
}

type extractor struct {
	*app
	read   *reader
	folder string
	force  bool
	taken  map[string]bool // the file names of this run, in lower case
}

func (e *extractor) run(ctx context.Context, paths []string) error {
	others, found := map[string]bool{}, false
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
			found = true
			if err := e.write(ctx, text); err != nil {
				return err
			}
		}
	}
	if !found && len(others) > 0 {
		return noModuleFor(e.read.arch, others)
	}
	return nil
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
			only := func(yield func(*input.Text, error) bool) { yield(text, nil) }
			for m, err := range parseAll(ctx, only, parser.Options{}) {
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
	case e.terminal:
		return e.display(text)
	}
	if err := copyLines(e.out, text); err != nil {
		return err
	}
	return e.out.Flush()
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

func (e *extractor) writeFile(ctx context.Context, text *input.Text) error {
	if err := os.MkdirAll(e.folder, 0o777); err != nil {
		return fmt.Errorf("-o: %w", err)
	}
	path := filepath.Join(e.folder, e.fileName(text))
	// Writing through a link would lead out of the folder.
	if info, err := os.Lstat(path); err == nil && e.force && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is in the way, and --force replaces only plain files", path)
	}
	err := atomicfile.Write(path, e.force, func(w io.Writer) error { return cmp.Or(copyLines(w, text), ctx.Err()) })
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists: choose another folder, or replace it with --force", path)
	}
	if err == nil {
		e.printf("%s\n", e.Paint(path))
		err = e.out.Flush()
	}
	return err
}

// fileName names a module's file, unlike any other of this run.
func (e *extractor) fileName(text *input.Text) string {
	from := strings.TrimSuffix(filepath.Base(text.Input), ".ptx")
	if text.Input == input.Stdin {
		from = "stdin"
	}
	inside := cmp.Or(text.Member, text.Source)
	inside = inside[strings.LastIndexAny(inside, `/\`)+1:]
	inside = strings.TrimSuffix(inside, filepath.Ext(inside))
	if text.Cache != nil {
		inside = fmt.Sprintf("%.8s", text.Cache.Hash)
	}
	parts := []string{cmp.Or(harmless(from), "input"), strconv.Itoa(text.Index), harmless(inside), harmless(text.Target)}
	stem := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
	name := stem + ".ptx"
	for n := 2; e.taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d.ptx", stem, n)
	}
	e.taken[strings.ToLower(name)] = true
	return name
}

// harmless makes text part of a file name that means nothing to a file system, a
// shell or a terminal.
func harmless(text string) string {
	const maxBytes = 72 // three such parts fit in a name of 255
	text = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".-+", r) {
			return r
		}
		return '_'
	}, text)
	text = strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
	return strings.ReplaceAll(strings.Trim(text, ".-"), "..", "__")
}
