package trace

import (
	"slices"

	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// mailbox is the shared memory through which Triton's first warps instruct the others.
// All lanes store the same there: a byte for each warp that says which part of the
// kernel it is to run next, and the values that those parts need.
type mailbox struct {
	// orders has the constants that were stored to each byte, in order.
	orders map[int64][]order
	// taken counts those that each warp has read.
	taken map[reading]int
	// values has what was stored to each address, or nil if that was not always the same.
	values map[cell]*value.Value
	// readFrom is the line of the first store whose order was read.
	readFrom int
}

type order struct {
	part byte
	line int
}

type reading struct {
	warp    int
	address int64
}

type cell struct{ address, bytes int64 }

func (m *mailbox) post(e *run.Probe, probe *program.Probe) {
	address, isOneAddress := e.Values[0].Number()
	stored, bytes := *e.Values[1], int64(probe.Op.Semantics.Type.Bits/8)
	if e.Warp != 0 || e.Lanes != value.AllLanes || !isOneAddress || bytes > 8 ||
		!stored.Uniform(e.Lanes, integer.Format{Bits: uint8(8 * bytes)}) {
		return
	}
	if m.orders == nil {
		m.orders, m.taken, m.values = map[int64][]order{}, map[reading]int{}, map[cell]*value.Value{}
	}
	at := cell{int64(uint32(address)), bytes}
	earlier, wasStored := m.values[at]
	if wasStored && (earlier == nil || *earlier != stored) {
		m.values[at] = nil
	} else {
		m.values[at] = &stored
	}
	number, isNumber := stored.Number()
	for i := int64(0); i < bytes && isNumber; i++ {
		next := order{byte(number >> (8 * i)), probe.Line}
		if !slices.Contains(m.orders[at.address+i], next) {
			m.orders[at.address+i] = append(m.orders[at.address+i], next)
		}
	}
}

// read gives a warp its next order, or a value that was passed to it.
func (m *mailbox) read(warp int, address, bytes int64) (value.Value, bool) {
	if warp == 0 {
		return value.Value{}, false
	}
	if bytes > 1 {
		stored := m.values[cell{address, bytes}]
		if stored == nil {
			return value.Value{}, false
		}
		return *stored, true
	}
	orders, at := m.orders[address], reading{warp, address}
	if m.taken[at] >= len(orders) {
		return value.Value{}, false
	}
	next := orders[m.taken[at]]
	m.taken[at]++
	if m.readFrom == 0 {
		m.readFrom = next.line
	}
	return value.Number(uint64(next.part)), true
}

// hasUnread reports whether a warp stopped before its last order.
func (m *mailbox) hasUnread() bool {
	for at, taken := range m.taken {
		if taken < len(m.orders[at.address]) {
			return true
		}
	}
	return false
}
