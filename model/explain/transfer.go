package explain

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// transfer describes the copies, and the other accesses that end later or reach
// further than a plain load or store.
func (in *instruction) transfer() Section {
	s := Section{Title: "Data movement"}
	op := in.Op
	asynchronous := in.completion()
	if op.Effects&isa.Copy == 0 && op.Opcode != "multimem" && asynchronous == "" {
		return s
	}
	switch {
	case op.Name == "tcgen05.cp":
		s.add("from", "shared memory, by the descriptor in %s", in.text(1, "the second operand"))
		s.add("to", "tensor memory at %s", in.text(0, "the first operand"))
	case op.Effects&isa.Copy != 0:
		spaces := in.modifiers(".global", ".shared")
		if len(spaces) == 2 {
			s.add("from", "%s at %s", spaces[1].Text[1:], in.text(1, "the second operand"))
			s.add("to", "%s at %s", spaces[0].Text[1:], in.text(0, "the first operand"))
		}
	case op.Opcode == "clusterlaunchcontrol":
		s.add("request", "cancel a cluster that has not started, so that this one can do its work")
		s.add("answer", "16 bytes in shared memory at %s, for clusterlaunchcontrol.query_cancel", in.text(0, "the first operand"))
	}
	if op.SizeOperand >= 0 && op.SizeOperand < len(in.Operands) {
		s.add("size", "%s bytes", in.text(op.SizeOperand, ""))
	} else if op.Has(".tensor") {
		s.add("size", "the box that the tensor map gives, at the coordinates in braces")
	}
	if op.Opcode == "multimem" && op.Effects&isa.Load != 0 {
		s.add("devices", "reads the copy of the location on every GPU, and combines them")
	} else if op.Opcode == "multimem" {
		s.add("devices", "changes the copy of the location on every GPU")
	}
	if op.Has(".multicast::cluster::all") {
		s.add("multicast", "every block of the cluster gets the answer and the signal, at the same offsets")
	} else if op.Has(".multicast::cluster") {
		s.add("multicast", "reaches each block of the cluster whose rank is a bit of %s, at the same offsets", in.text(in.withRole("mask"), "the mask"))
	}
	if asynchronous != "" {
		s.add("completion", "%s", asynchronous)
	}
	return s
}

// withRole returns the first operand whose role has the word in it, or -1.
func (in *instruction) withRole(word string) int {
	return slices.IndexFunc(in.binding.Operands, func(o isa.Operand) bool { return strings.Contains(o.Role, word) })
}

// completion says how a thread learns that an asynchronous operation has ended.
func (in *instruction) completion() string {
	barrier := "the mbarrier"
	if i := in.withRole("barrier"); i >= 0 && i < len(in.Operands) {
		barrier += " " + in.text(i, "")
	}
	switch op := in.Op; {
	case op.Has(".mbarrier::complete_tx::bytes"):
		return barrier + " counts the bytes as they land; announce them with expect_tx, and wait with mbarrier.try_wait"
	case op.Has(".mbarrier::arrive::one"):
		return barrier + " gets one arrival when this thread's earlier tcgen05 work has ended"
	case op.Has(".bulk_group"):
		return "close a group with cp.async.bulk.commit_group, and wait with cp.async.bulk.wait_group"
	case op.Name == "tcgen05.cp":
		return "tcgen05.commit tells an mbarrier when it has ended"
	case op.Name == "cp.async":
		return "close a group with cp.async.commit_group, and wait with cp.async.wait_group"
	}
	return ""
}

// barrierObject says what an instruction does to an mbarrier's counts.
func (in *instruction) barrierObject() Section {
	s := Section{Title: "Barrier"}
	op := in.Op
	address := slices.IndexFunc(in.Operands, func(o model.Operand) bool { return o.Kind == model.Address })
	after := func(standIn string) string {
		if address < 0 {
			return standIn
		}
		return in.text(address+1, standIn)
	}
	switch {
	case address >= 0 && op.Has(".shared::cluster"):
		s.add("object", "%s, in the shared memory of any block of the cluster", in.text(address, ""))
	case address >= 0:
		s.add("object", "%s, in shared memory", in.text(address, ""))
	}
	arrivals := after("1")
	switch {
	case op.Has(".init"):
		s.add("arrivals", "each phase expects %s", after("the count"))
	case op.Has(".expect_tx"):
		arrivals = "1"
		s.add("bytes", "the phase now also waits for %s bytes", after("the given"))
	case op.Has(".complete_tx"):
		s.add("bytes", "%s bytes count as landed", after("the given"))
	case op.Has(".parity"):
		s.add("asks", "whether the latest phase with parity %s has ended", after("0 or 1"))
	case op.Has(".test_wait") || op.Has(".try_wait"):
		s.add("asks", "whether the phase in the token %s has ended", after("from an arrival"))
	}
	switch {
	case op.Has(".arrive"):
		s.add("arrivals", "%s fewer to wait for in this phase", arrivals)
	case op.Has(".arrive_drop"):
		s.add("arrivals", "%s fewer to wait for, in this phase and every later one", arrivals)
	case op.Has(".try_wait"):
		s.add("waiting", "may sleep for a while and still answer no, so it belongs in a loop")
	case op.Has(".test_wait"):
		s.add("waiting", "answers at once")
	}
	s.add("phase", "ends when no arrival and no byte is outstanding, and the next one begins")
	return s
}

var (
	orderPromises = map[string]string{
		".relaxed": "indivisible for %s, but it orders no other access",
		".acquire": "later accesses see what was released here by %s",
		".release": "earlier writes are visible to %s that acquire this",
		".acq_rel": "acquires and releases at once, among %s",
		".sc":      "acquires and releases, in one order that %s agree on",
	}
	scopeMembers = map[string]string{
		".cta": "threads of this block", ".cluster": "threads of this cluster",
		".gpu": "threads of this GPU", ".sys": "threads of every GPU and the host",
	}
)

// ordering joins the memory order and the scope into the promise that they make.
func (in *instruction) ordering() Section {
	s := Section{Title: "Order"}
	order := in.choice(".relaxed", ".acquire", ".release", ".acq_rel", ".sc")
	reach := in.choice(".cta", ".cluster", ".gpu", ".sys")
	if order.Text == "" || reach.Text == "" {
		return s
	}
	promise := orderPromises[order.Text]
	if order.Implied && reach.Implied {
		promise += " (the default)"
	}
	s.add(order.Text+reach.Text, promise, scopeMembers[reach.Text])
	return s
}
