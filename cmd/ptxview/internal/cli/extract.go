package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/internal/outfile"
	"ptxview/model/export"
	"ptxview/parser/load"
)

func (a *app) extractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract [INPUT...]",
		Short: "Print the PTX text inside a binary",
		Long: `Print the PTX modules in a library, an object, an archive or a fat binary exactly as they are stored,
one after another. A cuobjdump dump gives its modules without the framing.
With -o each module goes to a file named INPUT.INDEX.MEMBER.TARGET.ptx, and the names are printed.
With --slice a module is cut down to the selected functions and what they need to assemble.`,
		Example: `  ptxview extract kernels.o --arch sm_90 > kernels.ptx
  ptxview extract libcurand.so -o curand
  ptxview extract libcurand.so --arch sm_120 --function 'gen_mtgp<…' --slice --strip-debug > one.ptx`,
	}
	e := &extractor{app: a, read: a.newReader(cmd), taken: map[string]bool{}}
	cmd.Flags().Lookup("function").Usage = "only modules with a function whose mangled or demangled name matches `REGEXP`"
	asJSON := jsonFlag(cmd)
	cmd.Flags().StringVarP(&e.folder, "output", "o", "", "write one file for each module into `DIR`")
	cmd.Flags().BoolVar(&e.force, "force", false, "with -o, replace files that exist; never an input")
	cmd.Flags().BoolVar(&e.slice, "slice", false, "with --function, only those functions and what they need to assemble")
	cmd.Flags().BoolVar(&e.stripDebug, "strip-debug", false, "leave out .loc, .file and the debug sections")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if e.folder == "" && cmd.Flags().Changed("output") {
			return usageError(cmd, errors.New("-o needs the name of a folder"))
		}
		if e.slice && !cmd.Flags().Changed("function") {
			return usageError(cmd, errors.New("--slice needs --function, to say what to cut out"))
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
	read              *reader
	json              *export.Document // nil for text
	folder            string
	force             bool
	slice, stripDebug bool
	protected         outfile.Options
	taken             map[string]bool // the file names of this run, in lower case
}

func (e *extractor) run(ctx context.Context, paths []string) error {
	e.protected = e.read.protecting(ctx, paths)
	request := e.read.requestFor(paths)
	// What is extracted gets published, so a link must not bring in a file from elsewhere.
	request.StayInside = true
	defer e.progress.follow(request.Progress)()
	if e.slice || e.stripDebug {
		return e.writeSlices(ctx, request)
	}
	for text, err := range request.Texts(ctx) {
		if err != nil {
			e.read.report(err)
			continue
		}
		e.read.yielded++
		if err := e.write(ctx, text); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (e *extractor) toFiles() bool { return e.folder != "" && e.folder != "-" }

func (e *extractor) write(ctx context.Context, text load.Text) error {
	switch {
	case e.toFiles():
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
func copyLines(w io.Writer, text load.Text) error {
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
func (e *extractor) display(text load.Text) error {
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
