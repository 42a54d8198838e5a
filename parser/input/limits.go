package input

import (
	"bufio"
	"fmt"
	"io"
	"sync/atomic"

	"ptxview/parser/input/internal/bundle"
)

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
	// maxDepth bounds archives within archives.
	maxDepth = 8
)

var (
	errBomb = fmt.Errorf("it expands past the limit of %d MiB and %d times its size; "+
		"if that is no mistake, decompress it yourself", freeExpansion>>20, maxRatio)
	errTooDeep = fmt.Errorf("it lies within more than %d archives, which is the limit", maxDepth)
)

// An allowance is shared by all that is decompressed of one input, at any depth.
type allowance struct {
	expanded atomic.Int64
	// stored returns how much of the input has been used.
	stored func() int64
}

// buffer returns a file's bytes for [unwrap]. Those of the input itself earn the allowance.
func (a *allowance) buffer(f file, raw io.Reader) *bufio.Reader {
	size := int64(bufferSize)
	if f.regular() || f.depth > 0 {
		size = max(min(size, f.size), 2*bundle.HeadSize)
	}
	if f.depth > 0 {
		return bufio.NewReaderSize(raw, int(size))
	}
	counted := &counter{Reader: raw}
	buffer := bufio.NewReaderSize(counted, int(size))
	a.stored = func() int64 { return counted.count - int64(buffer.Buffered()) }
	return buffer
}

type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// steep reports whether the input has so far expanded as only a bomb goes on doing.
func (a *allowance) steep() bool { return a.expanded.Load()/maxRatio > a.stored() }

func (a *allowance) spent() bool { return a.expanded.Load() > freeExpansion && a.steep() }
