package screen

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// prompt is a line of input in the footer, with any choices in a list above it.
type prompt struct {
	label       string
	placeholder string
	input       textinput.Model
	note        paint.Line // on the right
	choices     *list
	small       bool // the choices leave most of the screen to the listing

	changed   func(text string)
	accepted  func(text string) // closes the prompt itself, if it should close
	completed func()
	cancelled func()
	// answered, when set, takes one key in place of a line.
	answered func(key string)
	// refresh runs again as more is loaded.
	refresh func()
}

// longestInput keeps a stray paste from becoming slow.
const longestInput = 4096

func (e *Explorer) ask(label, placeholder string) *prompt {
	input := textinput.New()
	input.CharLimit = longestInput
	input.Cursor.SetMode(cursor.CursorStatic)
	// Reading the system's clipboard would run other programs.
	input.KeyMap.Paste.SetEnabled(false)
	input.Focus()
	e.prompt = &prompt{label: label, placeholder: placeholder, input: input}
	return e.prompt
}

// confirm asks a question that only "y" agrees to.
func (e *Explorer) confirm(question string, agreed, declined func()) {
	e.ask(question+" (y/n)", "").answered = func(key string) {
		if key == "y" || key == "Y" {
			agreed()
		} else {
			declined()
		}
	}
}

func (e *Explorer) promptKey(msg tea.KeyMsg) {
	p := e.prompt
	before := p.input.Value()
	moves := map[string]int{"up": -1, "ctrl+p": -1, "shift+tab": -1, "down": 1, "ctrl+n": 1, "tab": 1, "pgup": -10, "pgdown": 10}
	switch name := msg.String(); {
	case p.answered != nil:
		e.prompt = nil
		p.answered(name)
	case name == "esc":
		e.prompt = nil
		e.tasks.cancel(searchTask)
		if p.cancelled != nil {
			p.cancelled()
		}
	case name == "enter" || name == "ctrl+j":
		p.accepted(before)
	case name == "tab" && p.completed != nil:
		p.completed()
	case moves[name] != 0 && p.choices != nil:
		p.choices.move(moves[name])
	default:
		p.input, _ = p.input.Update(msg)
	}
	if text := p.input.Value(); text != before && p.changed != nil && e.prompt == p {
		p.changed(text)
	}
}

func (p *prompt) setText(text string) {
	p.input.SetValue(text)
	p.input.CursorEnd()
}

// rows is how many of the screen's rows the choices take.
func (p *prompt) rows(height int) int {
	if p.small {
		return min(max(height/3, 3), 10)
	}
	if height < 16 {
		return height
	}
	return height * 3 / 5
}

// promptRow draws the input itself, since textinput's own view would pass on
// whatever a paste or a completion holds.
func (e *Explorer) promptRow() string {
	p := e.prompt
	line := paint.Text(paint.Accent|paint.Bold, " "+p.label+" ")
	text, at := []rune(p.input.Value()+" "), p.input.Position()
	before := paint.Text(paint.Plain, string(text[:at]))
	input := before.Add(paint.Pointed, string(text[at])).Add(paint.Plain, string(text[at+1:]))
	if len(text) == 1 && p.placeholder != "" {
		input = paint.Text(paint.Faint|paint.Pointed, style.Until(p.placeholder, 1)).Add(paint.Faint, style.From(p.placeholder, 1))
	}
	line = line.Join(input.Skip(line.Width() + before.Width() + 2 - e.width))
	if len(p.note) > 0 {
		line = paint.Between(line, p.note.Clip(e.width-line.Width()-2).Add(paint.Plain, " "), e.width)
	}
	return e.theme.Render(line, e.width, paint.NoShade)
}
