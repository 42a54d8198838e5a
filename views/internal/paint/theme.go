package paint

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"ptxview/views/style"
)

// color is one role's colour on a dark and on a light background, and among the
// terminal's own sixteen.
type color struct{ dark, light, basic string }

var foregrounds = [roles]color{
	Faint:     {"#7f8aa0", "#6a7282", "8"},
	Frame:     {"#454d61", "#b9bfca", "8"},
	Accent:    {"#8fd04f", "#3c7a00", "2"},
	Opcode:    {"#7ab4ff", "#0a56c2", "4"},
	Memory:    {"#ffb05c", "#a85200", "3"},
	Control:   {"#ff8fb8", "#bb2266", "5"},
	Tensor:    {"#8fd04f", "#3c7a00", "2"},
	Modifier:  {"#a3b4d6", "#46587d", ""},
	Type:      {"#5fcfc0", "#00736b", "6"},
	Special:   {"#e6cf6b", "#826a00", "3"},
	Number:    {"#d9a0ff", "#8236c4", "5"},
	Symbol:    {"#7fdcf2", "#006a8e", "6"},
	Label:     {"#ff8fb8", "#bb2266", "5"},
	Directive: {"#a99cff", "#5544cc", "4"},
	String:    {"#b5d98a", "#41701a", "2"},
	Comment:   {"#7f8aa0", "#6a7282", "8"},
	Source:    {"#9fbf8f", "#4f7340", "2"},
	Error:     {"#ff7070", "#c81e1e", "1"},
	Warning:   {"#e6cf6b", "#826a00", "3"},
	Added:     {"#7fd98a", "#17742a", "2"},
	Removed:   {"#ff8a8a", "#c22a2a", "1"},
}

// Shade is the background of a whole row.
type Shade uint8

// The shades.
const (
	NoShade Shade = iota
	Related       // a row that answers to the cursor elsewhere, or a match
	Idle          // the cursor of a pane without the focus, or a range
	Cursor
	AddedShade
	RemovedShade
	shades
)

var backgrounds = [shades]color{
	Related:      {dark: "#232c28", light: "#edf5e3"},
	Idle:         {dark: "#282d3b", light: "#e9ecf2"},
	Cursor:       {dark: "#323c57", light: "#d6e2f7"},
	AddedShade:   {dark: "#1a3022", light: "#e2f6e4"},
	RemovedShade: {dark: "#382024", light: "#fde7e7"},
}

var subjectBackground = color{dark: "#4d4627", light: "#faeaa6"}

// Theme holds the escape sequences of each style. It is for one goroutine.
type Theme struct {
	Dark     bool
	Renderer *lipgloss.Renderer
	colored  bool
	shaded   bool // the terminal has colours subtle enough for backgrounds
	// Styling each span through lipgloss would take 200 times as long.
	prefixes map[[2]Style]string
}

// NewTheme returns a theme for a terminal's colours. With termenv.Ascii it uses
// only bold, faint, underline and reverse.
func NewTheme(profile termenv.Profile, dark bool) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(min(profile, termenv.ANSI))
	renderer.SetHasDarkBackground(dark)
	return &Theme{Dark: dark, Renderer: renderer, colored: profile != termenv.Ascii, shaded: profile < termenv.ANSI, prefixes: map[[2]Style]string{}}
}

func (t *Theme) color(c color) lipgloss.TerminalColor {
	if c.dark == "" || !t.colored || !t.shaded && c.basic == "" {
		return lipgloss.NoColor{}
	}
	return lipgloss.CompleteAdaptiveColor{
		Dark:  lipgloss.CompleteColor{TrueColor: c.dark, ANSI256: c.dark, ANSI: c.basic},
		Light: lipgloss.CompleteColor{TrueColor: c.light, ANSI256: c.light, ANSI: c.basic},
	}
}

// Lipgloss returns a style in the form that Bubbles' components take.
func (t *Theme) Lipgloss(s Style) lipgloss.Style { return t.lipgloss(s, NoShade) }

func (t *Theme) lipgloss(s Style, shade Shade) lipgloss.Style {
	role := s & roleMask
	result := t.Renderer.NewStyle().Bold(s&(Bold|Match) != 0)
	if !t.shaded && shade == Cursor {
		return result.Reverse(s&Pointed == 0).Underline(s&(Match|Subject|Pointed) != 0)
	}
	result = result.Foreground(t.color(foregrounds[role])).Background(t.color(backgrounds[shade])).Reverse(s&Pointed != 0).Underline(s&Match != 0)
	switch {
	case s&Subject != 0 && s&Pointed == 0 && t.shaded:
		result = result.Background(t.color(subjectBackground))
	case s&Subject != 0:
		result = result.Underline(s&Pointed == 0)
	}
	if !t.colored {
		result = result.Faint(role == Faint || role == Frame || role == Comment).Italic(role == Source)
		result = result.Bold(s&(Bold|Match) != 0 || role == Accent || role == Error || Opcode <= role && role <= Tensor)
	}
	if !t.shaded && shade == Idle {
		result = result.Faint(false).Bold(true)
	}
	return result
}

func (t *Theme) prefix(s Style, shade Shade) string {
	key := [2]Style{s, Style(shade)}
	prefix, ok := t.prefixes[key]
	if !ok {
		prefix, _, _ = strings.Cut(t.lipgloss(s, shade).Render("x"), "x")
		t.prefixes[key] = prefix
	}
	return prefix
}

// Render returns the line as exactly width columns of terminal output.
func (t *Theme) Render(line Line, width int, shade Shade) string {
	var out strings.Builder
	current := ""
	write := func(s Style, text string) {
		if prefix := t.prefix(s, shade); prefix != current && text != "" {
			if current != "" {
				out.WriteString(reset)
			}
			out.WriteString(prefix)
			current = prefix
		}
		out.WriteString(text)
	}
	for _, span := range line.Clip(width) {
		write(span.Style, span.Text)
		width -= style.Width(span.Text)
	}
	if write(Plain, Spaces(width)); current != "" {
		out.WriteString(reset)
	}
	return out.String()
}

const reset = "\x1b[0m"
