package isa

import (
	"strconv"
	"strings"
)

// Semantics is what a mnemonic means, as values to switch on. It is worked out
// once, at decoding, so that nobody else reads a mnemonic's text. Implied
// defaults count as written. It can be trusted only if the mnemonic has no
// [Mnemonic.Problems]; what does not apply is zero.
type Semantics struct {
	Op Operation
	// Video is what an OpVideo does in each of its Lanes.
	Video Operation
	// Combine is a second operation: how setp, set and lop3 join their last
	// predicate, what an atomic, a reducing copy, redux or bar.red applies, what a
	// video instruction does with its last operand, and how mma multiplies bits.
	Combine Operation
	Compare Comparison
	Part    Part
	Mode    Mode
	Flags   Flags

	// Type is the first type modifier. Source is the second if there is one, as in
	// cvt, set, slct and dp4a, and otherwise the same as Type.
	Type, Source Type
	// Space is the first state space, or Generic if none is written. From is the
	// second, which is a copy's source, and otherwise the same as Space.
	Space, From Space

	Rounding   Rounding
	Order      Order
	Scope      Scope
	Completion Completion

	Vector     int   // 2, 4 or 8 for .v2, .v4 and .v8; otherwise 1
	Repeat     int   // the number in .x4; otherwise 1
	Lanes      int   // of a video instruction: 1, 2 or 4
	Dimensions int   // the number in .3d
	Blocks     int   // the number in .cta_group::2
	Shape      Shape // of a matrix instruction
}

// Shape is that of a product: A is M×K, B is K×N, and C and D are M×N. K is 0
// for an instruction that only moves a matrix.
type Shape struct{ M, N, K int }

// Is reports whether any of the flags is set.
func (s *Semantics) Is(flags Flags) bool { return s.Flags&flags != 0 }

// Flags is a set of modifiers that are either there or not.
type Flags uint32

// The flags.
const (
	Saturate       Flags = 1 << iota // .sat
	SaturateFinite                   // .satfinite
	Relu                             // .relu
	FlushToZero                      // .ftz
	PropagateNaN                     // .NaN
	Absolute                         // .abs
	Aligned                          // .aligned, which bar always is
	Synchronised                     // .sync
	Uniform                          // .uni on bra, brx.idx, call and ret
	Transpose                        // .trans
	Sparse                           // .sp
	ShiftAmount                      // bfind.shiftamt
	Parity                           // an mbarrier's phase is named by its parity
	ExpectBytes                      // mbarrier.arrive.expect_tx
	NoComplete                       // mbarrier.arrive.noComplete
	NoIncrement                      // cp.async.mbarrier.arrive.noinc
	Multicast                        // to several blocks of the cluster
	Multimem                         // at every GPU's copy of the address
	NonCoherent                      // ld.global.nc and ld.proxy::readonly
	ClusterShared                    // the first state space is .shared::cluster
)

// Comparison is the set of outcomes for which a test is true. Less|Equal is .le,
// and Less|Greater|Unordered is .neu. The type says whether integers are signed.
type Comparison uint8

// The outcomes of comparing two numbers.
const (
	Less Comparison = 1 << iota
	Equal
	Greater
	Unordered // either is NaN
)

// Part says which bits of a product are kept, or which bytes dp2a uses.
type Part uint8

// The parts.
const (
	Low Part = 1 + iota
	High
	Wide
)

// Mode is the variant of an operation that has several.
type Mode uint8

// The modes.
const (
	ModeClamp Mode = 1 + iota // shf, szext, bmsk, vshl and vshr: an amount above 32 counts as 32
	ModeWrap                  // only its low five bits count

	ModeUp // shfl
	ModeDown
	ModeButterfly
	ModeIndex

	ModeAll // vote and match
	ModeAny
	ModeUniform
	ModeBallot

	ModeForward4   // prmt.f4e
	ModeBackward4  // .b4e
	ModeRepeat8    // .rc8
	ModeRepeat16   // .rc16
	ModeClampLeft  // .ecl
	ModeClampRight // .ecr

	ModeIncrease // setmaxnreg
	ModeDecrease
)

// Rounding says how an inexact result is rounded.
type Rounding uint8

// The roundings. Those from WholeNearest on give a whole number.
const (
	Nearest Rounding = 1 + iota // ties to even
	NearestAway
	TowardZero
	Down
	Up
	Stochastic
	Approximate // .approx and .full
	WholeNearest
	WholeTowardZero
	WholeDown
	WholeUp
)

// Order is the memory order of an access or a fence.
type Order uint8

// The orders.
const (
	Weak Order = 1 + iota
	Volatile
	Relaxed
	Acquire
	Release
	AcquireRelease
	Sequential
)

// Scope is the set of threads for which an [Order] holds.
type Scope uint8

// The scopes.
const (
	BlockScope Scope = 1 + iota
	ClusterScope
	GPUScope
	SystemScope
)

// Completion is the modifier by which an asynchronous operation reports its end.
type Completion uint8

// The ways to complete.
const (
	ByBytes     Completion = 1 + iota // .mbarrier::complete_tx::bytes
	ByArrival                         // .mbarrier::arrive::one
	ByBulkGroup                       // .bulk_group
)

var (
	flagWords = map[string]Flags{
		"sat": Saturate, "satfinite": SaturateFinite, "relu": Relu, "ftz": FlushToZero, "NaN": PropagateNaN,
		"abs": Absolute, "aligned": Aligned, "sync": Synchronised, "trans": Transpose, "shiftamt": ShiftAmount,
		"sp": Sparse, "sp::ordered_metadata": Sparse, "parity": Parity, "noComplete": NoComplete, "noinc": NoIncrement,
		"multicast::cluster": Multicast, "multicast::cluster::all": Multicast,
		"multicast::cluster::16b": Multicast, "multicast::cluster::32b": Multicast,
		"nc": NonCoherent, "proxy::readonly": NonCoherent,
	}
	comparisonWords = map[string]Comparison{
		"eq": Equal, "ne": Less | Greater, "lt": Less, "le": Less | Equal, "gt": Greater, "ge": Greater | Equal,
		"lo": Less, "ls": Less | Equal, "hi": Greater, "hs": Greater | Equal,
		"equ": Equal | Unordered, "neu": Less | Greater | Unordered,
		"ltu": Less | Unordered, "leu": Less | Equal | Unordered,
		"gtu": Greater | Unordered, "geu": Greater | Equal | Unordered,
		"num": Less | Equal | Greater, "nan": Unordered,
	}
	combineWords = map[string]Operation{
		"add": OpAdd, "min": OpMin, "max": OpMax, "and": OpAnd, "or": OpOr, "xor": OpXor,
		"inc": OpIncrement, "dec": OpDecrement, "exch": OpExchange, "cas": OpCompareAndSwap, "popc": OpPopc,
	}
	partWords = map[string]Part{"lo": Low, "hi": High, "wide": Wide}
	modeWords = map[string]Mode{
		"clamp": ModeClamp, "wrap": ModeWrap, "up": ModeUp, "down": ModeDown, "bfly": ModeButterfly, "idx": ModeIndex,
		"all": ModeAll, "any": ModeAny, "uni": ModeUniform, "ballot": ModeBallot, "f4e": ModeForward4,
		"b4e": ModeBackward4, "rc8": ModeRepeat8, "rc16": ModeRepeat16, "ecl": ModeClampLeft, "ecr": ModeClampRight,
		"inc": ModeIncrease, "dec": ModeDecrease,
	}
	roundingWords = map[string]Rounding{
		"rn": Nearest, "rna": NearestAway, "rz": TowardZero, "rm": Down, "rp": Up, "rs": Stochastic,
		"approx": Approximate, "full": Approximate,
		"rni": WholeNearest, "rzi": WholeTowardZero, "rmi": WholeDown, "rpi": WholeUp,
	}
	orderWords = map[string]Order{
		"weak": Weak, "volatile": Volatile, "relaxed": Relaxed, "acquire": Acquire, "release": Release,
		"acq_rel": AcquireRelease, "sc": Sequential,
	}
	scopeWords = map[string]Scope{
		"cta": BlockScope, "cluster": ClusterScope, "gpu": GPUScope, "gl": GPUScope, "sys": SystemScope,
	}
	completionWords = map[string]Completion{
		"mbarrier::complete_tx::bytes": ByBytes, "mbarrier::arrive::one": ByArrival, "bulk_group": ByBulkGroup,
	}
)

// lower works out the semantics of a mnemonic whose modifiers have their roles.
func (m *Mnemonic) lower() Semantics {
	s := Semantics{Space: Generic, Vector: 1, Repeat: 1}
	s.setOperation(m)
	if len(m.Types) > 0 {
		s.Type, s.Source = m.Types[0].Type, m.Types[min(1, len(m.Types)-1)].Type
	}
	for _, modifier := range m.Modifiers {
		s.add(modifier.Text[1:], modifier.Role)
	}
	if s.From == 0 {
		s.From = s.Space
	}
	switch {
	case m.Opcode == "bar" && s.Op != OpWarpSync:
		s.Flags |= Aligned
	case m.Opcode == "multimem":
		s.Flags |= Multimem
	case s.Op != OpMbarrierExpect && m.Has(".expect_tx"):
		s.Flags |= ExpectBytes
	}
	return s
}

// add takes in one modifier. Its role tells apart the meanings of a word such as .lo or .inc.
func (s *Semantics) add(word, role string) {
	s.Flags |= flagWords[word]
	switch role {
	case "comparison":
		s.Compare = comparisonWords[word]
	case "operation", "combination", "predicate operation", "second operation", "accumulation":
		if s.Combine == 0 || word != "popc" { // mma.xor.popc multiplies by xor
			s.Combine = combineWords[word]
		}
	case "result part", "byte choice":
		s.Part = partWords[word]
	case "mode", "range handling", "action":
		s.Mode = modeWords[word]
	case "uniformity":
		s.Flags |= Uniform
	case "rounding":
		s.Rounding = roundingWords[word]
	case "memory order":
		s.Order = orderWords[word]
	case "scope":
		s.Scope = scopeWords[word]
	case "completion":
		s.Completion = completionWords[word]
	case RoleSpace, "destination space":
		s.Space = ParseSpace(word)
		if strings.HasSuffix(word, "::cluster") {
			s.Flags |= ClusterShared
		}
	case "source space":
		s.From = ParseSpace(word)
	default:
		s.addNumbers(word)
	}
}

// addNumbers takes in a modifier such as .v4 or .m16n8k8.
func (s *Semantics) addNumbers(word string) {
	pattern, digits := splitNumbers(word)
	var n [3]int
	for i := range min(len(digits), len(n)) {
		n[i], _ = strconv.Atoi(digits[i]) // Too large a number is in no form.
	}
	switch pattern {
	case "v#":
		s.Vector = n[0]
	case "x#":
		s.Repeat = n[0]
	case "#d":
		s.Dimensions = n[0]
	case "cta_group::#":
		s.Blocks = n[0]
	case "m#n#", "m#n#k#":
		s.Shape = Shape{n[0], n[1], n[2]}
	}
}
