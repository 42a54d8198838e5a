package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

// content is what a look into a file has shown.
type content uint8

const (
	nothing     content = iota // that has to do with a GPU
	holdsPTX                   // or is a damaged binary, which reading it will report
	machineCode                // a binary with GPU code, and no PTX
	someBinary                 // a compressed one, whose content only reading it will tell
)

var (
	errBuried      = errors.New("it has a `.version` line below other text: name the file to read it")
	errNotCompiled = errors.New("it is named like compiled code, and is in no format that ptxview knows")
)

// sniff looks into a file whose name does not tell. An error means that it may hold
// PTX, and cannot be read. Unless thorough is set, it looks only at how the file
// starts, and passes over formats that are not supported.
func sniff(name string, data *io.SectionReader, thorough bool) (content, error) {
	consumed := func() int64 {
		offset, _ := data.Seek(0, io.SeekCurrent)
		return offset
	}
	stream, err := unwrap(data, consumed)
	defer stream.close()
	switch {
	case errors.As(err, new(unsupported)) && !thorough && !strings.Contains(strings.ToLower(name), ".ptx."):
		return nothing, nil
	case err != nil:
		return nothing, err
	case container.Recognize(stream.head) && len(stream.layers) > 0:
		return someBinary, nil
	case container.Recognize(stream.head):
		return sniffBinary(data), nil
	}
	found, err := sniffText(decode(model.Origin{}, stream), thorough)
	if placed := new(Error); errors.As(err, &placed) {
		err = placed.Err
	}
	if found == nothing && err == nil && thorough && namedAsCode(name) {
		err = errNotCompiled
	}
	return found, err
}

func sniffBinary(data *io.SectionReader) content {
	found := nothing
	for entry, err := range container.Entries(data, data.Size()) {
		if entry.Kind == container.PTX || err != nil && !errors.Is(err, container.ErrWindows) {
			return holdsPTX
		}
		found = machineCode
	}
	return found
}

// header matches the first line of a module, or of a cuobjdump dump.
var header = lazy.Regexp(`\A(\.version\s+\d+\.\d|Fatbin \w+ code:)`)

// sniffText looks for a header with only comments above it, however long they are.
func sniffText(text io.Reader, thorough bool) (content, error) {
	lines := bufio.NewScanner(text)
	lines.Split(scanLine)
	var comments commentSkipper
	onlyComments := true
	for lines.Scan() && (onlyComments || thorough) {
		line := bytes.TrimSpace(lines.Bytes())
		if onlyComments {
			line = comments.skip(line)
		}
		switch {
		case len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("member ")):
		case (line[0] == '.' || line[0] == 'F') && header().Match(line):
			if onlyComments {
				return holdsPTX, nil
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

// commentSkipper follows comments from line to line.
type commentSkipper struct{ inBlock bool }

// skip returns a line without the comments that it starts with.
func (c *commentSkipper) skip(line []byte) []byte {
	for {
		if c.inBlock {
			var closed bool
			_, line, closed = bytes.Cut(line, []byte("*/"))
			c.inBlock = !closed
			line = bytes.TrimSpace(line)
		}
		if bytes.HasPrefix(line, []byte("//")) {
			return nil
		}
		rest, opens := bytes.CutPrefix(line, []byte("/*"))
		if !opens {
			return line
		}
		line, c.inBlock = rest, true
	}
}
