package input

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/parser/input/internal/bundle"
	"ptxview/parser/input/internal/container"
	"ptxview/parser/internal/notptx"
)

// unsupported is a format that is known, may hold PTX, and is not read.
type unsupported struct{ error }

var errThin = errors.New("a thin archive only names its members: open the object files themselves")

var bzip2Start = lazy.Regexp(`\ABZh[1-9]1AY&SY`)

// refusal returns the error for an unsupported format.
func refusal(head []byte) error {
	is := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case is("!<thin>\n"):
		return unsupported{errThin}
	case is("\xfd7zXZ\x00"), is("7z\xbc\xaf"), is("BZh") && bzip2Start().Match(head):
		return unsupported{notptx.StartsWith(string(head))}
	}
	return nil
}

// isPacked reports whether a file that starts with head must be read in any order.
func isPacked(head []byte) bool { return container.Recognize(head) || bundle.Recognize(head) }

// CuPy's cache puts a SHA-1 in hexadecimal before each cubin or PTX.
const checksumSize = 40

func startsWithChecksum(head []byte) bool {
	if len(head) <= checksumSize || len(bytes.TrimLeft(head[:checksumSize], "0123456789abcdef")) > 0 {
		return false
	}
	rest := head[checksumSize:]
	return bytes.ContainsAny(rest[:1], "/.\r\n\t") || container.Recognize(rest)
}

func namedAsPTX(path string) bool {
	// macOS keeps the attributes of k.ptx in ._k.ptx when it packs or copies it.
	if strings.HasPrefix(filepath.Base(path), "._") {
		return false
	}
	path = strings.ToLower(path)
	for _, format := range compressions {
		path = strings.TrimSuffix(path, format.extension)
	}
	return strings.HasSuffix(path, ".ptx")
}

// namedAsCode reports whether a file's name promises compiled code. A .so does not,
// since it may be a script for the linker.
func namedAsCode(path string) bool {
	path = strings.ToLower(path)
	isCode := slices.Contains([]string{".o", ".obj", ".a", ".fatbin", ".cubin"}, filepath.Ext(path))
	return isCode && !strings.HasPrefix(filepath.Base(path), "._")
}
