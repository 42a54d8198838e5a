package warp

import (
	"cmp"
	"fmt"

	"ptxview/model"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// Setting is the launch that a kernel was followed under.
type Setting struct {
	Block, Grid Extent
	BlockFrom   Source
	// DynamicShared is -1 if it is not known.
	DynamicShared int64
	// Assumed says what was taken for granted, in sentences.
	Assumed []string

	// doubtful is the parts that could be otherwise.
	doubtful value.Basis
	// shapeMatters says that the block is not certain, and that the lanes of a warp would be others in another.
	shapeMatters bool
}

// Source says where the size of a block came from.
type Source uint8

// The sources, in the order in which they are tried.
const (
	Given Source = iota
	Profiled
	Required
	Triton
	Bounded
	Guessed
)

func (s Source) String() string {
	return [...]string{"given", "from the profile", "from .reqntid", "from Triton's cache", "from .maxntid", "guessed"}[s]
}

// usualThreads is the size of a block that is guessed.
const usualThreads = 256

// settle fills in what a launch leaves open. threads is how the kernel and its callees use %tid.
func settle(launch *Launch, m *model.Module, kernel *model.Function, threads program.Threads) Setting {
	launch, isProfiled := launch.withProfile(m, kernel)
	s := Setting{Grid: cmp.Or(launch.Grid, Extent{1, 1, 1}), DynamicShared: -1, doubtful: value.OtherBlocks}
	if launch.Grid == (Extent{}) {
		s.doubtful |= value.GridShape
	}
	switch {
	case launch.DynamicShared != nil:
		s.DynamicShared = *launch.DynamicShared
	case m.Cache != nil && m.Cache.SharedBytes > 0:
		s.DynamicShared = m.Cache.SharedBytes
	}

	required, bound := directive(kernel, ".reqntid"), directive(kernel, ".maxntid")
	isFlat := !threads[1].Read && !threads[2].Read
	switch {
	case isProfiled:
		s.Block, s.BlockFrom = launch.Block, Profiled
	case launch.Block != Extent{}:
		s.Block, s.BlockFrom = launch.Block, Given
		if required != (Extent{}) && required != s.Block || bound != (Extent{}) && bound.Count() < s.Block.Count() {
			s.doubt(isFlat, "The block is taken to be %s, though the kernel's header does not allow that.")
		}
	case required != Extent{}:
		s.Block, s.BlockFrom = required, Required
	case m.Cache != nil && m.Cache.Warps > 0:
		s.Block, s.BlockFrom = Extent{min(m.Cache.Warps, run.MaxThreads) * value.Size, 1, 1}, Triton
	case bound != Extent{} && (isFlat || bound[0] < bound.Count()):
		s.Block, s.BlockFrom = bound, Bounded
		s.doubt(isFlat, "The block is taken to be %s, the most that .maxntid allows.")
	default:
		s.Block, s.BlockFrom = guess(threads, cmp.Or(min(bound.Count(), run.MaxThreads), usualThreads)), Guessed
		s.doubt(isFlat, "The block is guessed to be %s, from how the code uses %%tid.")
	}
	if s.Block.Count() > run.MaxThreads {
		s.doubt(isFlat, "The block is taken to be %s, though no GPU launches one so large.")
	}
	return s
}

func (s *Setting) doubt(isFlat bool, format string) {
	s.doubtful |= value.Thread | value.BlockShape
	s.shapeMatters = !isFlat
	s.Assumed = append(s.Assumed, fmt.Sprintf(format, s.Block))
}

// directive returns the extent that one in a kernel's header gives, if it is there and makes sense.
func directive(kernel *model.Function, name string) Extent {
	const largest = 1 << 20 // keeps the product within 64 bits
	found := kernel.Directive(name)
	if found == nil || len(found.Values) == 0 {
		return Extent{}
	}
	extent := Extent{1, 1, 1}
	for i, size := range found.Values[:min(len(found.Values), len(extent))] {
		if size < 1 {
			return Extent{}
		}
		extent[i] = int(min(size, largest))
	}
	return extent
}

// guess shares out about total threads among the axes that the code reads.
func guess(threads program.Threads, total int) Extent {
	block := Extent{1, 1, 1}
	axes := 0
	for _, axis := range threads {
		if axis.Read {
			axes++
		}
	}
	if axes == 0 {
		return Extent{min(total, value.Size), 1, 1}
	}
	for i, axis := range threads {
		if !axis.Read {
			continue
		}
		left := max(total/block.Count(), 1)
		axes--
		switch {
		case axes == 0 && block.Count() > 1 && axis.Tile > 0:
			block[i] = min(left, axis.Tile)
		case axes == 0:
			block[i] = left
		case axis.Tile > 0:
			block[i] = min(left, axis.Tile, value.Size)
		case block.Count() == 1:
			block[i] = min(left, value.Size)
		default:
			block[i] = min(left, 4)
		}
	}
	return block
}
