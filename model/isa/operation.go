package isa

import "strings"

// Operation is what an instruction does, apart from its modifiers.
type Operation uint8

// The operations. The zero Operation is an instruction that the table lacks.
const (
	_ Operation = iota

	// Arithmetic. The effects ReadsCarry and WritesCarry mark addc, add.cc and their kin.

	OpAdd
	OpSub
	OpMul
	OpMad
	OpMul24
	OpMad24
	OpFma
	OpDiv
	OpRem
	OpAbs
	OpNeg
	OpMin
	OpMax
	OpSad
	OpAbsDiff
	OpAverage
	OpClmad
	OpDp4a
	OpDp2a
	OpFloatFunction // sqrt, sin, copysign, testp and their kin

	// Logic, shifts and bit fields.

	OpAnd
	OpOr
	OpXor
	OpNot
	OpCnot
	OpLop3
	OpShl
	OpShr
	OpFunnelLeft  // shf.l
	OpFunnelRight // shf.r
	OpPopc
	OpClz
	OpBfind
	OpFns
	OpBrev
	OpBfe
	OpBfi
	OpSzext
	OpBmsk
	OpPrmt

	// Comparing, choosing, moving and converting.

	OpSetp
	OpSet
	OpSelp
	OpSlct
	OpMov
	OpCvt
	OpCvtPack
	OpSparsity    // spcompress and spdecompress
	OpToGeneric   // cvta
	OpFromGeneric // cvta.to
	OpIsspacep
	OpMapa
	OpGetctarank

	// Memory. The effect Async marks st.async and red.async.

	OpLoad
	OpStore
	OpStoreBulk
	OpAtom
	OpRed
	OpPrefetch
	OpCacheControl // applypriority, discard and createpolicy
	OpAlloca
	OpStackSave
	OpStackRestore
	OpTexture // all that works on textures and surfaces

	// Asynchronous copies. Those that reduce have a Combine.

	OpCopyAsync
	OpCopyCommit
	OpCopyWait
	OpCopyArrive // cp.async.mbarrier.arrive
	OpCopyBulk
	OpCopyTensor
	OpBulkCommit
	OpBulkWait
	OpTensorMap
	OpFabric // the whole family

	// Among the lanes of a warp.

	OpShuffle
	OpVote
	OpMatch
	OpRedux
	OpElect
	OpActiveMask
	OpWarpSync

	// Barriers and fences.

	OpBarrierSync
	OpBarrierArrive
	OpBarrierReduce
	OpClusterArrive
	OpClusterWait
	OpFence
	OpProxyFence
	OpMbarrierInit
	OpMbarrierInval
	OpMbarrierExpect
	OpMbarrierComplete
	OpMbarrierArrive
	OpMbarrierArriveDrop
	OpMbarrierTestWait
	OpMbarrierTryWait
	OpMbarrierPending
	OpMbarrierLayout
	OpGridDependency
	OpTryCancel
	OpQueryCancel

	// Control.

	OpBranch
	OpBranchIndexed
	OpCall
	OpReturn
	OpExit
	OpTrap
	OpSetMaxRegisters
	OpHint // brkpt, nanosleep and pmevent

	// Matrices.

	OpLoadMatrix
	OpStoreMatrix
	OpMoveMatrix
	OpMma
	OpWmmaLoad
	OpWmmaStore
	OpWmma
	OpWgmma
	OpWgmmaFence
	OpWgmmaCommit
	OpWgmmaWait

	// Tensor memory: the tcgen05 family.

	OpTmemAlloc
	OpTmemDealloc
	OpTmemRelinquish
	OpTmemLoad
	OpTmemStore
	OpTmemWait
	OpTmemFence
	OpTmemCommit
	OpTmemCopy
	OpTmemShift
	OpTmemMma

	// Only as a Combine.

	OpIncrement
	OpDecrement
	OpExchange
	OpCompareAndSwap

	// OpVideo is vadd, vmin4 and all their kin: see [Semantics.Video].
	OpVideo
)

// operations gives the operation of each instruction, by its name.
var operations = map[string]Operation{
	"add": OpAdd, "add.cc": OpAdd, "addc": OpAdd, "sub": OpSub, "sub.cc": OpSub, "subc": OpSub, "mul": OpMul,
	"mad": OpMad, "mad.cc": OpMad, "madc": OpMad, "mul24": OpMul24, "mad24": OpMad24, "fma": OpFma, "div": OpDiv,
	"rem": OpRem, "abs": OpAbs, "neg": OpNeg, "min": OpMin, "max": OpMax, "sad": OpSad, "clmad": OpClmad, "dp4a": OpDp4a,
	"dp2a": OpDp2a, "rcp": OpFloatFunction, "sqrt": OpFloatFunction, "rsqrt": OpFloatFunction,
	"sin": OpFloatFunction, "cos": OpFloatFunction, "lg2": OpFloatFunction, "ex2": OpFloatFunction,
	"tanh": OpFloatFunction, "copysign": OpFloatFunction, "testp": OpFloatFunction,

	"and": OpAnd, "or": OpOr, "xor": OpXor, "not": OpNot, "cnot": OpCnot, "lop3": OpLop3, "shl": OpShl,
	"shr": OpShr, "shf": OpFunnelLeft, "popc": OpPopc, "clz": OpClz, "bfind": OpBfind, "fns": OpFns, "brev": OpBrev,
	"bfe": OpBfe, "bfi": OpBfi, "szext": OpSzext, "bmsk": OpBmsk, "prmt": OpPrmt,

	"setp": OpSetp, "set": OpSet, "selp": OpSelp, "slct": OpSlct, "mov": OpMov, "cvt": OpCvt, "cvt.pack": OpCvtPack,
	"spcompress": OpSparsity, "spdecompress": OpSparsity,
	"cvta": OpToGeneric, "isspacep": OpIsspacep, "mapa": OpMapa, "getctarank": OpGetctarank,

	"ld": OpLoad, "ld.global.nc": OpLoad, "ldu": OpLoad, "multimem.ld_reduce": OpLoad, "st": OpStore,
	"st.async": OpStore, "multimem.st": OpStore,
	"multimem.st.async": OpStore, "multimem.red.async": OpRed,
	"applypriority.async.bulk": OpCacheControl, "applypriority.async.bulk.tensor": OpCacheControl,
	"st.bulk": OpStoreBulk, "atom": OpAtom, "red": OpRed,
	"red.async": OpRed, "multimem.red": OpRed, "prefetch": OpPrefetch, "prefetchu": OpPrefetch,
	"cp.async.bulk.prefetch": OpPrefetch, "cp.async.bulk.prefetch.tensor": OpPrefetch,
	"applypriority": OpCacheControl, "discard": OpCacheControl, "createpolicy": OpCacheControl, "alloca": OpAlloca,
	"stacksave": OpStackSave, "stackrestore": OpStackRestore, "tex": OpTexture, "tld4": OpTexture, "txq": OpTexture,
	"suq": OpTexture, "istypep": OpTexture, "suld": OpTexture, "sust": OpTexture, "sured": OpTexture,

	"cp.async": OpCopyAsync, "cp.async.commit_group": OpCopyCommit, "cp.async.wait_group": OpCopyWait,
	"cp.async.wait_all": OpCopyWait, "cp.async.mbarrier.arrive": OpCopyArrive, "cp.async.bulk": OpCopyBulk,
	"cp.reduce.async.bulk": OpCopyBulk, "multimem.cp.async.bulk": OpCopyBulk,
	"multimem.cp.reduce.async.bulk": OpCopyBulk, "cp.async.bulk.tensor": OpCopyTensor,
	"cp.reduce.async.bulk.tensor": OpCopyTensor, "cp.async.bulk.commit_group": OpBulkCommit,
	"cp.async.bulk.wait_group": OpBulkWait, "tensormap.replace": OpTensorMap,
	"tensormap.cp_fenceproxy": OpTensorMap,

	"shfl": OpShuffle, "shfl.sync": OpShuffle, "vote": OpVote, "vote.sync": OpVote, "match.sync": OpMatch,
	"redux.sync": OpRedux, "elect.sync": OpElect, "activemask": OpActiveMask, "bar.warp.sync": OpWarpSync,

	"bar.sync": OpBarrierSync, "barrier.sync": OpBarrierSync, "bar.arrive": OpBarrierArrive,
	"barrier.arrive": OpBarrierArrive, "bar.red": OpBarrierReduce, "barrier.red": OpBarrierReduce,
	"barrier.cluster.arrive": OpClusterArrive, "barrier.cluster.wait": OpClusterWait, "fence": OpFence,
	"membar": OpFence, "fence.proxy": OpProxyFence, "mbarrier.init": OpMbarrierInit,
	"mbarrier.inval": OpMbarrierInval, "mbarrier.expect_tx": OpMbarrierExpect,
	"mbarrier.complete_tx": OpMbarrierComplete, "mbarrier.arrive": OpMbarrierArrive,
	"mbarrier.arrive_drop": OpMbarrierArriveDrop, "mbarrier.test_wait": OpMbarrierTestWait,
	"mbarrier.try_wait": OpMbarrierTryWait, "mbarrier.pending_count": OpMbarrierPending,
	"mbarrier.check_layout": OpMbarrierLayout,
	"griddepcontrol":        OpGridDependency, "clusterlaunchcontrol.try_cancel": OpTryCancel,
	"clusterlaunchcontrol.query_cancel": OpQueryCancel,

	"bra": OpBranch, "brx.idx": OpBranchIndexed, "call": OpCall, "ret": OpReturn, "exit": OpExit, "trap": OpTrap,
	"setmaxnreg": OpSetMaxRegisters, "brkpt": OpHint, "nanosleep": OpHint, "pmevent": OpHint,

	"ldmatrix": OpLoadMatrix, "stmatrix": OpStoreMatrix, "movmatrix": OpMoveMatrix, "mma": OpMma, "mma.sp": OpMma,
	"wmma.load": OpWmmaLoad, "wmma.store": OpWmmaStore, "wmma.mma": OpWmma, "wgmma.mma_async": OpWgmma,
	"wgmma.mma_async.sp": OpWgmma, "wgmma.fence": OpWgmmaFence, "wgmma.commit_group": OpWgmmaCommit,
	"wgmma.wait_group": OpWgmmaWait,

	"tcgen05.alloc": OpTmemAlloc, "tcgen05.dealloc": OpTmemDealloc,
	"tcgen05.relinquish_alloc_permit": OpTmemRelinquish, "tcgen05.ld": OpTmemLoad, "tcgen05.ld.red": OpTmemLoad,
	"tcgen05.st": OpTmemStore, "tcgen05.wait": OpTmemWait, "tcgen05.fence": OpTmemFence,
	"tcgen05.commit": OpTmemCommit, "tcgen05.cp": OpTmemCopy, "tcgen05.shift": OpTmemShift,
	"tcgen05.mma": OpTmemMma, "tcgen05.mma.sp": OpTmemMma, "tcgen05.mma.ws": OpTmemMma,
	"tcgen05.mma.ws.sp":     OpTmemMma,
	"tcgen05.ld.spcompress": OpTmemLoad, "tcgen05.ld.red.spcompress": OpTmemLoad,
}

// videoOperations gives what a video instruction does in each lane, by its name without the number of lanes.
var videoOperations = map[string]Operation{
	"vadd": OpAdd, "vsub": OpSub, "vmad": OpMad, "vmin": OpMin, "vmax": OpMax, "vabsdiff": OpAbsDiff,
	"vavrg": OpAverage, "vshl": OpShl, "vshr": OpShr, "vset": OpSet,
}

func (s *Semantics) setOperation(m *Mnemonic) {
	s.Op = operations[m.Name]
	stem := strings.TrimRight(m.Name, "24")
	switch {
	case !m.Known:
		s.Op = 0
	case m.Opcode == "fabric":
		s.Op = OpFabric
	case s.Op == OpFunnelLeft && m.Has(".r"):
		s.Op = OpFunnelRight
	case s.Op == OpToGeneric && m.Has(".to"):
		s.Op = OpFromGeneric
	case s.Op == OpFence && m.Has(".proxy"):
		s.Op = OpProxyFence
	case videoOperations[stem] != 0:
		s.Op, s.Video, s.Lanes = OpVideo, videoOperations[stem], 1
		if stem != m.Name {
			s.Lanes = number(m.Name[len(stem):])
		}
	}
}
