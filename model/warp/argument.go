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
)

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

var errNoSuchParameter = errors.New("no selected kernel has that parameter; they count from 0")

// in returns the index of the parameter that the argument sets, and how many bytes of it.
func (a Argument) in(kernel *model.Function) (index int, bytes int64, err error) {
	index, err = strconv.Atoi(a.param)
	if err != nil {
		index = slices.IndexFunc(kernel.Params, func(v model.Variable) bool {
			return v.Name == a.param || formula.SymbolName(v.Name) == a.param
		})
	}
	if index < 0 || index >= len(kernel.Params) {
		return 0, 0, errNoSuchParameter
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

// Offer finds out whether some arguments are taken by any of the kernels that they are offered to.
type Offer struct {
	arguments []Argument
	// refusals holds, for each argument that no kernel has taken yet, the best reason so far.
	refusals []error
}

// NewOffer returns one that no kernel has seen.
func NewOffer(arguments []Argument) *Offer {
	return &Offer{arguments, slices.Repeat([]error{errNoSuchParameter}, len(arguments))}
}

// To offers the arguments to the kernels among some functions.
func (o *Offer) To(functions []*model.Function) {
	for _, f := range functions {
		for i, argument := range o.arguments {
			if o.refusals[i] == nil || !IsKernel(f) {
				continue
			}
			_, _, err := argument.in(f)
			if !errors.Is(err, errNoSuchParameter) {
				o.refusals[i] = err
			}
		}
	}
}

// Untaken returns an error for the first argument that no kernel has taken.
func (o *Offer) Untaken() error {
	for i, err := range o.refusals {
		if err != nil {
			return fmt.Errorf("%s: %w", o.arguments[i].text, err)
		}
	}
	return nil
}
