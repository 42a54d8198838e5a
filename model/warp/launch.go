package warp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/warp/internal/formula"
	"ptxview/model/warp/internal/run"
)

// Launch is what is given of a launch. The zero Launch gives nothing.
type Launch struct {
	Block, Grid Extent
	// DynamicShared is the bytes of dynamic shared memory, or nil.
	DynamicShared *int64
	Arguments     []Argument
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

// Argument is the value of a parameter, or of some of its bytes.
type Argument struct {
	text  string
	param string // its index or its name
	// bytes is 0 for the whole parameter.
	offset, bytes int64
	value         integerValue
}

// integerValue is a number of 64 bits, which may be signed or unsigned.
type integerValue struct {
	bits     uint64
	negative bool
}

func parseInteger(text string) (integerValue, error) {
	digits, negative := strings.CutPrefix(text, "-")
	base := 10
	if rest, isHex := strings.CutPrefix(strings.ToLower(digits), "0x"); isHex {
		digits, base = rest, 16
	}
	size, err := strconv.ParseUint(digits, base, 64)
	if err != nil || negative && size > 1<<63 {
		return integerValue{}, fmt.Errorf("%q is no decimal or 0x integer of 64 bits", text)
	}
	if negative {
		return integerValue{-size, size != 0}, nil
	}
	return integerValue{bits: size}, nil
}

func (n integerValue) fits(bytes int64) bool {
	if n.negative {
		return int64(n.bits)>>(8*bytes-1) == -1
	}
	return n.bits>>(8*bytes-1)>>1 == 0
}

// ParseArgument reads "N=VALUE", "N+OFFSET=VALUE" or "N+OFFSET:8=VALUE". A name may take the place of N.
func ParseArgument(text string) (Argument, error) {
	target, number, hasValue := strings.Cut(text, "=")
	param, field, hasField := strings.Cut(target, "+")
	if !hasValue || param == "" {
		return Argument{}, errors.New("it is written N=VALUE, N+OFFSET=VALUE or N+OFFSET:8=VALUE")
	}
	value, err := parseInteger(number)
	a := Argument{text: text, param: param, value: value}
	if err != nil || !hasField {
		return a, err
	}
	start, width, _ := strings.Cut(field, ":")
	offset, err := parseInteger(start)
	if err != nil || offset.bits > math.MaxInt32 {
		return a, fmt.Errorf("%q is no offset in a parameter", start)
	}
	a.offset = int64(offset.bits)
	a.bytes = map[string]int64{"": 4, "1": 1, "2": 2, "4": 4, "8": 8}[width]
	switch {
	case a.bytes == 0:
		return a, fmt.Errorf("a field has 1, 2, 4 or 8 bytes, not %q", width)
	case !value.fits(a.bytes):
		return a, fmt.Errorf("%s does not fit in %d bytes", number, a.bytes)
	}
	return a, nil
}

// String returns the argument as it was written.
func (a Argument) String() string { return a.text }

// ErrNoSuchParameter says that a kernel has no parameter of an argument's number or name.
var ErrNoSuchParameter = errors.New("no such parameter")

// Fits returns nil if a kernel takes the argument, and otherwise why it does not.
func (a Argument) Fits(kernel *model.Function) error {
	_, _, err := a.in(kernel)
	return err
}

// in returns the index of the parameter that the argument sets, and how many bytes of it.
func (a Argument) in(kernel *model.Function) (index int, bytes int64, err error) {
	index, err = strconv.Atoi(a.param)
	if err != nil {
		index = slices.IndexFunc(kernel.Params, func(v model.Variable) bool {
			return v.Name == a.param || formula.SymbolName(v.Name) == a.param
		})
	}
	if index < 0 || index >= len(kernel.Params) {
		return 0, 0, ErrNoSuchParameter
	}
	size, _ := kernel.Params[index].Size()
	bytes = cmp.Or(a.bytes, size)
	switch {
	case bytes > 8:
		return 0, 0, fmt.Errorf("parameter %d is a struct of %d bytes: set a field of it with %[1]d+OFFSET=VALUE", index, size)
	case bytes == 0 || a.offset+bytes > size:
		return 0, 0, fmt.Errorf("parameter %d has only %d bytes", index, size)
	case !a.value.fits(bytes):
		return 0, 0, fmt.Errorf("the value does not fit in the %d bytes of parameter %d", bytes, index)
	}
	return index, bytes, nil
}

// given returns what looks up the bytes that the arguments set in a kernel. A later argument wins.
func (l *Launch) given(kernel *model.Function) func(param int, offset int64) (byte, bool) {
	type place struct {
		param  int
		offset int64
	}
	bytes := map[place]byte{}
	for _, a := range l.Arguments {
		index, count, _ := a.in(kernel)
		for i := range count {
			bytes[place{index, a.offset + i}] = byte(a.value.bits >> (8 * i))
		}
	}
	return func(param int, offset int64) (byte, bool) {
		b, ok := bytes[place{param, offset}]
		return b, ok
	}
}
