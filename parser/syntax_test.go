package parser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"ptxview/model"
	"ptxview/testdata/fixture"
)

const header = ".version 8.0\n.target sm_80\n.address_size 64\n"

func describeOperand(o model.Operand) string {
	text := [...]string{"reg", "special", "sym", "imm", "addr", "vec", "pair", "list", "sink", "elem", "apply", "field", "str", "range"}[o.Kind]
	if o.Not {
		text = "!" + text
	}
	if o.Minus {
		text = "-" + text
	}
	if o.Name != "" {
		text += ":" + o.Name
	}
	text += o.Selector
	if value, ok := o.Float(); ok {
		text += fmt.Sprintf("=%gf", value)
	} else if o.Kind == model.Immediate || o.HasOffset || o.Kind == model.NameRange {
		text += fmt.Sprintf("=%d", o.Value)
	}
	if o.Parts != nil {
		text += "(" + describeOperands(o.Parts) + ")"
	}
	return text
}

func describeOperands(operands []model.Operand) string {
	var parts []string
	for _, o := range operands {
		parts = append(parts, describeOperand(o))
	}
	return strings.Join(parts, " ")
}

func TestOperands(t *testing.T) {
	for text, want := range map[string]string{
		"ld.global .v2.f32 {%f1, _}, [ %rd1 + -4 ];":                     "ld.global.v2.f32 vec(reg:%f1 sink:_) addr(reg:%rd1=-4)",
		"setp.lt.and.s32 p|q, %tid.x, WARP_SZ, !r;":                      "setp.lt.and.s32 pair(sym:p sym:q) special:%tid.x special:WARP_SZ !sym:r",
		"tex.2d.v2.f32.f32 {a,b}|p, [t, s, {x, y}];":                     "tex.2d.v2.f32.f32 pair(vec(sym:a sym:b) sym:p) addr(sym:t sym:s vec(sym:x sym:y))",
		"call.uni (r),\n f, // callee\n (\n a, 1\n );":                   "call.uni list(sym:r) sym:f list(sym:a imm=1)",
		"vmad.s32.s32.s32 d, -a.b0, b.h1, c;":                            "vmad.s32.s32.s32 sym:d -sym:a.b0 sym:b.h1 sym:c",
		"ld.global.L2::128B.u32 d, table[i+1], [a].unified;":             "ld.global.L2::128B.u32 sym:d elem:table(sym:i=1) addr.unified(sym:a)",
		"next.year 0x1F, 017, 0b101, 7U, 0f3F000000, 0d4000000000000000": "next.year imm=31 imm=15 imm=5 imm=7 imm=0.5f imm=2f",
		"x 1.5e1, .25, -2., 1.0/4.0, 1.0<2.0":                            "x imm=15f imm=0.25f imm=-2f imm=0.25f imm=1",
		"x 1+2*3, (1+2)*3, 1<<4|1, 7 % 4, 0?1:2, ~0, !5, WARP_SZ*2":      "x imm=7 imm=9 imm=17 imm=3 imm=2 imm=-1 imm=0 imm=64",
		"x -1<1, -1<1U, -8>>1, (.u64)-8>>60, -7/2, 1&&0||1":              "x imm=1 imm=0 imm=-4 imm=15 imm=-3 imm=1",
		".loc 2 7 3, function_name $n+4, inlined_at 1 20 5":              ".loc imm=2 imm=7 imm=3 sym:$n=4 imm=1 imm=20 imm=5",
		".branchtargets a, L<5>;":                                        ".branchtargets sym:a range:L=5",
		`.pragma "a;b", "c";`:                                            ".pragma str:a;b str:c",
		".extern .func (.param .b32 r) f(.param .b32 a);":                ".func sym:f",
	} {
		body, diagnostics := ParseStatement(text)
		if len(diagnostics) > 0 || len(body.Statements) != 1 {
			t.Errorf("%q: %d statements, %v", text, len(body.Statements), diagnostics)
			continue
		}
		if s := body.Statements[0]; s.Name+" "+describeOperands(s.Operands) != want {
			t.Errorf("%q\n got %s %s\nwant %s", text, s.Name, describeOperands(s.Operands), want)
		}
	}
}

// The fixture marks each error as `// ERROR column text` on its line.
func TestSyntaxErrors(t *testing.T) {
	text := fixture.Read(t, fixture.Sample("broken/syntax.ptx"))
	modules := mustParse(t, text)
	got := map[int]model.Diagnostic{}
	for _, d := range modules[0].Diagnostics {
		if _, repeated := got[d.Line]; repeated {
			t.Errorf("a second diagnostic: %v", d)
		}
		got[d.Line] = d
	}
	marker := regexp.MustCompile(`// ERROR (\d+) (.*)`)
	for i, line := range strings.Split(text, "\n") {
		d, found := got[i+1]
		if want := marker.FindStringSubmatch(line); want == nil && found || want != nil && (fmt.Sprint(d.Column) != want[1] || !strings.Contains(d.Message, want[2])) {
			t.Errorf("line %d: %s\n got column %d: %s", i+1, line, d.Column, d.Message)
		}
	}
	var counts []string
	for _, f := range modules[0].Functions {
		counts = append(counts, fmt.Sprint(f.Name, ":", f.InstructionCount))
	}
	if want := "statements:15 params:1 a.b:1 unopened:1 unclosed:1 surplus:0 last:1"; strings.Join(counts, " ") != want {
		t.Errorf("functions %v, want %s", counts, want)
	}
}

func TestWhatMakesAModule(t *testing.T) {
	const kernel = ".entry k() { ret; }\n"
	const framing = "\nmember lib.a:x.o:\n\nFatbin ptx code:\n================\narch = sm_80\ncompressed\nptxasOptions = \n\n"
	for name, c := range map[string]struct{ text, want string }{
		"dump":         {framing + header + kernel + framing + header + kernel + kernel + framing, "8.0/1/0 8.0/2/0"},
		"concatenated": {header + kernel + "\x00" + "\uFEFF" + "// next\n" + header + kernel + "\x00\x00", "8.0/1/0 8.0/1/0"},
		"warnings":     {"k.cu(3): warning: unused\n  add(a, b);\n  ^\nclang: warning: x\n" + header + kernel, "8.0/1/1"},
		"CRLF":         {strings.ReplaceAll(framing+header+"// c\n"+kernel, "\n", "\r\n"), "8.0/1/0"},
		"no header":    {kernel, "/1/0"},
		"statements":   {"$L1:\n@%p1 bra $L1;\n}\nret;", "/1/0"},
		"next year":    {".version 12.0\n.target sm_300z\n.novel 1, 2\n.entry k() .swift 4 { warp.drive %r1; }", "12.0/1/0"},
		"old DWARF":    {header + ".section .debug_info, \"\", @progbits\n@@DWARF .byte 0x2\n" + kernel, "8.0/1/0"},
		"cut short":    {header + kernel + ".entry j() { add.u32 %r1,", "8.0/2/1"},
	} {
		var got []string
		for _, m := range mustParse(t, c.text) {
			got = append(got, fmt.Sprintf("%s/%d/%d", m.Version, len(m.Functions), len(m.Diagnostics)))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: version/functions/diagnostics are %v, want %s", name, got, c.want)
		}
		checkInvariants(t, c.text)
	}
}

func TestInputsWithNoPTX(t *testing.T) {
	for text, want := range map[string]error{
		"": ErrEmpty, " \n\x00": ErrEmpty, "// a comment\n": ErrNoPTX, "\x89PNG\r\n\x1a\n\x00\x00": ErrNoPTX,
		"Dear reader,\nadd sugar, or not.\n": ErrNoPTX, ".TH LS 1\n.SH NAME\n": ErrNoPTX,
		"__global__ void k(float* a) {\n  a[0] = 1;\n  exit(1);\n}\n": ErrNoPTX,
	} {
		if modules, err := Parse("", strings.NewReader(text)); !errors.Is(err, want) || len(modules) > 0 {
			t.Errorf("%q gives %d modules and %v", text, len(modules), err)
		}
	}
}

func TestLimitsKeepWhatCameBefore(t *testing.T) {
	for _, excess := range []string{strings.Repeat("{", 2000), "mov.u32 a, " + strings.Repeat("(", 2000), "x " + strings.Repeat("-", 2000), strings.Repeat("a", 2<<20)} {
		modules, err := Parse("", strings.NewReader(header+".entry first() { ret; }\n.entry k() {\n"+excess))
		var limit *LimitError
		if !errors.As(err, &limit) || limit.Line != 6 || len(modules) != 1 || len(modules[0].Functions) != 1 {
			t.Errorf("%.20s… gives %d modules and %v", excess, len(modules), err)
		}
	}
}

func TestAReadErrorKeepsWhatCameBefore(t *testing.T) {
	cause := errors.New("the disk is gone")
	modules, err := Parse("", io.MultiReader(strings.NewReader(header+".entry k() { ret; }"), iotest.ErrReader(cause)))
	if !errors.Is(err, cause) || len(modules) != 1 || len(modules[0].Functions) != 1 {
		t.Errorf("%d modules and %v", len(modules), err)
	}
}

func TestASlowPipeShowsWhatHasCome(t *testing.T) {
	reader, writer := io.Pipe()
	parts := []string{header + ".entry a() {\n mov.u32 %r1, 1;\n", " ret;\n}\n.entry b() {\n", " ret;\n}"}
	send := func() {
		part := parts[0]
		parts = parts[1:]
		go func(last bool) {
			if _, _ = io.WriteString(writer, part); last {
				_ = writer.Close()
			}
		}(len(parts) == 0)
	}
	send()
	var seen []string
	for m, err := range Modules(context.Background(), reader, Options{Partial: true, Spool: new(Spool)}) {
		if err != nil {
			t.Fatal(err)
		}
		body, err := m.Body(m.Functions[0].Extent)
		if err != nil {
			t.Fatal(err)
		}
		seen = append(seen, fmt.Sprint(m.Partial, len(m.Functions), len(body.Statements), len(m.Diagnostics)))
		if len(parts) > 0 {
			send()
		}
	}
	if got, want := strings.Join(seen, ", "), "true 1 3 0, true 2 5 0, false 2 5 0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheSpoolFileGivesTheTextBack(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	text := strings.Repeat(fixture.Read(t, fixture.Sample("matmul.ptx")), 20)
	spool := &Spool{inMemory: spoolMemory - 40<<10}
	for m, err := range Modules(t.Context(), strings.NewReader(text), Options{Spool: spool}) {
		if err != nil {
			t.Fatal(err)
		}
		extent := m.Extent()
		if got, err := m.Loader.Text(extent); err != nil || got != text[extent.Offset:][:extent.Size] {
			t.Fatalf("module %d reads back wrong: %v", m.Index, err)
		}
	}
	if spool.size == 0 {
		t.Error("nothing went to the file")
	}
}

func TestSyntaxOfPTX94(t *testing.T) {
	const text = header + `.entry k() .language "cuda c++", 3 .minperctamemory 64 {
	.loc 1 2 3
	.loc_intermediate 1 2 3
	spdecompress.b8.b2.sp::2:4.x1 {d}, {m}, {c};
}`
	modules, err := Parse("new.ptx", strings.NewReader(text))
	if err != nil || len(modules[0].Diagnostics) > 0 {
		t.Fatal(err, modules[0].Diagnostics)
	}
	f := modules[0].Functions[0]
	if len(f.Tuning) != 2 || len(f.Mnemonics) != 1 || f.Mnemonics[0].Op.Text != "spdecompress.b8.b2.sp::2:4.x1" {
		t.Errorf("tuning %v, mnemonics %v", f.Tuning, f.Mnemonics)
	}
}
