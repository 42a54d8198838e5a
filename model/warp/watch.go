package warp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/warp/internal/formula"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// Watched is the registers of a statement, after the first warp that runs it has first done so.
type Watched struct {
	Function        *model.Function
	Statement, Line int
	Warp            int
	Registers       []Register
}

// Register is what one holds.
type Register struct {
	Name string
	Bits int // 1 for a predicate
	// Constant says that it held the same number in every lane of every warp, every time.
	Constant bool

	held     value.Value
	active   value.Mask
	variable *run.Variable
	words    *wording
}

// LaneState says how much is known of a register in one lane.
type LaneState uint8

// The states.
const (
	Off     LaneState = iota // the lane did not run the statement
	Unknown                  // nothing is known
	Offset                   // it is a known distance from a variable or from parameters
	Number
)

// Lane returns what is known of one lane: the number, or for an [Offset], what it is added to.
func (r *Register) Lane(lane int) (state LaneState, number uint64, base string) {
	v, f := &r.held, integer.Format{Bits: uint8(r.Bits)}
	switch {
	case !r.active.Has(lane):
		return Off, 0, ""
	case v.Lost.Has(lane) || r.Bits > 1 && v.Rests&value.Assumed != 0:
		return Unknown, 0, ""
	case r.Bits == 1:
		return Number, v.Base >> lane & 1, ""
	case r.variable != nil && v.Known(f).Has(lane):
		return Offset, uint64(r.variable.Offset(v.At(lane), v.Place)), formula.SymbolName(r.variable.Name)
	case v.Rests&value.Layout != 0:
		return Unknown, 0, ""
	case v.Known(f).Has(lane):
		return Number, f.Extend(v.At(lane)), ""
	}
	f.Signed = true
	var parts []string
	for _, term := range v.Terms() {
		switch times := int64(f.Extend(term.Times.At(lane))); {
		case times == 0:
		case !term.IsParam:
			return Unknown, 0, ""
		case times == 1:
			parts = append(parts, r.words.name(r.words.fields[term.Field]))
		default:
			parts = append(parts, fmt.Sprint(times, "·", r.words.name(r.words.fields[term.Field])))
		}
	}
	return Offset, f.Extend(v.At(lane)), strings.Join(parts, " + ")
}

// Text writes one lane: "0x1f", "tile + 128", "unknown" or "off".
func (r *Register) Text(lane int) string {
	switch state, number, base := r.Lane(lane); {
	case state == Off:
		return "off"
	case state == Unknown:
		return "unknown"
	case state == Number:
		return fmt.Sprintf("%#x", number)
	case number == 0:
		return base
	case int64(number) < 0:
		return fmt.Sprint(base, " - ", -number)
	default:
		return fmt.Sprint(base, " + ", number)
	}
}

// Why says what keeps the register from being known, if one statement is to blame.
func (r *Register) Why() string {
	held := r.held
	held.Lost &= r.active
	if why := held.Blame(); why != 0 && why.Cause() != value.Parameter {
		return why.String()
	}
	return ""
}

// Registers returns those of all the watched statements. Of several with one name it keeps the last.
func (r *Report) Registers() (registers []Register) {
	for _, watched := range r.Watched {
		for _, register := range watched.Registers {
			i := slices.IndexFunc(registers, func(other Register) bool { return other.Name == register.Name })
			if i < 0 {
				registers = append(registers, register)
			} else if register.active != 0 {
				registers[i] = register
			}
		}
	}
	return registers
}

// watcher is the observer that keeps the watched registers.
type watcher struct {
	run.Ignore
	seen map[watchKey]*Watched
}

type watchKey struct {
	program *program.Program
	index   int32
}

func (w *watcher) Watch(event *run.Watch) {
	key := watchKey{event.Program, event.Site}
	watched := w.seen[key]
	// A run in which the guard stopped every lane is kept only until there is a better one.
	if watched == nil || event.Lanes != 0 && len(watched.Registers) > 0 && watched.Registers[0].active == 0 {
		watched = newWatched(event)
		if w.seen == nil {
			w.seen = map[watchKey]*Watched{}
		}
		w.seen[key] = watched
	}
	for i := range watched.Registers {
		r := &watched.Registers[i]
		r.Constant = r.Constant && (event.Lanes == 0 || r.isStill(&event.Values[i], event.Lanes))
	}
}

func newWatched(event *run.Watch) *Watched {
	watch := &event.Program.Watches[event.Site]
	watched := &Watched{Function: event.Program.Function, Statement: watch.Statement, Line: watch.Line, Warp: event.Warp}
	for i, named := range watch.Registers {
		watched.Registers = append(watched.Registers, Register{
			Name: named.Name, Bits: int(named.Bits), Constant: event.Lanes != 0,
			held: event.Values[i], active: event.Lanes, variable: event.Variables[i],
		})
	}
	return watched
}

// isStill reports whether a value is the one number that the register first held, in any block.
func (r *Register) isStill(v *value.Value, lanes value.Mask) bool {
	if v.Rests&(value.Launch|value.Layout|value.Assumed) != 0 || v.Lost&lanes != 0 {
		return false
	}
	first := r.active.First()
	if r.Bits == 1 {
		return value.Mask(v.Base)&lanes == lanes&-value.Mask(r.held.Base>>first&1)
	}
	f := integer.Format{Bits: uint8(r.Bits)}
	return len(v.Terms()) == 0 && v.Uniform(lanes, f) && f.Extend(v.At(lanes.First())) == f.Extend(r.held.At(first))
}

func (w *watcher) report(words *wording, stopped bool) (all []Watched) {
	for _, watched := range w.seen {
		for i := range watched.Registers {
			register := &watched.Registers[i]
			register.words, register.Constant = words, register.Constant && !stopped
		}
		all = append(all, *watched)
	}
	slices.SortFunc(all, func(a, b Watched) int { return cmp.Or(a.Line-b.Line, a.Statement-b.Statement) })
	return all
}
