package screen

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
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

const dot = " · "

// header is the top row: what is open, and what is going on.
func (e *Explorer) header() string {
	left := paint.Text(paint.Accent|paint.Bold, " ptxview ")
	var facts []string
	if m := e.listing.sheet.Module; m != nil {
		if left = left.Add(paint.Bold, " "+inputName(m)); len(e.inputs()) > 1 {
			left = left.Add(paint.Faint, " of "+style.Plural(len(e.inputs()), "file"))
		}
		if m.Version != "" {
			facts = append(facts, "PTX "+m.Version)
		}
		if m.Target() != "" {
			facts = append(facts, m.Target())
		}
	}
	s := e.snapshot
	if len(s.Modules) > len(e.inputs()) {
		facts = append(facts, style.Plural(len(s.Modules), "module"))
	}
	if s.Kernels > 0 || s.Functions == 0 {
		facts = append(facts, style.Plural(s.Kernels, "kernel"))
	} else {
		facts = append(facts, style.Plural(s.Functions, "function"))
	}
	facts = append(facts, style.Plural(s.Instructions, "instruction"))

	status, bar := e.status(), e.loadingBar()
	room := e.width - style.Width(bar)
	for i, fact := range facts {
		separator := dot
		if i == 0 {
			separator = "   "
		}
		if left.Width()+len(fact)+status.Width()+4 <= room {
			left = left.Add(paint.Faint, separator+fact)
		}
	}
	return e.theme.Render(paint.Between(left, status, room), room, paint.NoShade) + bar
}

func inputName(m *model.Module) string {
	switch {
	case m.Input == "-":
		return "standard input"
	case m.Member != "":
		return filepath.Base(m.Input) + "(" + m.Member + ")"
	}
	return filepath.Base(m.Input)
}

func (e *Explorer) status() (line paint.Line) {
	if text := e.assembler.status(); text != "" {
		line = line.Add(paint.Faint, text+"  ")
	}
	switch errors, warnings := e.problemCounts(); {
	case errors > 0:
		line = line.Add(paint.Error|paint.Bold, "✗ "+style.Plural(errors, "error")+" (!) ")
	case warnings > 0:
		line = line.Add(paint.Warning, "▲ "+style.Plural(warnings, "warning")+" (!) ")
	}
	if e.stale {
		line = line.Add(paint.Warning|paint.Bold, "out of date ")
	} else if e.config.Changes != nil {
		line = line.Add(paint.Faint, "watching ")
	}
	return line
}

func (e *Explorer) loadingBar() string {
	const width = 14
	if !e.snapshot.Loading {
		return ""
	}
	done, total := e.progress()
	if total <= 0 {
		amount := fmt.Sprint(done/1e6, " MB")
		if done < 1e6 {
			amount = fmt.Sprint(done/1e3, " kB")
		}
		return e.theme.Lipgloss(paint.Accent).Render("loading " + amount + " ")
	}
	bar := progress.New(progress.WithWidth(width), progress.WithFillCharacters('▰', '▱'), progress.WithColorProfile(termenv.Ascii))
	return e.theme.Lipgloss(paint.Accent).Render(bar.ViewAs(float64(done)/float64(total)) + " ")
}

// footer is the bottom of the screen: a prompt, a message, or the keys that matter most here.
func (e *Explorer) footer() (rows []string) {
	const longestMessage = 3
	message := e.notice
	switch {
	case e.prompt != nil:
		return []string{e.promptRow()}
	case message == nil && e.keyboard.awaited != nil:
		message = faint("Waiting for more of the input… (esc gives up)")
	case message == nil:
		return []string{e.keyRow()}
	}
	for _, line := range message.Wrap(e.width-1, 0, longestMessage) {
		rows = append(rows, e.theme.Render(paint.Text(paint.Plain, " ").Join(line), e.width, paint.NoShade))
	}
	return rows
}

func (e *Explorer) keyRow() string {
	keys := help.New()
	keys.ShortSeparator = "  "
	keys.Styles = help.Styles{ShortKey: e.theme.Lipgloss(paint.Accent), ShortDesc: e.theme.Lipgloss(paint.Faint)}
	// The way to all the other keys is never cut off.
	last := []key.Binding{hint("?", "help"), hint("q", "quit")}
	var hints []key.Binding
	room := e.width - 1 - len("? help  q quit")
	for _, h := range e.hints() {
		if room -= style.Width(h.Help().Key+h.Help().Desc) + 3; room >= 0 {
			hints = append(hints, h)
		}
	}
	return " " + keys.ShortHelpView(slices.Concat(hints, last))
}

func hint(keys, what string) key.Binding {
	return key.NewBinding(key.WithKeys(keys), key.WithHelp(keys, what))
}

// hints returns the footer's keys, the most useful first.
func (e *Explorer) hints() (hints []key.Binding) {
	shown := slices.DeleteFunc(slices.Clone(actions), func(a action) bool { return a.hint == "" || !a.applies(e) || a.hintIf != nil && !a.hintIf(e) })
	slices.SortStableFunc(shown, func(a, b action) int { return a.rank - b.rank })
	if e.config.Pick {
		hints = append(hints, hint("e", "pick and quit"))
	}
	for _, a := range shown {
		keys, _, _ := strings.Cut(a.binding.Help().Key, ",")
		if !slices.ContainsFunc(hints, func(h key.Binding) bool { return h.Help().Key == keys }) {
			hints = append(hints, hint(keys, a.hint))
		}
	}
	return hints
}
