package input

import (
	"bytes"
	"errors"

	"ptxview/internal/lazy"
	"ptxview/parser/input/internal/container"
)

// refusal says what to do about a format that is known but not read.
func refusal(head []byte) error {
	is := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case container.IsWindows(head):
		return container.ErrWindows
	case is("!<thin>\n"):
		return errors.New("a thin archive only names its members: open the object files themselves")
	case is("PK\x03\x04"), is("\xfd7zXZ\x00"), is("BZh9"):
		return errors.New("of the compressed formats only gzip and zstd are read: unpack it first")
	}
	return nil
}

// textStart matches the start of a module, which has only comments above its
// .version, and the start of a cuobjdump dump.
var textStart = lazy.Regexp(`\A(\s|//.*\n|(?s:/\*.*?\*/)|member .*:\r?\n)*(\.version\s+\d+\.\d|Fatbin \w+ code:)`)
