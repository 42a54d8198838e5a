package layout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/layout"
	"ptxview/model/scope"
	"ptxview/parser"
)

func load(t *testing.T, text string) (*scope.Table, *layout.Memory) {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	module := analysis.New(modules[0])
	table := module.Table()
	memory, err := module.Memory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return table, memory
}

// draw writes a map as "name@offset+size ... = bytes".
func draw(m layout.Map) string {
	var text strings.Builder
	for _, s := range m.Slots {
		fmt.Fprintf(&text, "%s@%d+%d", s.Name, s.Offset, s.Size)
		for i, set := range []bool{s.Dynamic, s.Unused, s.Opaque, s.Unknown} {
			if set {
				text.WriteString([]string{":dynamic", ":unused", ":opaque", ":unknown"}[i])
			}
		}
		text.WriteByte(' ')
	}
	if m.Unknown {
		text.WriteByte('>')
	}
	return fmt.Sprintf("%s= %d", &text, m.Bytes)
}

func TestParams(t *testing.T) {
	const aligned = ".param .u8 a, .param .align 128 .b8 b[3]"
	for _, c := range []struct{ target, params, want string }{
		{"sm_80", ".param .u8 a, .param .align 1 .u64 b, .param .u16 c", "a@0+1 b@8+8 c@16+2 = 18"},
		{"sm_80", ".param .u8 a, .param .u64 .ptr .align 64 b", "a@0+1 b@8+8 = 16"},
		{"sm_80", aligned, "a@0+1 b@32+3 = 35"},
		{"sm_90a", aligned, "a@0+1 b@112+3 = 115"},
		{"sm_120", aligned, "a@0+1 b@128+3 = 131"},
		{"sm_80", ".param .u8 a, .param .align 64 .b8 b[5000]", "a@0+1 b@64+5000 = 5064"},
		{"sm_80", ".param .u8 a, .param .texref t, .param .u8 b", "a@0+1 t@4+0:opaque b@4+1 = 5"},
		{"sm_80", ".param .b8 a[9223372036854775807], .param .b8 b[9]", "a@0+0:unknown b@0+9 >= 9"},
	} {
		table, _ := load(t, ".version 8.7\n.target "+c.target+"\n.entry k("+c.params+") {}")
		if got := draw(layout.Params(table.Module, table.Callee("k"))); got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.params, c.target, got, c.want)
		}
	}
}

func TestSourceTypes(t *testing.T) {
	for name, want := range map[string][]string{
		"_Z5scalePfi":                     {"float*", "int"},
		"_Z4fillIfLi4EEvPT_4pairIiS0_E":   {"float*", "pair<int, float>"},
		"_Z5applyPFviiEPA4_f":             {"void (*)(int, int)", "float (*) [4]"},
		"_ZN12_GLOBAL__N_14copyEPKcPc":    {"char const*", "char*"},
		"_Z4packIJidEEvDpT_":              {"int", "double"},
		"_ZN6Widget4growEi" /* `this` */ : nil,
		"plain":                           nil,
	} {
		f := &model.Function{Name: name, Signature: model.Signature{Params: make([]model.Variable, 2)}}
		if got := layout.SourceTypes(f); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", f.Names().Full, got, want)
		}
	}
}

func TestShared(t *testing.T) {
	const callee = ".func f() { .shared .b8 theirs[2]; op theirs; }\n"
	for _, c := range []struct{ name, text, want string }{
		{"unused last", ".visible .entry k { .shared .b8 dead[3]; .shared .b32 live; op live; }", "live@0+4 dead@4+3:unused = 7"},
		{"own, module, callee", ".shared .b8 m, idle;\n" + callee + ".visible .entry k { .shared .b8 own; op own, m; call f; call f; }",
			"own@0+1 m@1+1 theirs@2+2 = 4"},
		{"not called", callee + ".entry k {}", "= 0"},
		{"through a table", callee + ".global .u64 t[1] = {f};\n.entry k { op t; }", "theirs@0+2 = 2"},
		{"through an alias", callee + ".func g(); .alias g, f;\n.entry k { call g; }", "theirs@0+2 = 2"},
		{"recursion", ".func f() { .shared .b8 s; op s; call f; }\n.entry k { call f; }", "s@0+1 = 1"},
		{"dynamic", ".extern .shared .b8 d[];\n.extern .shared .align 64 .b8 e[];\n.entry k { .shared .b8 s; op s, d; }",
			"s@0+1 d@16+0:dynamic = 64"},
		{"GPGPU-Sim", ".entry k { .sstarr .bb64 a[2]; .shared .v8 .f32 v; .shared .bb128 q; .shared .ff64 d; op a, v, q, d; }",
			"a@0+16 v@32+32 q@64+16 d@80+8 = 88"},
		{"unknown type", ".entry k { .shared .q9 s; op s; }", "s@0+0:unknown >= 0"},
	} {
		table, memory := load(t, c.text)
		if got := draw(memory.Shared(table.Callee("k")).Map()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestMissingCalleeMakesSharedUnknown(t *testing.T) {
	table, _ := load(t, ".func f() {}\n.entry k { call f; }")
	k := table.Callee("k")
	body, _ := table.Module.Body(k.Extent)
	memory := layout.NewMemory(table, []*layout.Usage{layout.Scan(k, table.Resolve(body))})
	if !memory.Shared(k).Unknown {
		t.Error("the total is given as exact")
	}
}

func TestOtherSpaces(t *testing.T) {
	table, memory := load(t, `.const .b8 a; .const .b32 b[] = {1, 2}; .visible .const .b8 first[3]; .extern .const .b8 away[9];
.global .b8 g; .global .texref t;
.entry k { .const .b8 mine; .local .b8 x; .local .align 16 .b8 y[4]; .global .b64 h; }`)
	for got, want := range map[string]string{
		draw(memory.Const()):                  "first@0+3 a@3+1 b@4+8 mine@12+1 = 13",
		draw(memory.Global()):                 "g@0+1 h@8+8 = 16",
		draw(memory.Local(table.Callee("k"))): "x@0+1 y@16+4 = 20",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func ExampleParams() {
	modules, _ := parser.Parse("k.ptx", strings.NewReader(".entry _Z5scaleiPf(.param .u32 n, .param .u64 data) {}"))
	m, kernel := modules[0], modules[0].Functions[0]
	types := layout.SourceTypes(kernel)
	for i, slot := range layout.Params(m, kernel).Slots {
		fmt.Printf("%s %s: offset %d, after %d bytes of padding\n", types[i], slot.Name, slot.Offset, slot.Padding)
	}
	// Output:
	// int n: offset 0, after 0 bytes of padding
	// float* data: offset 8, after 4 bytes of padding
}

func TestLoadOnlySomeKernels(t *testing.T) {
	table, _ := load(t, ".func f() { .shared .b8 s[3]; }\n.entry k { call f; }\n.entry other { call f; }")
	memory, err := analysis.New(table.Module).Memory(t.Context(), table.Callee("k"))
	if err != nil {
		t.Fatal(err)
	}
	if k, other := memory.Shared(table.Callee("k")).Map(), memory.Shared(table.Callee("other")); k.Bytes != 3 || k.Unknown || !other.Unknown {
		t.Errorf("k has %s, and other has %s", draw(k), draw(other.Map()))
	}
}
