package value

import "fmt"

// Cause is a kind of thing that cannot be followed.
type Cause uint32

// The causes.
const (
	Load      Cause = 1 + iota // memory's contents
	Float                      // floating-point arithmetic
	Opaque                     // an instruction whose result is not worked out
	Call                       // a call that is not followed
	Loop                       // a loop that was cut short
	Unwritten                  // a register that nothing has written
	Parameter                  // arithmetic or a test on a parameter that was not given
)

// Reason is a cause at a line. The zero Reason is none.
type Reason uint32

const causeBits = 3

// Because makes a reason.
func Because(cause Cause, line int) Reason { return Reason(line)<<causeBits | Reason(cause) }

// Cause returns the reason's kind.
func (r Reason) Cause() Cause { return Cause(r & (1<<causeBits - 1)) }

// Line returns the line of the statement that is to blame.
func (r Reason) Line() int { return int(r >> causeBits) }

// String names the thing to blame: "the load on line 117".
func (r Reason) String() string {
	if r.Cause() == Unwritten || r == 0 {
		return "a register that is not written first"
	}
	things := [...]string{
		Load: "load", Float: "floating-point arithmetic", Opaque: "instruction", Call: "call", Loop: "loop",
		Parameter: "use of a parameter",
	}
	return fmt.Sprintf("the %s on line %d", things[r.Cause()], r.Line())
}
