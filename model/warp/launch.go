package warp

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"ptxview/model/profile"
	"ptxview/model/warp/internal/run"
)

// Launch is what is given of a launch. The zero Launch gives nothing.
type Launch struct {
	Block, Grid Extent
	// DynamicShared is the bytes of dynamic shared memory, or nil.
	DynamicShared *int64
	Arguments     []Argument
	// Profiled, if set, is the launch in a profiler's report that fills in the rest for its
	// kernel. Other kernels of a report take their longest.
	Profiled *profile.Launch
}

// Extent is the size of a block or a grid. The zero Extent is none.
type Extent [3]int

// Count returns the threads of a block, or the blocks of a grid.
func (e Extent) Count() int { return e[0] * e[1] * e[2] }

// String writes the extent without the axes at its end that are 1: "32×8".
func (e Extent) String() string { return e.join("×") }

func (e Extent) join(separator string) string {
	axes := len(e)
	for axes > 1 && e[axes-1] == 1 {
		axes--
	}
	texts := make([]string, axes)
	for i := range texts {
		texts[i] = strconv.Itoa(e[i])
	}
	return strings.Join(texts, separator)
}

// ParseBlock reads "X[,Y[,Z]]".
func ParseBlock(text string) (Extent, error) {
	block, err := parseExtent(text, Extent{run.MaxThreads, run.MaxThreads, 64})
	if err == nil && block.Count() > run.MaxThreads {
		return Extent{}, fmt.Errorf("%s is %d threads, and a block has at most %d", block, block.Count(), run.MaxThreads)
	}
	return block, err
}

// ParseGrid reads "X[,Y[,Z]]".
func ParseGrid(text string) (Extent, error) {
	return parseExtent(text, Extent{math.MaxInt32, math.MaxUint16, math.MaxUint16})
}

func parseExtent(text string, largest Extent) (Extent, error) {
	parts := strings.Split(text, ",")
	extent := Extent{1, 1, 1}
	if len(parts) > len(extent) {
		return Extent{}, errors.New("it takes at most three sizes, as in 32,8,1")
	}
	for i, part := range parts {
		size, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return Extent{}, fmt.Errorf("%q is no whole number; sizes are written as in 256 or 32,8", part)
		}
		if size < 1 || size > largest[i] {
			return Extent{}, fmt.Errorf("the size in %c must be from 1 to %d, not %s", "xyz"[i], largest[i], part)
		}
		extent[i] = size
	}
	return extent, nil
}

// ParseBytes reads an amount of dynamic shared memory.
func ParseBytes(text string) (int64, error) {
	const most = 1 << 24 // all that a shared address can reach
	bytes, err := parseInteger(text)
	if err != nil || bytes.negative || bytes.bits > most {
		return 0, fmt.Errorf("%q is no number of bytes from 0 to %d", text, most)
	}
	return int64(bytes.bits), nil
}

// ParseLaunch reads words such as "block=32,8 grid=64 shared=4096 2=1024".
func ParseLaunch(text string) (launch Launch, err error) {
	for word := range strings.FieldsSeq(text) {
		switch name, rest, _ := strings.Cut(word, "="); name {
		case "block":
			launch.Block, err = ParseBlock(rest)
		case "grid":
			launch.Grid, err = ParseGrid(rest)
		case "shared":
			launch.DynamicShared = new(int64)
			*launch.DynamicShared, err = ParseBytes(rest)
		case word:
			launch.Block, err = ParseBlock(word) // A size alone is the block's.
		default:
			var argument Argument
			argument, err = ParseArgument(word)
			launch.Arguments = append(launch.Arguments, argument)
		}
		if err != nil {
			return Launch{}, fmt.Errorf("%s: %w", word, err)
		}
	}
	return launch, nil
}

// String writes the launch as [ParseLaunch] reads it.
func (l *Launch) String() string {
	var words []string
	if l.Block != (Extent{}) {
		words = append(words, "block="+l.Block.join(","))
	}
	if l.Grid != (Extent{}) {
		words = append(words, "grid="+l.Grid.join(","))
	}
	if l.DynamicShared != nil {
		words = append(words, fmt.Sprint("shared=", *l.DynamicShared))
	}
	for _, argument := range l.Arguments {
		words = append(words, argument.text)
	}
	return strings.Join(words, " ")
}
