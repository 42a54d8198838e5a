package input

import (
	"errors"
	"fmt"
	"io/fs"

	"ptxview/model"
)

// The kinds of [Error] that callers may want to tell from a plain failure.
var (
	// ErrNoPTX is for a binary or a folder that is sound but holds no PTX.
	ErrNoPTX = errors.New("no PTX")
	// ErrSkipped is for a link loop in a folder. It deserves a warning: nothing was lost.
	ErrSkipped = errors.New("skipped")
)

// Error is a failure in one input. Its names come from the file system or from
// inside a binary, and may hold any bytes.
type Error struct {
	Input  string
	Member string // of an archive
	Err    error
}

// Place returns the input's name, with the archive member in parentheses.
func (e *Error) Place() string { return model.Origin{Input: e.Input, Member: e.Member}.Place() }

func (e *Error) Error() string { return e.Place() + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

func errorIn(origin model.Origin, err error) error {
	if gap := new(model.Gap); errors.As(err, &gap) {
		return gap
	}
	return &Error{Input: origin.Input, Member: origin.Member, Err: withoutPath(err)}
}

// withoutPath drops the "open x.ptx:" that would say the place twice.
func withoutPath(err error) error {
	if pathError, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapper's text must stay
		return pathError.Err
	}
	return err
}

func noPTX(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNoPTX, fmt.Sprintf(format, args...))
}

// notRead is the gap for a file or a member that may hold PTX.
func notRead(origin model.Origin, cause error) error {
	return &model.Gap{Origin: origin, Reason: "not read: " + withoutPath(cause).Error()}
}
