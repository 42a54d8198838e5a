package parser

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/testdata/fixture"
)

// failer is what the invariants need of a test.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// describeModules renders everything that an outline knows.
func describeModules(modules []*model.Module) string {
	var out strings.Builder
	for _, m := range modules {
		fmt.Fprintln(&out, "module", m.Index, m.Version, m.Targets, m.Files, m.Diagnostics)
		for _, item := range m.Items {
			if item.Kind.IsPTX() && item.Kind != model.InvalidItem {
				fmt.Fprintln(&out, item.Kind, item.Extent, item.Name, item.Args, len(item.Variables))
			}
			if f := item.Function; f != nil {
				fmt.Fprintln(&out, f.Name, f.Line, f.Defined, f.InstructionCount, f.Labels, f.Tuning)
				for _, v := range slices.Concat(f.Returns, f.Params, f.Variables) {
					fmt.Fprintln(&out, v.Name, v.Space, v.Type, v.Attributes)
				}
			}
		}
	}
	return out.String()
}

// checkInvariants holds for any text at all: every visible byte is in one item,
// positions are true, the skimmer counts what the grammar does, and a function is
// broken exactly when it has a diagnostic.
func checkInvariants(t failer, text string) {
	t.Helper()
	modules, err := Parse("test.ptx", strings.NewReader(text))
	if err != nil {
		if strings.Contains(err.Error(), "internal error") {
			t.Fatalf("%v", err)
		}
		return
	}
	end, line := 0, 1
	for _, m := range modules {
		for _, item := range m.Items {
			start := int(item.Offset)
			if start < end || item.Size == 0 || strings.Trim(text[end:start], " \t\r\n\f\v"+"\uFEFF") != "" {
				t.Fatalf("item %+v does not follow offset %d", item, end)
			}
			if line += strings.Count(text[end:start], "\n"); line != item.Line || start-strings.LastIndexByte(text[:start], '\n') != item.Column {
				t.Fatalf("item %+v is on line %d", item, line)
			}
			end = start + item.Size
			if line += strings.Count(text[start:end], "\n"); line != item.EndLine {
				t.Fatalf("item %+v ends on line %d", item, line)
			}
			checkBody(t, m, item, text[start:end])
		}
	}
	if strings.Trim(text[end:], " \t\r\n\f\v"+"\uFEFF") != "" {
		t.Fatalf("no item holds %q", text[end:])
	}
}

func checkBody(t failer, m *model.Module, item *model.Item, text string) {
	t.Helper()
	body, err := m.Body(item.Extent)
	if err != nil || body.Text != text {
		t.Fatalf("body of %+v: %v", item, err)
	}
	counted, labels, broken := map[string]int{}, 0, false
	end, line := int32(0), item.Line
	for _, s := range body.Statements {
		if s.Span.Start < end || s.Span.End <= s.Span.Start || int(s.Span.End) > len(text) {
			t.Fatalf("statement %+v does not follow offset %d in %q", s, end, text)
		}
		if line += strings.Count(text[end:s.Span.Start], "\n"); line != s.Line {
			t.Fatalf("statement %+v is on line %d", s, line)
		}
		line, end = line+strings.Count(s.Span.In(text), "\n"), s.Span.End
		for i := range s.Operands {
			s.Operands[i].Walk(func(o *model.Operand) {
				if o.Span.Start < s.Span.Start || o.Span.End < o.Span.Start || o.Span.End > s.Span.End {
					t.Fatalf("operand %+v lies outside %q", o, s.Span.In(text))
				}
			})
		}
		switch broken = broken || s.Broken; s.Kind {
		case model.Instruction:
			counted[s.Op.Text]++
		case model.LabelDef:
			labels++
		}
	}
	f := item.Function
	if f == nil || f.Kind == model.Fragment {
		return
	}
	skimmed := map[string]int{}
	for _, use := range f.Mnemonics {
		skimmed[use.Op.Text] += use.Count
	}
	if !maps.Equal(skimmed, counted) || labels != len(f.Labels) {
		t.Fatalf("the outline has %v and %d labels, the body %v and %d, in %q", skimmed, len(f.Labels), counted, labels, text)
	}
	reported := false
	for _, d := range m.Diagnostics {
		reported = reported || item.Line <= d.Line && d.Line <= item.EndLine
	}
	if broken && !reported {
		t.Fatalf("no diagnostic for %q among %v", text, m.Diagnostics)
	}
}

// checkChunking holds that where the text is cut changes nothing, and that an
// outline refers to no buffer, since those are overwritten.
func checkChunking(t failer, text string, size int) {
	t.Helper()
	whole, _ := Parse("", strings.NewReader(text))
	var cut []*model.Module
	source := newChunker(strings.NewReader(text), size, size, limitsFor(0))
	for m, err := range modulesFrom(context.Background(), source, Options{OutlineOnly: true}) {
		if err == nil {
			cut = append(cut, m)
		}
	}
	if got, want := describeModules(cut), describeModules(whole); got != want {
		t.Fatalf("in chunks of %d:\n%s\nwhole:\n%s\ntext:\n%s", size, got, want, text)
	}
}

func samples(t testing.TB) (texts []string) {
	paths, _ := filepath.Glob(fixture.Sample("*.ptx"))
	for _, path := range paths {
		if text := fixture.Read(t, path); len(text) < 12<<10 {
			texts = append(texts, text)
		}
	}
	if len(texts) < 3 {
		t.Fatal("too few samples")
	}
	return texts
}

var insertions = []string{
	";", ",", "{", "}", "(", ")", "[", "]", "\"", "/*", "*/", "//", "\n", "\r\n", " ", "\x00", "\xff", "@", "!", "|", "-", "+", ":", ".", "0", "9", "0f", "%",
	"\n.entry k", "\n.func f(", "\n.version 8.0\n", "\n.section .a {", "\nFatbin ptx code:\n", "WARP_SZ", "=", "<", "#",
}

func damage(random *rand.Rand, text string) string {
	for range 1 + random.IntN(4) {
		at := random.IntN(len(text) + 1)
		switch random.IntN(8) {
		case 0:
			text = text[:at]
		case 1, 2, 3:
			text = text[:at] + text[min(at+1+random.IntN(6), len(text)):]
		default:
			text = text[:at] + insertions[random.IntN(len(insertions))] + text[at:]
		}
	}
	return text
}

func TestDamagedTextKeepsTheInvariants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := samples(t)
	for range 4000 {
		text := damage(random, texts[random.IntN(len(texts))])
		checkInvariants(t, text)
		checkChunking(t, text, 16+random.IntN(600))
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text[:min(len(text), 2<<10)], uint8(40))
	}
	f.Add(header+".entry k(.param .b8 p[2]) {\n.reg .b32 %r<2>;\n$L: op.x %r1, 10;\n@!%p op.x {%r1, _}, [p+-4], 0x1FU;\nop.x a|%p, 0f3F800000;\n{ op.x 07; }\n}\n"+
		".section .debug {\n.b8 1\n}\n.global .b8 g[] = {1, 2};\n", uint8(9))
	f.Add(".func f {\n.func g\nop\x8a} x;", uint8(0))
	f.Add(".A0000}.func(.reg.A A)A(.reg.A A){A 0,000,0;\n.func000000000000000", uint8(57))
	f.Add(".func f x;\n.func g {\n.func (.\x84 a) h,\n.a b32 c\n(\nam .b3\n.func", uint8(0))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		checkInvariants(t, text)
		checkChunking(t, text, 8+int(size))
	})
}

func FuzzParseStatement(f *testing.F) {
	f.Add("@!%p1 ld.global.v2.f32 {%f1, _}, [%rd1+-4*2];")
	f.Add(".global .u8 a[2][] = {{0xFF(generic(b)+1)}, {1 ? 2 : 3}}")
	f.Fuzz(func(t *testing.T, text string) {
		body, diagnostics := ParseStatement(text)
		for _, d := range diagnostics {
			if strings.Contains(d.Message, "internal error") {
				t.Fatal(d.Message)
			}
		}
		for _, s := range body.Statements {
			if s.Broken && len(diagnostics) == 0 {
				t.Fatalf("no diagnostic for %q", s.Span.In(text))
			}
		}
	})
}
