package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/charmbracelet/x/term"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/views/style"
)

// output is the two standard streams. A failed write of results ends the
// command's context, so commands need not check each one.
type output struct {
	out      *bufio.Writer
	terminal bool // standard output is one
	style.Painter
	messages style.Painter
	progress progressLine
	// annotating makes each message an annotation for GitHub, which reads both streams.
	annotating bool
}

func newOutput(stop context.CancelCauseFunc) *output {
	o := &output{terminal: term.IsTerminal(os.Stdout.Fd())}
	o.out = bufio.NewWriterSize(resultWriter{o, stop}, 64<<10)
	return o
}

type resultWriter struct {
	*output
	stop context.CancelCauseFunc
}

func (w resultWriter) Write(p []byte) (n int, err error) {
	w.progress.around(w.terminal, p, func() { n, err = os.Stdout.Write(p) })
	if cause := new(fs.PathError); errors.As(err, &cause) {
		err = fmt.Errorf("cannot write the output: %w", cause.Err)
		w.stop(err)
	}
	return n, err
}

func (o *output) chooseColor(when string) {
	when = style.ColorChoice(when)
	allowed := when == "auto"
	o.Painter = style.Painter(when == "always" || allowed && o.terminal)
	o.messages = style.Painter(when == "always" || allowed && term.IsTerminal(os.Stderr.Fd()))
}

// printf writes results. Text from a file must have been through Paint.
func (o *output) printf(format string, args ...any) { _, _ = fmt.Fprintf(o.out, format, args...) }

// width returns the columns of the terminal on standard output, or 0.
func (o *output) width() int {
	width, _, _ := term.GetSize(os.Stdout.Fd())
	return width
}

// message writes "place: severity: text" to standard error.
func (o *output) message(place, severity, text string) {
	_ = o.out.Flush()
	color := style.Red
	if severity != "error" {
		color = style.Yellow
	}
	line := []byte(fmt.Sprintf("%s %s %s\n", o.messages.Paint(place+":", style.Bold), o.messages.Paint(severity+":", color), style.Printable(text)))
	if o.annotating {
		line = []byte(annotation(severity, "", place+": "+text))
	}
	o.progress.around(true, line, func() { _, _ = os.Stderr.Write(line) })
}

// quote writes another program's messages to standard error.
func (o *output) quote(lines []string) {
	_ = o.out.Flush()
	var text []byte
	for _, line := range lines {
		if o.annotating {
			line = "| " + line // GitHub would obey a line that starts with "::".
		}
		text = append(text, style.Printable(line)+"\n"...)
	}
	o.progress.around(true, text, func() { _, _ = os.Stderr.Write(text) })
}

// diagnose writes one of a module's diagnostics to standard error.
func (o *output) diagnose(m *model.Module, d model.Diagnostic) {
	place := placeOf(m, d.Line)
	if d.Column > 0 {
		place += fmt.Sprint(":", d.Column)
	}
	o.message(place, d.Severity.String(), d.Message)
}

// placeOf returns "k.ptx:31", or inside a binary "lib.a(x.o)#2:31".
func placeOf(m *model.Module, line int) string { return fmt.Sprint(m.Name(), ":", line) }

// document starts the JSON result. Close it with closeDocument.
func (o *output) document() *export.Document {
	// Hiding the type keeps bufio from sharing the buffer, so a document can be dropped.
	return export.NewDocument(struct{ io.Writer }{o.out})
}

// closeDocument ends the JSON result, or drops it if not one module could be read.
func (a *app) closeDocument(document *export.Document, read *reader) error {
	if a.failed && read.yielded == 0 {
		return nil
	}
	document.Gaps(a.gaps)
	return document.Close()
}
