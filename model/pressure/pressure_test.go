package pressure_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/model/analysis"
	"ptxview/model/pressure"
	"ptxview/model/sass"
	"ptxview/parser"
)

func functions(t rapid.TB, text string) (all []*analysis.Function) {
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	m := analysis.New(modules[0])
	for _, outline := range m.Functions {
		f, err := m.Open(outline)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, f)
	}
	return all
}

// step is a generated instruction, with what it means written out apart from its text.
type step struct {
	text         string
	reads, kills []string
	next         []int
}

// More registers than one batch holds, of every kind.
const declarations = ".reg .pred %p; .reg .b32 %r<150>; .reg .b64 %rd<4>; .reg .v2 .b32 %v;"

func drawStep(t *rapid.T, at, count, registers int) step {
	r := func() string { return fmt.Sprint("%r", rapid.IntRange(0, registers-1).Draw(t, "r")) }
	rd := func() string { return fmt.Sprint("%rd", rapid.IntRange(0, 3).Draw(t, "rd")) }
	s := step{next: []int{at + 1}}
	switch a, b, c := r(), r(), r(); rapid.IntRange(0, 8).Draw(t, "kind") {
	case 0:
		target := rapid.IntRange(0, count-1).Draw(t, "target")
		s.text, s.next = fmt.Sprint("bra L", target), []int{target}
	case 1:
		s.text, s.next = "ret", nil
	case 2:
		address := rd()
		s.text, s.reads = fmt.Sprintf("st.global.b32 [%s], %s", address, a), []string{address, a}
	case 3:
		wide := rd()
		s.text, s.reads, s.kills = fmt.Sprintf("mov.b64 %s, {%s, %s}", wide, a, b), []string{a, b}, []string{wide}
	case 4:
		s.text, s.reads, s.kills = "mov.b32 %v.y, "+a, []string{a}, []string{"%v.y"}
	case 5:
		address := rd()
		s.text, s.reads = fmt.Sprintf("st.global.v2.b32 [%s], %%v", address), []string{address, "%v.x", "%v.y"}
	default:
		s.text, s.reads, s.kills = fmt.Sprintf("add.cc.u32 %s, %s, %s", a, b, c), []string{b, c}, []string{a}
	}
	if rapid.IntRange(0, 2).Draw(t, "guard") == 0 {
		s.text, s.kills, s.next = "@%p "+s.text, nil, append(s.next, at+1)
	}
	return s
}

// naive searches every path onward from a step for reads of each register.
func naive(steps []step, from int) map[string]bool {
	live := map[string]bool{}
	for _, reader := range steps {
		for _, register := range reader.reads {
			seen := make([]bool, len(steps))
			for queue := slices.Clone(steps[from].next); len(queue) > 0 && !live[register]; queue = queue[1:] {
				at := queue[0]
				if at == len(steps) || seen[at] {
					continue
				}
				seen[at] = true
				if slices.Contains(steps[at].reads, register) {
					live[register] = true
				} else if !slices.Contains(steps[at].kills, register) {
					queue = append(queue, steps[at].next...)
				}
			}
		}
	}
	return live
}

func TestTheEstimateAgreesWithASearchOfEveryPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.SampledFrom([]int{3, 20, 90}).Draw(t, "count")
		registers := rapid.SampledFrom([]int{3, 150}).Draw(t, "registers")
		steps, text := make([]step, count), ".version 8.0\n.entry k() {\n"+declarations+"\n"
		for i := range steps {
			steps[i] = drawStep(t, i, count, registers)
			text += fmt.Sprintf("L%d: %s;\n", i, steps[i].text)
		}
		f := functions(t, text+"}")[0]
		p := pressure.Estimate(f)
		for i := range steps {
			statement := f.Body.InstructionsOn(i + 4)[0]
			want, width := slices.Sorted(maps.Keys(naive(steps, i))), 0
			for _, register := range want {
				width += 1 + strings.Count(register, "d")
			}
			var got []string
			for _, group := range p.At(statement) {
				for _, value := range group.Values {
					got = append(got, value.Name)
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) || int(p.Live[statement]) != width {
				t.Fatalf("after L%d: got %d in %v, want %d in %v\n%s", i, p.Live[statement], got, width, want, text)
			}
		}
	})
}

const located = `.version 8.0
.entry k() {
.reg .b32 %r<4>; .reg .b64 %rd1;
.loc 1 10 0
mov.b32 %r1, 1;
.loc 1 20 0
mov.b32 %r2, 2;
mov.b64 %rd1, 3;
.loc 1 30 0
st.global.v2.b32 [%rd1], {%r1, %r2};
}
.file 1 "k.cu"
`

func describe(groups []pressure.Group) (text string) {
	for _, g := range groups {
		where := "outside"
		if g.Source != nil {
			where = g.Source.String()
		}
		text += fmt.Sprint(where, " ", g.Registers, ";")
	}
	return text
}

func TestWhatIsLiveIsGroupedByTheLineThatMadeIt(t *testing.T) {
	f := functions(t, located)[0]
	p := pressure.Of(f, nil)
	if got := describe(p.At(p.Peak)); !p.Estimated || f.Body.Statements[p.Peak].Line != 8 || got != "k.cu:20 3;k.cu:10 1;" {
		t.Errorf("the estimate has %s at statement %d", got, p.Peak)
	}

	// R1 comes from the prologue, R2 and R3 from line 5, and line 7 has no code.
	code := &sass.Code{
		Instructions: []sass.Instruction{{Line: 2}, {Line: 5}, {Line: 10}, {Line: 10}, {Line: 99}},
		Lives: []sass.Life{
			{Live: sass.Registers{0b0010}, Written: sass.Registers{0b0010}},
			{Live: sass.Registers{0b1110}, Written: sass.Registers{0b1100}},
			{Live: sass.Registers{0b1111}, Written: sass.Registers{0b0001}},
			{Live: sass.Registers{0b0010}},
			{Live: sass.Registers{0b111111}},
		},
	}
	p = pressure.Of(f, code)
	got := describe(p.At(p.Peak))
	if p.Estimated || p.Live[p.Peak] != 4 || p.Elsewhere != 6 || got != "k.cu:10 2;k.cu:30 1;outside 1;" {
		t.Errorf("the machine code has %s in %+v", got, p)
	}
	if got := p.Live[f.Body.InstructionsOn(7)[0]]; got != pressure.None {
		t.Errorf("a line without code has %d", got)
	}
}
