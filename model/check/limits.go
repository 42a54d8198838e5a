package check

import (
	"ptxview/model"
	"ptxview/model/layout"
)

var limitRule = Rule{
	Name:     "limits",
	Doc:      "the bytes of a kernel's parameters and static shared memory, and of the module's constants",
	function: checkParameterBytes,
	whole:    checkMemory,
}

const (
	maxParamBytes    = 32764
	maxParamBytesOld = 256 // before PTX 1.5
	maxConstBytes    = 64 << 10
)

func checkParameterBytes(p *pass) {
	if p.function.Kind != model.Entry || !p.function.Defined {
		return
	}
	limit := int64(maxParamBytes)
	if p.before(105) {
		limit = maxParamBytesOld
	}
	if bytes := layout.Params(p.module, p.function).Bytes; bytes > limit {
		p.unknownf(atFunction(p.function), "the parameters take %d bytes, and the limit is %d", bytes, limit)
	}
}

// maxSharedBytes is the limit on static shared memory. Only an "a" target may
// use all that its GPU has.
func (c *Checker) maxSharedBytes() int64 {
	switch {
	case c.target.Suffix != 'a':
		return 48 << 10
	case c.target.Number >= 120:
		return 99 << 10
	}
	return 227 << 10
}

func checkMemory(p *pass, memory *layout.Memory) {
	for _, f := range p.module.Functions {
		if f.Kind != model.Entry || !p.target.Known() {
			continue
		}
		if bytes, limit := memory.Shared(f).Bytes, p.maxSharedBytes(); bytes > limit {
			p.unknownf(atFunction(f), "the kernel has %d bytes of static shared memory, and the limit on %s is %d: use `.extern .shared` for more",
				bytes, p.target, limit)
		}
	}
	constants := memory.Const()
	for _, slot := range constants.Slots {
		if slot.Offset+slot.Size > maxConstBytes {
			p.unknownf(place{line: slot.Line, column: 1}, "the module's constants take %d bytes, and %s passes the limit of %d",
				constants.Bytes, quote(slot.Name), maxConstBytes)
			return
		}
	}
}
