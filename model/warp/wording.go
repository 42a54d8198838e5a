package warp

import (
	"fmt"
	"math/bits"
	"strings"

	"ptxview/model"
	"ptxview/model/internal/prose"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/cost"
	"ptxview/model/warp/internal/formula"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/tally"
	"ptxview/model/warp/internal/value"
)

// wording puts what verdicts hang on into words. Unrolled code says the same many times, so it remembers them.
type wording struct {
	kernel *model.Function
	fields []run.Field
	said   map[topic]sentence
}

// sentence is a remark, with the flag that would make it needless.
type sentence struct{ text, flag string }

type topic struct {
	purpose purpose
	hinge   tally.Hinge
}

type purpose uint8

const (
	unknownAddress purpose = iota
	unknownSpace
	unknownTest
	assumption
)

func newWording(kernel *model.Function, fields []run.Field) *wording {
	return &wording{kernel: kernel, fields: fields, said: map[topic]sentence{}}
}

func (w *wording) sentence(p purpose, h tally.Hinge) sentence {
	s, known := w.said[topic{p, h}]
	if !known {
		s = sentence{w.compose(p, &h), w.flags(&h)}
		w.said[topic{p, h}] = s
	}
	return s
}

func (w *wording) compose(p purpose, h *tally.Hinge) string {
	switch {
	case p == unknownTest:
		return "the test hangs on " + h.Why.String()
	case p == unknownSpace && h.Why == 0:
		return "the state space of the address cannot be told"
	case p != assumption:
		return "the address comes from " + h.Why.String()
	case h.Kind == tally.OnUnrolling:
		return "assumes that ptxas does not unroll the loop and join its loads, which would end the conflict"
	case h.Kind == tally.OnSource:
		return "assumes that the copy's rows arrive together; each may take a wavefront of its own"
	case h.Kind == tally.OnLanes:
		return fmt.Sprintf("assumes that every lane gets past the test on line %d, which hangs on %s", h.Line, w.cause(h))
	case h.Params == 0 && h.Why.Cause() == value.Loop:
		return "assumes that all turns of " + h.Why.String() + " are like its first"
	case h.Kind == tally.OnAlignment:
		return "assumes that " + w.names(h.Params) + w.verb(h.Params, " keeps", " keep") + " the address aligned"
	case h.Kind == tally.OnTest:
		return w.largeAndRound(h.Params)
	}
	return fmt.Sprint(w.largeAndRound(h.Params), ", from line ", h.Why.Line(), " on")
}

func (w *wording) largeAndRound(params value.Params) string {
	return "assumes that " + w.names(params) + w.verb(params, " is", " are") + " large and round"
}

// cause names what a hinge comes down to.
func (w *wording) cause(h *tally.Hinge) string {
	if h.IsData() || h.Params == 0 {
		return h.Why.String()
	}
	return w.names(h.Params)
}

// distance words an assumption about how far apart the lanes of an access are.
func (w *wording) distance(h tally.Hinge, f *Finding, bytes int) sentence {
	if h.Params == 0 {
		return w.sentence(assumption, h)
	}
	name, stride := w.names(h.Params), int(max(h.Stride, -h.Stride))
	apart := "lanes are a multiple of " + name + " apart: "
	if stride != 0 {
		apart = fmt.Sprintf("lanes are %d·%s bytes apart: ", stride, name)
	}
	outcome := "the verdict is for a large and round value"
	switch {
	case !f.IsWasteful():
	case f.Space == isa.Global && stride == bytes:
		outcome = "uncoalesced unless " + name + " is 1"
	case f.Space == isa.Global:
		outcome = "uncoalesced unless that is small"
	case stride == max(bytes, cost.BankBytes):
		outcome = "a conflict unless " + name + " is odd"
	}
	return sentence{apart + outcome, w.flags(&h)}
}

// each lists the fields of a set, the first few of them.
func (w *wording) each(params value.Params) (fields []run.Field) {
	const most = 3
	for ; params != 0 && len(fields) < most; params &= params - 1 {
		fields = append(fields, w.fields[bits.TrailingZeros32(uint32(params))])
	}
	return fields
}

func (w *wording) name(field run.Field) string {
	return formula.FieldName(&w.kernel.Params[field.Param], field.Offset)
}

// names lists some parameters: "`param_2` and `param_3`".
func (w *wording) names(params value.Params) string {
	var names []string
	for _, field := range w.each(params) {
		names = append(names, "`"+w.name(field)+"`")
	}
	if len(names) < bits.OnesCount32(uint32(params)) {
		names = append(names, "others")
	}
	if len(names) == 0 {
		return "a parameter"
	}
	return prose.List(names)
}

func (w *wording) verb(params value.Params, one, several string) string {
	if bits.OnesCount32(uint32(params)) > 1 {
		return several
	}
	return one
}

// flags returns those that give the parameters of a hinge.
func (w *wording) flags(h *tally.Hinge) string {
	if h.IsData() {
		return ""
	}
	var flags []string
	for _, field := range w.each(h.Params) {
		place := ""
		if size, _ := w.kernel.Params[field.Param].Size(); size != field.Bytes {
			place = strings.TrimSuffix(fmt.Sprintf("+%d:%d", field.Offset, field.Bytes), ":4")
		}
		flags = append(flags, fmt.Sprintf("--arg %d%s=VALUE", field.Param, place))
	}
	return strings.Join(flags, " ")
}
