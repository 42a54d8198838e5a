package views

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/progress"
	"github.com/muesli/termenv"

	"ptxview/model"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// header is the top row: what is open, and what is going on. m is the listing's module, or nil.
func (t *terminal) header(w *workspace.Workspace, m *model.Module, status paint.Line) string {
	left, inputs := paint.Text(paint.Accent|paint.Bold, " ptxview "), len(w.Inputs())
	if m != nil {
		left = left.Add(paint.Bold, " "+code.InputName(m))
	}
	if m == nil && len(w.Launches) > 0 {
		left = left.Add(paint.Bold, " "+filepath.Base(w.Launches[0].Input))
	}
	if m != nil && inputs > 1 {
		left = left.Add(paint.Faint, " of "+style.Plural(inputs, "file"))
	}
	bar := t.loadingBar(w)
	room, separator := t.width-style.Width(bar), "   "
	all := facts(w.Snapshot, m, inputs)
	// Where room is short, the target and the kernels say more than the version.
	needed := left.Width() + style.Width(strings.Join(all[:len(all)-1], paint.Dot)) + status.Width() + 4
	if needed > room && strings.HasPrefix(all[0], "PTX ") {
		all = all[1:]
	}
	for _, fact := range all {
		if left.Width()+len(fact)+status.Width()+4 <= room {
			left = left.Add(paint.Faint, separator+fact)
		}
		separator = paint.Dot
	}
	return t.theme.Render(paint.Between(left, status, room), room, paint.NoShade) + bar
}

func facts(s workspace.Snapshot, m *model.Module, inputs int) (facts []string) {
	if len(s.Modules) == 0 && len(s.Launches) > 0 {
		return []string{"no PTX"}
	}
	if m != nil && m.Version != "" {
		facts = append(facts, "PTX "+m.Version)
	}
	if m != nil && m.Target() != "" {
		facts = append(facts, m.Target())
	}
	if len(s.Modules) > inputs {
		facts = append(facts, style.Plural(len(s.Modules), "module"))
	}
	if s.Kernels > 0 || s.Functions == 0 {
		facts = append(facts, style.Plural(s.Kernels, "kernel"))
	} else {
		facts = append(facts, style.Plural(s.Functions, "function"))
	}
	return append(facts, style.Plural(s.Instructions, "instruction"))
}

func (t *terminal) loadingBar(w *workspace.Workspace) string {
	if !w.Loading {
		return ""
	}
	var text string
	switch done, total := w.Progress.Bytes(); {
	case total > 0:
		bar := progress.New(progress.WithWidth(14), progress.WithColorProfile(termenv.Ascii))
		bar.Full, bar.Empty = '▰', '▱'
		text = bar.ViewAs(float64(done) / float64(total))
	case done < 1e6:
		text = fmt.Sprint("loading ", done/1e3, " kB")
	default:
		text = fmt.Sprint("loading ", done/1e6, " MB")
	}
	return t.theme.Lipgloss(paint.Accent).Render(text + " ")
}

func (t *terminal) message(text paint.Line) (rows []string) {
	const mostRows = 3
	for _, line := range text.Wrap(t.width-1, 0, mostRows) {
		rows = append(rows, t.theme.Render(line.Indent(1), t.width, paint.NoShade))
	}
	return rows
}

// offers returns the actions that the footer may show, the most useful first.
func (e *explorer) offers() []pane.Action {
	var offered []pane.Action
	for _, a := range e.actions {
		if hinter, ok := e.FocusedPane().(pane.EnterHinter); ok && a.Takes("enter") {
			a.Hint = hinter.EnterHint()
		}
		if a.IsOffered(e.mode) {
			offered = append(offered, a)
		}
	}
	slices.SortStableFunc(offered, func(a, b pane.Action) int { return a.Rank - b.Rank })
	return offered
}

// keyRow shows the hints that fit.
func (t *terminal) keyRow(offered []pane.Action) string {
	hint := func(keys, what string) key.Binding {
		return key.NewBinding(key.WithKeys(keys), key.WithHelp(keys, what))
	}
	var hints []key.Binding
	// The way to all the other keys is never cut off.
	room, taken := t.width-1-len("? help  q quit"), map[string]bool{}
	for _, a := range offered {
		if taken[a.FirstKey()] || taken[a.Hint] {
			continue
		}
		taken[a.FirstKey()], taken[a.Hint] = true, true
		room -= style.Width(a.FirstKey()+a.Hint) + 3
		if room >= 0 {
			hints = append(hints, hint(a.FirstKey(), a.Hint))
		}
	}
	row := help.New()
	row.ShortSeparator = "  "
	row.Styles = help.Styles{ShortKey: t.theme.Lipgloss(paint.Accent), ShortDesc: t.theme.Lipgloss(paint.Faint)}
	return " " + row.ShortHelpView(append(hints, hint("?", "help"), hint("q", "quit")))
}
