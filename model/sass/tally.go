package sass

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"
	"unique"

	"ptxview/model"
	"ptxview/model/flow"
)

// Tally is the opcodes that each line of PTX became, without NOPs. It takes about a
// tenth of a [Code], so that one can be kept for every function of a library.
type Tally struct {
	Loops []Loop

	items []item // by line
	count int
}

type item struct {
	opcode unique.Handle[string]
	line   int32
	spill  bool
	role   role
}

// role says what an item counts towards. Queries see all of them.
type role uint8

const (
	direct    role = iota // its function and its line
	called                // its function alone: it is in a routine without lines, which its line calls
	uncounted             // nothing: it stands for a further call of such a routine, or another copy of a device function
)

// Item is a machine instruction, as far as a [Tally] knows it.
type Item struct {
	Opcode string
	Line   int
	Spill  bool
}

func (i item) public() Item { return Item{i.opcode.Value(), int(i.line), i.spill} }

// NewTally sums up the code of a function that starts on a line of the PTX.
func NewTally(code *Code, start int) *Tally {
	t := &Tally{items: make([]item, 0, len(code.Instructions))}
	t.Loops, _ = code.Loops()
	seen := map[Item]bool{} // in the routine at hand
	for index, lines := range code.Causes(start) {
		in := &code.Instructions[index]
		if in.Routine != "" {
			clear(seen)
		}
		opcode, kind := unique.Make(in.Opcode), Item{Opcode: in.Opcode, Spill: in.Spill}
		switch {
		case in.Opcode == "NOP":
		case in.Line != 0:
			t.items = append(t.items, item{opcode, int32(in.Line), in.Spill, direct})
		default:
			t.items = append(t.items, item{opcode, int32(lines[0]), in.Spill, called})
			for i := 1; i < len(lines) && !seen[kind]; i++ {
				t.items = append(t.items, item{opcode, int32(lines[i]), in.Spill, uncounted})
			}
			seen[kind] = true
		}
	}
	t.finish()
	return t
}

func (t *Tally) finish() {
	slices.SortStableFunc(t.items, func(a, b item) int { return cmp.Compare(a.line, b.line) })
	for range t.All() {
		t.count++
	}
}

// Part returns the tally of a device function that was compiled into kernels. It counts
// as its copy in this one does, and matches what any copy does.
func (t *Tally) Part(extent model.Extent, others ...*Tally) *Tally {
	part := &Tally{items: slices.Clone(t.between(extent.Line, extent.EndLine))}
	for _, loop := range t.Loops {
		if extent.Line <= loop.Line && loop.Line <= extent.EndLine {
			part.Loops = append(part.Loops, loop)
		}
	}
	seen := map[Item]bool{}
	for _, i := range part.items {
		seen[i.public()] = true
	}
	for _, other := range others {
		for _, i := range other.between(extent.Line, extent.EndLine) {
			if !seen[i.public()] {
				seen[i.public()] = true
				i.role = uncounted
				part.items = append(part.items, i)
			}
		}
	}
	part.finish()
	return part
}

func (t *Tally) between(first, last int) []item {
	from := sort.Search(len(t.items), func(i int) bool { return int(t.items[i].line) >= first })
	to := sort.Search(len(t.items), func(i int) bool { return int(t.items[i].line) > last })
	return t.items[from:max(from, to)]
}

// All yields each instruction that the function counts, by line.
func (t *Tally) All() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, i := range t.items {
			if i.role != uncounted && !yield(i.public()) {
				return
			}
		}
	}
}

// Count returns how many instructions the function has.
func (t *Tally) Count() int { return t.count }

// Mix counts the function's instructions.
func (t *Tally) Mix() Mix {
	mix := Mix{}
	for i := range t.All() {
		mix[i.Opcode]++
	}
	return mix
}

// On returns the instructions of one line, without those of the routines that it calls.
func (t *Tally) On(line int) (items []Item) {
	for _, i := range t.between(line, line) {
		if i.role == direct {
			items = append(items, i.public())
		}
	}
	return items
}

// Became yields the instructions of each line of a body, with all the machine code that they answer
// for. No code escapes: that of a line without an instruction, such as a function's prologue,
// belongs to the next that has one, or else to the last.
func (t *Tally) Became(body *model.Body) iter.Seq2[[]int, []Item] {
	var lines []int
	for i := range body.Statements {
		if s := &body.Statements[i]; s.Kind == model.Instruction {
			lines = append(lines, s.Line)
		}
	}
	lines = slices.Compact(lines)
	return func(yield func([]int, []Item) bool) {
		first := body.Extent.Line
		for n, line := range lines {
			last := line
			if n == len(lines)-1 {
				last = body.Extent.EndLine
			}
			var items []Item
			for _, i := range t.between(first, last) {
				items = append(items, i.public())
			}
			if !yield(body.InstructionsOn(line), items) {
				return
			}
			first = line + 1
		}
	}
}

// Statements returns the instructions of a body of whose machine code some passes a test.
func (t *Tally) Statements(body *model.Body, test func(Item) bool) (found []int) {
	for statements, items := range t.Became(body) {
		if slices.ContainsFunc(items, test) {
			found = append(found, statements...)
		}
	}
	return found
}

// Mix counts instructions by their whole dotted opcode.
type Mix map[string]int

// MixOf counts some instructions.
func MixOf(items []Item) Mix {
	mix := Mix{}
	for _, i := range items {
		mix[i.Opcode]++
	}
	return mix
}

// Count returns the number of instructions.
func (m Mix) Count() (count int) {
	for _, n := range m {
		count += n
	}
	return count
}

// Shares lists the opcodes: tensor instructions, copies and accesses, and then the commonest.
func (m Mix) Shares() []flow.Share {
	shares := make([]flow.Share, 0, len(m))
	for opcode, count := range m {
		shares = append(shares, flow.Share{Opcode: opcode, Count: count, Rank: rankOf(opcode)})
	}
	flow.SortMix(shares)
	return shares
}

func rankOf(opcode string) flow.Rank {
	stem := Stem(opcode)
	switch _, isAccess := accesses[stem]; {
	case strings.HasSuffix(stem, "MMA"):
		return flow.Products
	case slices.Contains([]string{"LDGSTS", "UBLKCP", "UTMALDG", "UTMASTG"}, stem):
		return flow.Copies
	case isAccess || slices.Contains([]string{"LDSM", "STSM", "LDTM", "STTM", "ATOM", "ATOMG", "ATOMS", "RED", "REDG"}, stem):
		return flow.Accesses
	}
	return flow.Ordinary
}

func (m Mix) add(other Mix) {
	for opcode, count := range other {
		m[opcode] += count
	}
}
