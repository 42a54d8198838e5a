package input

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/parser/input/internal/container"
)

// unsupported is a format that is known, may hold PTX, and is not read.
type unsupported struct{ error }

var (
	errThin   = errors.New("a thin archive only names its members: open the object files themselves")
	errPacked = errors.New("of the packed formats only gzip, zstd and LZ4 are read: unpack it first")
)

var bzip2Start = lazy.Regexp(`\ABZh[1-9]1AY&SY`)

// refusal says what to do about an unsupported format.
func refusal(head []byte) error {
	const tarMagicAt = 257
	is := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	isTar := bytes.HasPrefix(head[min(tarMagicAt, len(head)):], []byte("ustar")) && head[tarMagicAt-1] == 0
	switch {
	case container.IsWindows(head):
		return unsupported{container.ErrWindows}
	case is("!<thin>\n"):
		return unsupported{errThin}
	case isTar, is("PK\x03\x04"), is("\xfd7zXZ\x00"), is("7z\xbc\xaf"), is("BZh") && bzip2Start().Match(head):
		return unsupported{errPacked}
	}
	return nil
}

func namedAsPTX(path string) bool {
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
	return slices.Contains([]string{".o", ".obj", ".a", ".fatbin", ".cubin"}, filepath.Ext(path))
}
