package diff_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/scope"
	"ptxview/testdata/fixture/renumber"
)

var (
	editsPerKind = flag.Int("edits", 1, "how many edits of each kind to try on each input")
	editSeed     = flag.Uint64("seed", 1, "the seed of the edits")
)

func TestRenumberingIsNoChange(t *testing.T) {
	location := regexp.MustCompile(`(?m)^\s*\.loc\s.*$`)
	onEachInput(t, func(t *testing.T, text string) {
		for _, seed := range []uint64{0, 17, 62} {
			other := renumber.Text(text, seed)
			if seed == 0 {
				other = strings.ReplaceAll(location.ReplaceAllString(other, ""), "\t", " \t ")
			}
			if report := compare(t, text, other); report.Differs() {
				t.Fatalf("seed %d:\n%s", seed, changes(t, report))
			}
		}
	})
}

// site is an instruction to edit.
type site struct {
	*model.Statement
	index  int
	names  *scope.Names
	random *rand.Rand
}

func (s site) text() string { return s.Span.In(s.names.Body.Text) }

// with returns the instruction with one span of it replaced.
func (s site) with(span model.Span, text string) string {
	body := s.names.Body.Text
	return body[s.Span.Start:span.Start] + text + body[span.End:s.Span.End]
}

// redirect makes the instruction name another symbol like the one it names.
func (s site) redirect(kind scope.Kind) string {
	refs := s.names.In(s.index)
	if len(refs) == 0 {
		return ""
	}
	ref := refs[s.random.IntN(len(refs))]
	from, other := s.names.Symbols[ref.Symbol], s.names.Refs[s.random.IntN(len(s.names.Refs))]
	to := s.names.Symbols[other.Symbol]
	statements := s.names.Body.Statements
	if from.Kind != kind || to.Kind != kind || from.Name == to.Name || from.Variable != to.Variable || statements[to.Statement].Depth > 1 {
		return ""
	}
	return s.with(ref.Span, strings.Replace(ref.Span.In(s.names.Body.Text), from.Name, to.Name, 1))
}

// edits each return what replaces an instruction, or "" where they do not apply.
var edits = []struct {
	name string
	most int // instructions that may be reported, the two sides together
	edit func(site) string
}{
	{"modifier", 2, func(s site) string { return strings.Replace(s.text(), s.Name, s.Name+".ftz", 1) }},
	{"opcode", 2, func(s site) string { return strings.Replace(s.text(), s.Name, "x"+s.Name, 1) }},
	{"constant", 2, func(s site) string {
		for _, o := range s.Operands {
			if o.Kind == model.Immediate {
				return s.with(o.Span, fmt.Sprint(o.Value+1))
			}
		}
		return ""
	}},
	{"swap", 2, func(s site) string {
		if len(s.Operands) < 3 {
			return ""
		}
		text, a, b := s.names.Body.Text, s.Operands[1].Span, s.Operands[2].Span
		if a.In(text) == b.In(text) || s.Operands[1].Kind != model.Register {
			return ""
		}
		return s.with(model.Span{Start: a.Start, End: b.End}, b.In(text)+", "+a.In(text))
	}},
	// A result sent to a register that is in use can also be read as two edits of its neighbours.
	{"rewire", 4, func(s site) string { return s.redirect(scope.Register) }},
	{"branch", 2, func(s site) string { return s.redirect(scope.Label) }},
	{"delete", 1, func(site) string { return " " }},
	{"repeat", 1, func(s site) string { return s.text() + s.text() }},
}

// editAtRandom returns the text with one edit, and the function that has it.
func editAtRandom(t *testing.T, text string, random *rand.Rand, edit func(site) string) (edited string, in *model.Function, what string) {
	m := parse(t, text)[0]
	table := scope.NewTable(m)
	for range min(len(m.Functions), 5) {
		f := m.Functions[random.IntN(len(m.Functions))]
		body, err := m.Body(f.Extent)
		if err != nil {
			t.Fatal(err)
		}
		names := table.Resolve(body)
		for _, i := range random.Perm(len(body.Statements)) {
			s := site{&body.Statements[i], i, names, random}
			if s.Kind != model.Instruction {
				continue
			}
			if replacement := edit(s); replacement != "" {
				start, end := f.Extent.Offset+int64(s.Span.Start), f.Extent.Offset+int64(s.Span.End)
				return text[:start] + replacement + text[end:], f, fmt.Sprintf("line %d: %s became %s", s.Line, s.text(), replacement)
			}
		}
	}
	return "", nil, ""
}

func checkEdits(t *testing.T, text string) {
	random := rand.New(rand.NewPCG(*editSeed, uint64(len(text))))
	for _, kind := range edits {
		for range *editsPerKind {
			edited, in, what := editAtRandom(t, text, random, kind.edit)
			if in == nil {
				continue
			}
			report := compare(t, text, renumber.Text(edited, random.Uint64()))
			for _, f := range report.Functions {
				isEdited, count := f.Latest().Function.Name == in.Name, f.Added+f.Removed
				if isEdited != (f.Status == diff.Changed) || isEdited && (count == 0 || count > kind.most) {
					t.Errorf("%s, %s\n%.60s is %s, +%d -%d:\n%.1500s", kind.name, what, f.Latest().Function.Name, f.Status, f.Added, f.Removed, changes(t, report))
				}
			}
		}
	}
}

func TestOneEditIsOneChange(t *testing.T) { onEachInput(t, checkEdits) }
