package views

import (
	"io"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"
	"github.com/muesli/termenv"

	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// terminal is what the explorer is drawn on.
type terminal struct {
	output        io.Writer
	width, height int
	profile       termenv.Profile
	theme         *paint.Theme
	// reply gathers the answer about its background, which Bubble Tea delivers as keys.
	reply *strings.Builder
}

func (t *terminal) setDark(dark bool) { t.theme = paint.NewTheme(t.profile, dark) }

// lightByEnvironment reads COLORFGBG, which ends in the background's ANSI colour.
func lightByEnvironment() bool {
	colors := os.Getenv("COLORFGBG")
	return strings.HasSuffix(colors, ";7") || strings.HasSuffix(colors, ";15")
}

// takeReply consumes "ESC ] 11;rgb:… ESC \", and sets the theme by it.
func (t *terminal) takeReply(msg tea.KeyMsg) bool {
	const prefix, longest = "11;", 40
	if msg.String() == "alt+]" {
		t.reply = new(strings.Builder)
		return true
	}
	if t.reply == nil {
		return false
	}
	if msg.Type == tea.KeyRunes && !msg.Alt && t.reply.Len() < longest {
		t.reply.WriteString(string(msg.Runes))
		if text := t.reply.String(); strings.HasPrefix(text, prefix) || strings.HasPrefix(prefix, text) {
			return true
		}
	}
	if background := ansi.XParseColor(strings.TrimPrefix(t.reply.String(), prefix)); background != nil {
		color, _ := colorful.MakeColor(background)
		_, _, lightness := color.Hsl()
		t.setDark(lightness < 0.5)
	}
	t.reply = nil
	return msg.String() == `alt+\` || msg.Type == tea.KeyCtrlG
}

// colorProfile goes by the environment alone: termenv's own choice drops colour
// whenever CI is set or standard output is a pipe, as it is with --pick.
func colorProfile(when string) termenv.Profile {
	when = style.ColorChoice(when)
	if when == "never" {
		return termenv.Ascii
	}
	switch profile := colorprofile.Env(os.Environ()); {
	case profile == colorprofile.TrueColor:
		return termenv.TrueColor
	case profile == colorprofile.ANSI:
		return termenv.ANSI
	case profile == colorprofile.ANSI256 || when == "always":
		return termenv.ANSI256
	}
	return termenv.Ascii
}
