package input

import (
	"hash/maphash"
	"io"

	"ptxview/internal/cubin"
	"ptxview/model"
	"ptxview/parser/input/internal/container"
)

// MachineCode is GPU code in a binary that is no PTX.
type MachineCode struct {
	model.Origin
	Target string
	File   string // as in [Text]
	Group  int    // as in [Text], or 0 for a cubin that is in no fat binary
	Alone  bool   // it is all of its file
	// Functions holds its kernels, or if it has none, what it exports.
	Functions []string
	// Nameless says what the code is, if its functions cannot be told.
	Nameless string
	Digest   uint64 // equal for the same bytes, within one run of the program
}

var digestSeed = maphash.MakeSeed()

// describe fills in the rest of what a survey hears of an entry. A cubin that could
// not be opened is nil.
func (code *MachineCode) describe(data io.ReaderAt, entry container.Entry, opened *cubin.File) {
	var digest maphash.Hash
	digest.SetSeed(digestSeed)
	_, err := io.Copy(&digest, io.NewSectionReader(data, entry.Offset, int64(entry.Stored)))
	code.Digest = digest.Sum64()
	if err == nil && opened != nil {
		code.Functions, err = opened.Functions()
	}
	switch {
	case entry.Kind == container.LTO:
		code.Nameless = "LTO IR"
	case entry.Kind != container.SASS:
		code.Nameless = "GPU code of an unknown kind"
	case entry.Size > maxModule:
		code.Nameless = "machine code that is too large to look into"
	case err != nil || opened == nil:
		code.Nameless = "machine code whose kernels cannot be told"
	}
}
