package input

import (
	"errors"
	"hash/maphash"
	"io"

	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

// MachineCode is GPU code in a binary that is no PTX.
type MachineCode struct {
	model.Origin
	Target string
	Group  int // as in [Text], or 0 for a cubin that stands alone
	// Functions holds its kernels, or if it has none, what it exports.
	Functions []string
	// Nameless says what the code is, if its functions cannot be told.
	Nameless string
	Digest   uint64 // equal for the same bytes, within one run of the program
}

var digestSeed = maphash.MakeSeed()

func machineCodeOf(data io.ReaderAt, origin model.Origin, entry container.Entry) MachineCode {
	code := MachineCode{Origin: origin, Target: entry.Target, Group: entry.Group}
	var digest maphash.Hash
	digest.SetSeed(digestSeed)
	_, err := io.Copy(&digest, io.NewSectionReader(data, entry.Offset, int64(entry.Stored)))
	code.Digest = digest.Sum64()
	switch {
	case entry.Kind == container.LTO:
		code.Nameless = "LTO IR"
	case entry.Kind != container.SASS:
		code.Nameless = "GPU code of an unknown kind"
	case entry.Size > maxModule:
		code.Nameless = "machine code that is too large to look into"
	case err == nil:
		code.Functions, err = container.Functions(data, entry)
	}
	if err != nil {
		code.Nameless = "machine code whose kernels cannot be told"
	}
	return code
}

var errMember = errors.New("only objects and fat binaries are read from an archive: take the member out with `ar x`")

// foreignMember returns a gap if an archive's member of another format may hold GPU code.
func foreignMember(data io.ReaderAt, origin model.Origin, entry container.Entry) error {
	found, err := sniff(entry.Member, io.NewSectionReader(data, entry.Offset, int64(entry.Stored)), true)
	switch {
	case found != nothing || errors.Is(err, errBuried):
		return notRead(origin, errMember)
	case err != nil:
		return notRead(origin, err)
	}
	return nil
}
