package input

import "fmt"

const (
	// maxModule bounds one module in a binary, which is held in memory whole. The
	// largest in NVIDIA's and PyTorch's libraries has 40 MB.
	maxModule = 256 << 20
	// An input may decompress to freeExpansion bytes, and beyond that to maxRatio
	// times what was read of it. Real libraries stay under 50.
	freeExpansion = 60 << 20
	maxRatio      = 250
	// maxWindow bounds the history that a zstd file may ask for: zstd --long=27.
	maxWindow = 128 << 20
	// maxLayers bounds compressed files within compressed files.
	maxLayers = 2
)

var errBomb = fmt.Errorf("it expands past the limit of %d MiB and %d times its size; if that is no mistake, decompress it yourself", freeExpansion>>20, maxRatio)

func isBomb(stored, expanded int64) bool {
	return expanded > freeExpansion && expanded/maxRatio > stored
}
