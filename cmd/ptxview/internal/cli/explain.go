package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/explain"
	"ptxview/model/export"
	"ptxview/model/scope"
	"ptxview/parser"
	"ptxview/parser/input"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain STATEMENT",
		Short: "Say what an instruction does and what it needs",
		Long: `Decode one instruction, a mnemonic or its start, a directive or a special
register. With "-", read one from each line of standard input. Registers need no
declarations, and a whole asm statement of CUDA C++ may be pasted. For a mnemonic
alone it shows the operands, and an asm statement that runs it. The exit code is 1 if a statement is illegal, or with --arch
illegal on that target.

With --module, the arguments are inputs, and the answer is the lowest .version
and .target that each of their modules could declare.`,
		Example: `  ptxview explain 'vadd4.u32.s32.s32.sat d.b10, a.b1127, b, c;'
  ptxview explain wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16
  ptxview explain --module k.ptx`,
	}
	e := &explainer{app: a, read: a.newArchReader(cmd)}
	cmd.Flags().Lookup("arch").Usage = "judge statements for the target `sm_NN`; with --module, only modules for it"
	asJSON := jsonFlag(cmd)
	ofModules := cmd.Flags().Bool("module", false, "give the lowest .version and .target of each module in the inputs")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *ofModules {
			return e.explainModules(cmd.Context(), args, *asJSON)
		}
		text := strings.Join(args, " ")
		if len(args) == 0 && !term.IsTerminal(os.Stdin.Fd()) {
			text = input.Stdin
		}
		if strings.TrimSpace(text) == "" {
			return usageError(cmd, errors.New("explain needs a STATEMENT"))
		}
		if _, err := e.read.inputs([]string{text}); err != nil {
			return err
		}
		if len(e.read.archs) > 1 {
			return usageError(cmd, errors.New("a statement is judged for one --arch at a time"))
		}
		return e.run(cmd.Context(), text, *asJSON)
	}
	return cmd
}

type explainer struct {
	*app
	read      *reader
	module    *analysis.Module // with nothing in it
	json      *export.Document // nil for text
	explained int
}

func (e *explainer) run(ctx context.Context, text string, asJSON bool) (err error) {
	module := &model.Module{Origin: model.Origin{Input: input.Stdin}, Targets: e.read.archs}
	e.module, e.answersAtEnd = analysis.New(module), true
	if asJSON {
		e.json = e.document()
		e.json.List("instructions")
	}
	if text == input.Stdin {
		err = e.explainLines(ctx)
	} else {
		module.Input = "statement"
		e.explainText(text, 1)
	}
	if err == nil && e.explained == 0 {
		return errors.New("there is no statement to explain")
	}
	if err == nil && asJSON {
		return e.json.Close()
	}
	return err
}

func (e *explainer) explainLines(ctx context.Context) error {
	// A signal must end the wait for a line that never comes.
	lines, feed := io.Pipe()
	go func() {
		_, err := io.Copy(feed, os.Stdin)
		feed.CloseWithError(err)
	}()
	defer context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })()
	const longestLine = 1 << 20
	scanner := bufio.NewScanner(lines)
	scanner.Buffer(nil, longestLine)
	line := 1
	for ; scanner.Scan() && ctx.Err() == nil; line++ {
		const mostLines = 200
		text, first := scanner.Text(), line
		for line < first+mostLines && len(text) < longestLine && explain.Unfinished(text) && scanner.Scan() {
			text += "\n" + scanner.Text()
			line++
		}
		e.explainText(text, first)
		_ = e.out.Flush() // A failure ends ctx.
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than 1 MiB", line)
	}
	return cmp.Or(ctx.Err(), scanner.Err())
}

// subject is one thing to explain. A word alone has no names.
type subject struct {
	*explain.Explanation
	text  string
	line  int
	names *scope.Names
	index int
}

func (e *explainer) explainText(text string, line int) {
	text = explain.Pasted(text)
	if word := strings.TrimSpace(text); !strings.ContainsAny(word, " \t;") {
		if explanation := explain.Word(word); explanation != nil {
			e.show(&subject{Explanation: explanation, text: word, line: line})
			return
		}
	}
	body, syntax := parser.ParseStatement(text)
	for i := range body.Statements {
		body.Statements[i].Line += line - 1
	}
	for i := range syntax {
		syntax[i].Line += line - 1
	}
	names := e.module.Analyse(nil, body).Names()
	indexes := worthExplaining(body)
	for _, i := range indexes {
		s := &subject{explain.Statement(names, i), body.Flat(body.Statements[i].Span), body.Statements[i].Line, names, i}
		if i == indexes[len(indexes)-1] {
			s.Problems = append(s.Problems, syntax...)
		}
		e.show(s)
	}
}

// worthExplaining returns the instructions of a text up to its first syntax
// error, or if it has none, its first statement. So a line has one answer even
// with a label or a stray word on it.
func worthExplaining(body *model.Body) (indexes []int) {
	for i, s := range body.Statements {
		if s.Kind == model.Instruction {
			indexes = append(indexes, i)
		}
		if s.Broken || s.Kind == model.Invalid {
			break
		}
	}
	first := slices.IndexFunc(body.Statements, func(s model.Statement) bool { return s.Kind != model.Comment })
	if len(indexes) == 0 && first >= 0 {
		return []int{first}
	}
	return indexes
}

func (e *explainer) show(s *subject) {
	if slices.ContainsFunc(s.Problems, func(d model.Diagnostic) bool { return d.Severity == model.Error }) {
		e.refute()
	}
	if e.json != nil {
		e.json.Add(e.record(s))
	} else {
		e.print(s)
	}
	e.explained++
}
