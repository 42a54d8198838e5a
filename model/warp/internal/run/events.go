package run

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// Observer is told what a run meets. An event is valid only during the call.
type Observer interface {
	Access(*Access)
	Branch(*Branch)
	Barrier(*Barrier)
	Call(*Call)
	Loop(*Loop)
	Watch(*Watch)
}

// Ignore is an [Observer] that does nothing, to embed in one that wants only some events.
type Ignore struct{}

// Access implements [Observer].
func (Ignore) Access(*Access) {}

// Branch implements [Observer].
func (Ignore) Branch(*Branch) {}

// Barrier implements [Observer].
func (Ignore) Barrier(*Barrier) {}

// Call implements [Observer].
func (Ignore) Call(*Call) {}

// Loop implements [Observer].
func (Ignore) Loop(*Loop) {}

// Watch implements [Observer].
func (Ignore) Watch(*Watch) {}

// Presence says how sure it is that the lanes of an event really get there.
type Presence uint8

// The degrees of presence, surest first.
const (
	Certain  Presence = iota
	IfRun             // the warp may not get there, but if it does, then with these lanes
	InBounds          // these lanes get there if a size that was not given is large enough
	Partial           // any of these lanes may be missing
)

// Visit is one warp's arrival at a site.
type Visit struct {
	Program *program.Program
	Site    int32
	Warp    int
	// Lanes is empty where a guard stopped them all.
	Lanes    value.Mask
	Presence Presence
	// Test is the open test that the presence hangs on, and Line that of its use.
	Test *value.Test
	Line int
	// Guard is what the site's own guard rests on, and Way what all the branches on the way there do.
	Guard, Way value.Basis
}

// Access is a request to memory.
type Access struct {
	Visit
	// Space is 0 for a generic address whose space cannot be told.
	Space   isa.Space
	Address value.Value
	// Variable is the one that the address is derived from, or nil.
	Variable *Variable
}

// Branch is a choice of ways. A lane in which the choice is open is in Open alone.
type Branch struct {
	Visit
	Taken, Fallen, Open value.Mask
	// Ways is how many different steps the known lanes go to.
	Ways int
	// Choice says how the open lanes are open, and what the choice rests on.
	Choice *value.Test
}

// Barrier is an arrival at an aligned barrier.
type Barrier struct {
	Visit
	// Waiting is the lanes that went another way and will rejoin these, or that the guard stopped.
	Waiting value.Mask
	// Alive is the lanes that have not left the function.
	Alive value.Mask
}

// Call is a call. It comes before what happens in the callee.
type Call struct {
	Visit
	// Callee is nil if the call is not followed, and Skipped then says why.
	Callee  *program.Program
	Skipped Skip
}

// Skip is a reason not to follow a call.
type Skip uint8

// The reasons.
const (
	External Skip = 1 + iota // the module has no body for it
	Indirect                 // the pointer cannot be told
	TooDeep
)

// Loop is a warp's leaving a loop.
type Loop struct {
	Program *program.Program
	Index   int32
	// Turns is how often the lanes that stayed longest went round. It is 0 if that is not known.
	Turns int
	Known bool
	// WasCut says that the budget has cut this loop or another short, which leaves later values open.
	WasCut bool
}

// Watch is the registers of a watched statement, after it has run.
type Watch struct {
	Visit
	Values []value.Value
	// Variables holds the one that each value is an address in, or nil.
	Variables []*Variable
}
