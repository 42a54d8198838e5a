package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/parser/input/internal/ncurep"
	"ptxview/parser/input/internal/ptxtext"
)

// A finding is what a look into a file has shown.
type finding uint8

const (
	nothing finding = iota // that has to do with a GPU
	ptx
	packed // a binary or an archive, whose content only reading it will tell
)

var (
	errBuried      = errors.New("it has a `.version` line below other text: name the file to read it")
	errNotCompiled = errors.New("it is named like compiled code, and is in no format that ptxview knows")
)

// look tells what to do with a file in a folder or an archive. An error means that it may
// hold PTX, and cannot be read. Unless thorough is set, it looks only at how the file
// starts, and passes over formats that are not supported.
func look(f file, a *allowance, thorough bool) (finding, error) {
	if namedAsPTX(f.path) {
		return ptx, nil
	}
	found, err := sniff(f, a, thorough)
	switch {
	case errors.As(err, new(unsupported)) && !thorough && !strings.Contains(strings.ToLower(f.path), ".ptx."):
		return nothing, nil
	case found == nothing && err == nil && thorough && namedAsCode(f.path):
		return nothing, errNotCompiled
	}
	return found, err
}

// sniff is look by the content alone.
func sniff(f file, a *allowance, thorough bool) (finding, error) {
	c, err := f.open(a)
	if err != nil {
		return nothing, err
	}
	defer c.close()
	stream, err := unwrap(a.buffer(f, c), a)
	defer stream.close()
	switch {
	case err != nil:
		return nothing, err
	case isPacked(stream.head), ncurep.Recognize(stream.head):
		return packed, nil
	}
	return sniffText(toUTF8(stream.Reader), thorough)
}

// header matches the first line of a module, or of a cuobjdump dump.
var header = lazy.Regexp(`\A(\.version\s+\d+\.\d|Fatbin \w+ code:)`)

// sniffText looks for a header with only comments above it, however long they are.
func sniffText(text io.Reader, thorough bool) (finding, error) {
	lines := bufio.NewScanner(text)
	lines.Split(scanLine)
	var comments ptxtext.Comments
	onlyComments := true
	for lines.Scan() && (onlyComments || thorough) {
		line := bytes.TrimSpace(lines.Bytes())
		if onlyComments {
			line = comments.Strip(line)
		}
		switch {
		case len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("member ")):
		case (line[0] == '.' || line[0] == 'F') && header().Match(line):
			if onlyComments {
				return ptx, nil
			}
			return nothing, errBuried
		case bytes.IndexByte(line, 0) >= 0:
			return nothing, nil
		default:
			onlyComments = false
		}
	}
	return nothing, lines.Err()
}

// scanLine splits at any line end, and cuts a line that would not fit the scanner.
func scanLine(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	if len(data) > 0 && (atEOF || len(data) >= bufio.MaxScanTokenSize/2) {
		return len(data), data, nil
	}
	return 0, nil, nil
}
