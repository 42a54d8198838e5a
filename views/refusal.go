package views

import (
	"errors"
	"slices"

	"ptxview/parser/compile"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// refusedBuild returns the first of some failures that is the compiler's, or nil.
func refusedBuild(failures []error) *compile.Error {
	for _, failure := range failures {
		if refusal, ok := errors.AsType[*compile.Error](failure); ok {
			return refusal
		}
	}
	return nil
}

// refusalBox shows the compiler's errors under the panes, for as long as they hold, in at
// most so many rows. It takes no keys, so that whatever is open follows the next good build.
func (e *explorer) refusalBox(rows int) []string {
	w := e.load
	refusal := refusedBuild(w.Problems())
	fillsScreen := len(w.Modules) == 0 && e.mode.InCode()
	if !fillsScreen {
		rows = min(rows/3, 12)
	}
	if refusal == nil || rows < 3 {
		return nil
	}
	panel := paint.Panel{Title: paint.Text(paint.Error|paint.Bold, "nvcc failed")}
	if e.reloader.stale && len(w.Modules) > 0 {
		panel.Corner = paint.Dim("above is the last good build")
	}
	width := e.terminal.width
	// Warnings and the trail of includes would push the error out of sight.
	log := refusal.Log[max(slices.IndexFunc(refusal.Log, compile.IsErrorLine), 0):]
	if len(log) == 0 {
		log = []string{refusal.Error()}
	}
	for i, text := range log {
		lines := []paint.Line{paint.Text(paint.Plain, text)}
		if compile.IsErrorLine(text) {
			lines = paint.Text(paint.Error, text).Wrap(width-4, 2, 3)
		}
		if len(panel.Rows) >= rows-2 {
			panel.Footnote = paint.Dim("! has " + style.Plural(len(log)-i, "more line"))
			break
		}
		for _, line := range lines {
			panel.Rows = append(panel.Rows, paint.Row{Line: line.Indent(1)})
		}
	}
	if !fillsScreen {
		rows = min(rows, len(panel.Rows)+2)
	}
	return e.terminal.theme.Box(panel, width, rows, false)
}
