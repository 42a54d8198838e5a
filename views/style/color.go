package style

import "os"

// Color is one of the terminal's own colours, so it suits any background.
type Color string

// The colours that commands print in.
const (
	Bold    Color = "1"
	Dim     Color = "2"
	Reverse Color = "7"
	Red     Color = "31"
	Green   Color = "32"
	Yellow  Color = "33"
	Blue    Color = "34"
	Magenta Color = "35"
	Cyan    Color = "36"
)

// Painter colours text when it is true.
type Painter bool

// Paint makes text printable, and gives it the colours.
func (on Painter) Paint(text string, colors ...Color) string {
	text = Printable(text)
	if !bool(on) || text == "" || len(colors) == 0 {
		return text
	}
	prefix := ""
	for _, color := range colors {
		prefix += ";" + string(color)
	}
	return "\x1b[" + prefix[1:] + "m" + text + "\x1b[0m"
}

// ColorChoice returns "always" or "never" if --color or else the environment says so, and otherwise "auto".
func ColorChoice(flag string) string {
	switch force := os.Getenv("CLICOLOR_FORCE"); {
	case flag == "always" || flag == "never":
		return flag
	case os.Getenv("NO_COLOR") != "":
		return "never"
	case force != "" && force != "0":
		return "always"
	case os.Getenv("CLICOLOR") == "0" || os.Getenv("TERM") == "dumb":
		return "never"
	}
	return "auto"
}
