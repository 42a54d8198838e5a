package widget

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/task"
	"ptxview/views/style"
)

// Footer is what the bottom of the screen shows in place of the keys.
type Footer struct {
	Notice paint.Line // until the next key
	prompt *Prompt
}

// Notify shows a message until the next key. nil takes it away.
func (f *Footer) Notify(line paint.Line) { f.Notice = line }

// Say shows a plain message.
func (f *Footer) Say(text string) { f.Notify(paint.Text(paint.Plain, text)) }

// Fail shows an error.
func (f *Footer) Fail(err error) { f.Notify(paint.Text(paint.Error, err.Error())) }

// Prompt returns the one that is open, or nil.
func (f *Footer) Prompt() *Prompt {
	if f.prompt == nil || f.prompt.closed {
		return nil
	}
	return f.prompt
}

// Choices returns those of the open prompt, or nil.
func (f *Footer) Choices() *List {
	if p := f.Prompt(); p != nil {
		return p.Choices
	}
	return nil
}

// Ask opens a prompt, which takes the keys until it is closed.
func (f *Footer) Ask(label, placeholder string) *Prompt {
	const longestInput = 4096 // keeps a stray paste from becoming slow
	input := textinput.New()
	input.CharLimit = longestInput
	input.Cursor.SetMode(cursor.CursorStatic)
	// Reading the system's clipboard would run other programs.
	input.KeyMap.Paste.SetEnabled(false)
	input.Focus()
	f.prompt = &Prompt{label: label, placeholder: placeholder, input: input}
	return f.prompt
}

// Confirm asks a question that only "y" agrees to.
func (f *Footer) Confirm(question string, answered func(yes bool)) {
	f.Ask(question+" (y/n)", "").answered = answered
}

// Prompt is a line of input in the footer, with any choices in a list above it.
type Prompt struct {
	Note    paint.Line // on the right
	Choices *List
	Small   bool      // the choices leave most of the screen to the listing
	Snug    bool      // they take only the rows that they need
	Work    task.Slot // for what answers the text so far; it ends with the prompt

	Changed   func(text string)
	Accepted  func(text string) // calls Close, if the prompt should close
	Completed func()
	Cancelled func()
	Refresh   func() // runs as more of the input comes

	label, placeholder string
	input              textinput.Model
	answered           func(yes bool) // takes one key in place of a line
	closed             bool
}

// Close gives the keys back.
func (p *Prompt) Close() {
	p.closed = true
	p.Work.Cancel()
}

// IsClosed reports whether it has given the keys back.
func (p *Prompt) IsClosed() bool { return p.closed }

// Relabel changes the words before the input, and those that stand in for it.
func (p *Prompt) Relabel(label, placeholder string) { p.label, p.placeholder = label, placeholder }

// Text returns what has been typed.
func (p *Prompt) Text() string { return p.input.Value() }

// SetText replaces what has been typed, and does not call Changed.
func (p *Prompt) SetText(text string) {
	p.input.SetValue(text)
	p.input.CursorEnd()
}

var choiceMoves = map[string]int{
	"up": -1, "ctrl+p": -1, "shift+tab": -1, "pgup": -10,
	"down": 1, "ctrl+n": 1, "tab": 1, "pgdown": 10,
}

// Key takes a key.
func (p *Prompt) Key(msg tea.KeyMsg) {
	before := p.Text()
	switch name := msg.String(); {
	case p.answered != nil:
		p.Close()
		p.answered(name == "y" || name == "Y")
	case name == "esc":
		p.Close()
		if p.Cancelled != nil {
			p.Cancelled()
		}
	case name == "enter" || name == "ctrl+j":
		p.Accepted(before)
	case name == "tab" && p.Completed != nil:
		p.Completed()
	case choiceMoves[name] != 0 && p.Choices != nil:
		p.Choices.Move(choiceMoves[name])
	default:
		p.input, _ = p.input.Update(msg)
	}
	if p.Text() != before && p.Changed != nil && !p.closed {
		p.Changed(p.Text())
	}
}

// ChoiceRows is how many of the screen's rows the choices take.
func (p *Prompt) ChoiceRows(height int) int {
	switch {
	case p.Snug:
		return min(len(p.Choices.Entries)+2, max(height/2, 3))
	case p.Small:
		return min(max(height/3, 3), 10)
	case height < 16:
		return height
	}
	return height * 3 / 5
}

// Line draws the input itself, since textinput's own view would pass on whatever
// a paste or a completion holds.
func (p *Prompt) Line(width int) paint.Line {
	line := paint.Text(paint.Accent|paint.Bold, " "+p.label+" ")
	text, at := []rune(p.Text()+" "), p.input.Position()
	before := paint.Text(paint.Plain, string(text[:at]))
	input := before.Add(paint.Pointed, string(text[at])).Add(paint.Plain, string(text[at+1:]))
	if len(text) == 1 && p.placeholder != "" {
		input = paint.Text(paint.Faint|paint.Pointed, style.Until(p.placeholder, 1))
		input = input.Add(paint.Faint, style.From(p.placeholder, 1))
	}
	line = line.Join(input.Skip(line.Width() + before.Width() + 2 - width))
	if len(p.Note) == 0 {
		return line
	}
	return paint.Between(line, p.Note.Clip(width-line.Width()-2).Add(paint.Plain, " "), width)
}

// PathOf returns the path that was typed, with "~/" as a shell would take it.
func PathOf(text string) string {
	path := strings.TrimSpace(text)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	return path
}
