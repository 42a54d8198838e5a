package screen

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ptxview/model"
)

func (e *Explorer) editSource() {
	if why := e.listing.missingLines(); why != "" {
		e.say(why + " ctrl+e edits the PTX.")
		return
	}
	line := e.sources.line()
	file, err := e.sources.finder.Open(e.listing.sheet.Module, line.File)
	if err != nil {
		e.fail(fmt.Errorf("%w: --source-dir DIR says where to look", err))
		return
	}
	e.edit(file.Path, line.Number, func() { e.sources.forget(); e.pageChanged() })
}

// editPTX opens the input itself where it is plain text, and otherwise a copy of the module.
func (e *Explorer) editPTX() {
	m, line := e.listing.sheet.Module, e.listing.place().Line
	if m == nil {
		return
	}
	if info, err := os.Stat(m.Input); err == nil && info.Mode().IsRegular() && m.Input != "-" && !m.Embedded && !slices.Contains([]string{".gz", ".zst"}, filepath.Ext(m.Input)) {
		e.edit(m.Input, line, func() {})
		return
	}
	path, err := copyOf(m)
	if err != nil {
		e.fail(err)
		return
	}
	e.scratch = path
	e.edit(path, max(line-m.Extent().Line+1, 1), func() {
		e.removeScratch()
		e.say("That was a copy of the module, and is gone now.")
	})
}

func copyOf(m *model.Module) (path string, err error) {
	text, err := m.Loader.Text(m.Extent())
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "temporary-copy-*.ptx")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text + "\n")
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}

func (e *Explorer) removeScratch() {
	if e.scratch != "" {
		_ = os.Remove(e.scratch)
	}
	e.scratch = ""
}

func (e *Explorer) edit(path string, line int, after func()) {
	// An absolute path cannot pass for an option or an editor's command.
	path, err := filepath.Abs(path)
	if err != nil {
		e.fail(err)
		return
	}
	words := editorCommand(cmp.Or(strings.TrimSpace(os.Getenv("EDITOR")), strings.TrimSpace(os.Getenv("VISUAL")), "vi"), path, line)
	e.tasks.add(tea.ExecProcess(exec.CommandContext(e.tasks.ctx, words[0], words[1:]...), func(err error) tea.Msg {
		return outcome{apply: func() {
			// Bubble Tea does not turn the mouse back on.
			e.tasks.add(tea.EnableMouseCellMotion)
			if after(); err != nil {
				e.fail(fmt.Errorf("$EDITOR: %w", err))
			}
		}}
	}))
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
