package parser

import (
	"strings"
	"sync"
)

// automaton vouches for what compilers write between a statement's first word and
// its ";". It accepts nothing that the grammar would not. It is indexed by byte
// and then by state, so that only the second index waits for the step before.
type automaton [256][256]state

type state uint8

// The states. Those inside brackets repeat the plain ones.
const (
	rejected state = iota
	accepted
	wantOperand
	inName
	wantSelector
	inSelector
	wantDigit
	afterZero
	afterOperand
	wantOffset
	// Each of these is followed by one state for each further digit.
	inDecimal
	inHex    = inDecimal + decimalDigits
	inDouble = inHex + hexDigits + 1
	inFloat  = inDouble + hexDigits/2

	plainStates = inDouble + hexDigits + 1
	inAddress   = plainStates
	inVector    = 2 * plainStates
)

// The states after "%r1|" and in ".reg .b32 %r<9>;".
const (
	wantPartner = 3*plainStates + iota
	inPartner
	wantType
	afterDot
	wantWidth
	inWidth
	wantRegister
	inRegister
	wantCount
	wantEnd
	inPred  // and one for each further letter
	inCount = inPred + state(len("pred"))
)

// Any literal of so many digits fits in 64 bits.
const (
	decimalDigits = 18
	hexDigits     = 16
)

const (
	digits  = "0123456789"
	hex     = digits + "abcdefABCDEF"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"
	blanks  = " \t"
)

var vouching = sync.OnceValue(func() *automaton {
	a := new(automaton)
	for _, context := range []state{0, inAddress, inVector} {
		a.addOperands(context)
	}
	a.on(wantOperand, "[", inAddress+wantOperand)
	a.on(wantOperand, "{", inVector+wantOperand)
	a.addPairs()
	a.addRegisters()
	return a
})

func (a *automaton) on(from state, bytes string, to state) {
	for _, c := range []byte(bytes) {
		a[c][from] = to
	}
}

func (a *automaton) addOperands(context state) {
	on := func(from state, bytes string, to state) { a.on(context+from, bytes, context+to) }
	mayEnd := func(s state) {
		on(s, blanks, afterOperand)
		switch context {
		case inAddress:
			a.on(context+s, "]", afterOperand)
		case inVector:
			a.on(context+s, "}", afterOperand)
			on(s, ",", wantOperand)
		default:
			on(s, ";", accepted)
			on(s, ",", wantOperand)
		}
	}
	on(wantOperand, blanks, wantOperand)
	// "W" may start WARP_SZ, which is a constant.
	on(wantOperand, "%"+strings.ReplaceAll(letters, "W", ""), inName)
	on(inName, letters+digits, inName)
	on(inName, ".", wantSelector)
	on(wantSelector, letters, inSelector)
	on(inSelector, letters+digits, inSelector)
	on(inName, "+", wantOffset)
	on(wantOffset, "0", afterOperand)
	on(wantOperand, "0", afterZero)
	for _, s := range []state{wantOperand, wantOffset} {
		on(s, "-", wantDigit)
		on(s, digits[1:], inDecimal)
	}
	on(wantDigit, digits[1:], inDecimal)
	on(afterZero, "x", inHex)
	on(afterZero, "d", inDouble)
	on(afterZero, "f", inFloat)
	for i := range state(decimalDigits - 1) {
		on(inDecimal+i, digits, inDecimal+i+1)
		mayEnd(inDecimal + i)
	}
	for i := range state(hexDigits) {
		on(inDouble+i, hex, inDouble+i+1)
		on(inHex+i, hex, inHex+i+1)
		on(inHex+i+1, "U", afterOperand)
		mayEnd(inHex + i + 1)
	}
	for _, s := range []state{inName, inSelector, afterZero, afterOperand, inDecimal + decimalDigits - 1, inDouble + hexDigits} {
		mayEnd(s)
	}
}

func (a *automaton) addPairs() {
	a.on(inName, "|", wantPartner)
	a.on(wantPartner, "%p", inPartner)
	a.on(inPartner, letters+digits, inPartner)
	a.on(inPartner, ",", wantOperand)
}

func (a *automaton) addRegisters() {
	a.on(wantType, blanks, wantType)
	a.on(wantType, ".", afterDot)
	a.on(afterDot, "bfsu", wantWidth)
	a.on(wantWidth, digits, inWidth)
	a.on(inWidth, digits, inWidth)
	last := afterDot
	for i := range state(len("pred")) {
		a.on(last, "pred"[i:i+1], inPred+i)
		last = inPred + i
	}
	for _, s := range []state{inWidth, last, wantRegister} {
		a.on(s, blanks, wantRegister)
	}
	a.on(wantRegister, "%"+letters, inRegister)
	a.on(inRegister, letters+digits, inRegister)
	a.on(inRegister, ",", wantRegister)
	a.on(inRegister, ";", accepted)
	a.on(inRegister, "<", wantCount)
	a.on(wantCount, digits[1:], inCount)
	for i := range state(8) {
		a.on(inCount+i, digits, inCount+i+1)
		a.on(inCount+i, ">", wantEnd)
	}
	a.on(wantEnd, ";", accepted)
}

// accepts reports whether text leads from the state s to its ";".
func (a *automaton) accepts(s state, text string) bool {
	for _, c := range []byte(text) {
		s = a[c][s]
	}
	return s == accepted
}
