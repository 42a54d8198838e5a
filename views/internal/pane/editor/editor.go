// Package editor opens the cursor's line in the user's editor.
package editor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"ptxview/model"
	"ptxview/model/source"
	"ptxview/views/internal/pane"
)

// Host is what the package needs of the explorer.
type Host interface {
	pane.Inputs
	pane.Footer
	pane.Announcer
	Cursor() pane.Cursor
	// Exec gives the terminal to a command, and then calls done.
	Exec(words []string, done func(error))
}

type editor struct {
	host       Host
	sourceLine func() source.Line
	// copies is a folder of modules that are no files. It lasts as long as the explorer,
	// since an editor with a window returns before it has read its file.
	copies string
}

// New returns the keys. sourceLine gives the line of source that the user is at.
func New(host Host, sourceLine func() source.Line) pane.Feature {
	e := &editor{host: host, sourceLine: sourceLine}
	return pane.Feature{
		Actions: []pane.Action{
			pane.Taking.On("E", "Edit the source in $EDITOR", e.editSource),
			pane.Taking.On("ctrl+e", "Edit the PTX in $EDITOR", e.editPTX),
		},
		Close: e.removeCopies,
	}
}

func (e *editor) editSource() {
	sheet := e.host.Cursor().Sheet
	if why := sheet.MissingLines(); why != "" {
		e.host.Say(why + " ctrl+e edits the PTX.")
		return
	}
	line := e.sourceLine()
	file, err := e.host.Workspace().Sources.Finder.Open(sheet.Module, line.File)
	if err != nil {
		e.host.Fail(fmt.Errorf("%w: --source-dir DIR says where to look", err))
		return
	}
	e.edit(file.Path, line.Number, func() {
		w := e.host.Workspace()
		w.Sources = w.Sources.Anew()
		e.host.Announce(pane.SourceFiles)
	})
}

// editPTX opens the input itself where it is plain text, and otherwise a copy of the module.
func (e *editor) editPTX() {
	c := e.host.Cursor()
	m, line := c.Sheet.Module, c.Place.Line
	if m == nil {
		return
	}
	if isPlainFile(m) {
		e.edit(m.Input, line, func() {})
		return
	}
	path, err := e.copyOf(m)
	if err != nil {
		e.host.Fail(err)
		return
	}
	e.edit(path, max(line-m.Extent().Line+1, 1), func() {
		e.host.Say("That is a copy of the module, which goes when you quit.")
	})
}

func isPlainFile(m *model.Module) bool {
	if m.Input == "-" || m.Unpacked {
		return false
	}
	info, err := os.Stat(m.Input)
	return err == nil && info.Mode().IsRegular()
}

func (e *editor) copyOf(m *model.Module) (path string, err error) {
	text, err := m.Loader.Text(m.Extent())
	if err == nil && e.copies == "" {
		e.copies, err = os.MkdirTemp("", "ptxview-")
	}
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(e.copies, "temporary-copy-*.ptx")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text + "\n")
	return file.Name(), errors.Join(err, file.Close())
}

func (e *editor) removeCopies() {
	if e.copies != "" {
		_ = os.RemoveAll(e.copies) // Nothing more can be done.
	}
}

func (e *editor) edit(path string, line int, after func()) {
	// An absolute path cannot pass for an option or an editor's command.
	path, err := filepath.Abs(path)
	if err != nil {
		e.host.Fail(err)
		return
	}
	program := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	e.host.Exec(editorCommand(program, path, line), func(err error) {
		after()
		if err != nil {
			e.host.Fail(fmt.Errorf("%s: %w", program, err))
		}
	})
}

// editorCommand involves no shell: the editor's own words are split at spaces.
func editorCommand(editor, path string, line int) []string {
	words := strings.Fields(editor)
	if _, err := exec.LookPath(editor); err == nil {
		words = []string{editor}
	}
	switch strings.TrimSuffix(filepath.Base(words[0]), ".exe") {
	case "code", "codium", "cursor":
		return append(words, "--goto", fmt.Sprint(path, ":", line))
	case "subl", "zed", "hx":
		return append(words, fmt.Sprint(path, ":", line))
	}
	return append(words, fmt.Sprint("+", line), path)
}
