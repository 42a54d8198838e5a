// Package notptx words the one message for an input that cannot be read as PTX,
// whatever its encoding or wrapping. It quotes what was read, so that the cause shows.
package notptx

import (
	"errors"
	"fmt"
	"strings"
)

// Err is what each such message starts with.
var Err = errors.New("it holds no PTX that can be read")

// StartBytes is how many of an input's first bytes are quoted.
const StartBytes = 32

// StartsWith returns the error for an input in which no .version shows.
func StartsWith(head string) error {
	return fmt.Errorf("%w: it starts with %s", Err, quote(head, 0, StartBytes))
}

// InLine returns the error for a text whose .version, at an offset of a line, is no directive.
func InLine(number int, line string, offset int) error {
	const before, after = 60, 40
	return fmt.Errorf("%w: the `.version` on line %d is within other text: %s",
		Err, number, quote(line, offset-before, offset+after))
}

func quote(text string, start, end int) string {
	quoted := fmt.Sprintf("%q", text[max(start, 0):min(end, len(text))])
	// Within backquotes, quotation marks and backslashes can stand as the input has them.
	quoted = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
	if start > 0 {
		quoted = "…" + quoted
	}
	if end < len(text) {
		quoted += "…"
	}
	return "`" + quoted + "`"
}
