package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes declarations that are mostly legal in each of their parts.
type generator struct{ *rand.Rand }

// pick returns one of the alternatives in usual, and now and then one in rare.
func (g *generator) pick(usual, rare string) string {
	if rare != "" && g.IntN(12) == 0 {
		usual = rare
	}
	choices := strings.Split(usual, "|")
	return choices[g.IntN(len(choices))]
}

func (g *generator) header() string {
	header := g.pick("9.2 sm_90|8.5 sm_90|9.0 sm_100a|8.5 sm_90,texmode_independent|7.0 sm_80|6.0 sm_50", "4.0 sm_30|3.1 sm_20")
	version, target, _ := strings.Cut(header, " ")
	return fmt.Sprintf(".version %s\n.target %s\n.address_size 64\n", version, target) +
		".global .u32 data[4]; .const .u32 fixed; .shared .u32 near; .func known() {}\n"
}

func (g *generator) typ() string {
	return g.pick(".b8|.b16|.b32|.b64|.u8|.u16|.u32|.u32|.u64|.u64|.s8|.s16|.s32|.s64|.f16|.f32|.f64|.f16x2|.b128|.pred",
		".texref|.samplerref|.surfref|.texref|.bf16|.bf16x2|.tf32|.e4m3|.e5m2x2|.u4|.b1|.s16x2|.f32x2|.f8|.bb64|")
}

// variable writes one declaration without its semicolon.
func (g *generator) variable(linkage, spaces string) string {
	space := g.pick(spaces, ".reg|.param|.global|.const|.shared|.local|.tex|.sreg|.shared::cta|.param::entry|.generic|.sstarr|")
	vector, typ := g.pick("|||.v2|.v4", ".v1|.v3|.v8|.v16"), g.typ()
	dims := g.pick("||[2]|[3]", "[]|[]|[0]|[2][2]|[][2]|[2][]|[1][0]|[-1]|[2.0]|[0x2]|<2>|<2>|<0>|<2>[2]|[2]<2>|[2][1][2]")
	words := []string{
		linkage, space, g.pick("", "|||.attribute(.managed)|.attribute(.unified(1,2))|.attribute(.other)"),
		g.pick("||.align 4|.align 8|.align 16", ".align 0|.align 1|.align 3|.align 24|.align 256|.align 1024|.align|.align -4"),
		vector, typ, g.pick("", "|||.ptr|.ptr.global|.ptr .shared .align 8|.ptr .align 3|.ptr.param|.align 8"),
		g.pick("v#", "%v#|$v#|_v#|v#1|v$#|1v#|v#.x|%|_") + dims,
	}
	if (space == ".global" || space == ".const") && g.IntN(2) == 0 || g.IntN(20) == 0 {
		depth := strings.Count(dims, "[") + min(len(vector), 1) + strings.Count(typ, "x2")
		words = append(words, "=", g.initializer(typ, depth, vector == ".v4"))
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	return strings.Join(g.damage(words), " ")
}

func (g *generator) damage(words []string) []string {
	switch i, j := g.IntN(len(words)), g.IntN(len(words)); g.IntN(20) {
	case 0:
		words[i], words[j] = words[j], words[i]
	case 1:
		return slices.Insert(words, j, words[i])
	case 2:
		return slices.Delete(words, i, i+1)
	}
	return words
}

func (g *generator) initializer(typ string, depth int, four bool) string {
	if g.IntN(30) == 0 {
		depth += 2*g.IntN(2) - 1
	}
	if depth <= 0 {
		return g.value(typ)
	}
	count := 2
	if g.IntN(10) == 0 {
		count = g.IntN(5)
	} else if four && depth == 1 {
		count = 4
	}
	elements := make([]string, count)
	for i := range elements {
		elements[i] = g.initializer(typ, depth-1, four)
	}
	return "{" + strings.Join(elements, ", ") + "}"
}

func (g *generator) value(typ string) string {
	const (
		integers  = "1|-1|0xFF|300|(1 << 4) + 2|5U|WARP_SZ|0xFF00(4660)|1 < 2|(.s64)3"
		floats    = "1.0|-2.5e3|0f3F800000|0d3FF0000000000000|1.0 / 4.0"
		addresses = "data|fixed|generic(data)|data+4|generic(fixed)+4|known|0xFF(data)|0xFF00(generic(data)+4)|0xFF(known)"
		others    = "near|missing|known+4|generic(known)|0xF0(data)|data[1]|-data|%tid.x|\"text\"|1.0 + 1|v#"
		fields    = "{width = 1}|{filter_mode = nearest}|{addr_mode_0 = wrap, filter_mode = linear}|{}|{colour = 1}"
		anything  = integers + "|" + floats + "|" + addresses + "|" + others + "|" + fields
	)
	switch {
	case strings.HasSuffix(typ, "ref"):
		return g.pick(fields, anything)
	case strings.HasPrefix(typ, ".f"):
		return g.pick(floats, anything)
	case strings.HasPrefix(typ, ".u"):
		return g.pick(integers+"|"+integers+"|"+addresses, anything)
	}
	return g.pick(integers, anything)
}

func (g *generator) declarationCase() string {
	const linkages = ".visible|.extern|.weak|.common"
	more := g.pick("", ", w#|, w#[2]|, v#|, w#<2>|, w# = 1")
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf(".entry k#(%s) {}", g.variable("", ".param"))
	case 1:
		return g.function(g.pick("|.extern", ""), "", g.variable("", ".param|.reg")+g.pick("", ", .param .b32 w#"))
	case 2:
		return g.function(g.pick("|.extern", ""), "("+g.variable("", ".param|.reg")+")", "")
	case 3, 4:
		return fmt.Sprintf("%s f#() { %s%s; }", g.pick(".entry|.func", ""),
			g.variable(g.pick("", linkages), ".reg|.reg|.local|.shared|.param|.global|.const"), more)
	}
	return g.variable(g.pick("|||"+linkages, ""), ".global|.global|.const|.shared") + more + ";"
}

func (g *generator) function(linkage, returns, params string) string {
	if linkage == ".extern" {
		return fmt.Sprintf(".extern .func %s f#(%s);", returns, params)
	}
	return fmt.Sprintf("%s .func %s f#(%s) {}", linkage, returns, params)
}

// signatureCase writes two things that must agree: two declarations of a name, a
// call and its callee, or the directives of one header.
func (g *generator) signatureCase() string {
	const types = ".b32|.u32|.s32|.f32|.b64|.u64|.f64"
	const linkages = "||.visible|.extern|.weak"
	parts := func() []string {
		return []string{g.pick(".param|.param|.reg", ""), g.pick("||.align 4|.align 8", ""), g.pick(types, ".b8|.v2 .b32"), g.pick("||[2]", "[]|[4]|[8]")}
	}
	a, other := parts(), parts()
	b := slices.Clone(a)
	if i := g.IntN(len(a) + 1); i < len(a) {
		b[i] = other[i]
	}
	write := func(p []string, name string) string { return strings.Join(p[:3], " ") + " " + name + p[3] }
	switch g.IntN(7) {
	case 0:
		a[0], b[0] = ".global", g.pick(".global", ".const")
		return fmt.Sprintf("%s %s; %s %s;", g.pick(".extern", linkages), write(a, "v#"), g.pick(linkages, ".common"), write(b, "v#"))
	case 1:
		return fmt.Sprintf("%s .func f#(%s) %s; %s .func f#(%s) {}",
			g.pick(linkages, ""), write(a, "a"), g.pick("", ".noreturn"), g.pick(linkages, ""), write(b, "b"))
	case 2:
		return fmt.Sprintf("%s %s .func g#(%s); .alias %s;",
			g.function(g.pick("|.visible", linkages), "", write(a, "a")), g.pick(linkages, ""), write(b, "b"), g.pick("g#, f#", "f#, g#|g#, g#|g#, data|g#"))
	case 3:
		return fmt.Sprintf("%s .entry k#() { %s; call f#, (%s); }", g.function("", "", write(a, "a")), write(b, "b"), g.pick("b", "1|1.0||b, b|data|c"))
	case 4:
		return fmt.Sprintf(".entry k#() { .reg .u64 p; %s; P: .callprototype (%s) _ (); call (%s), p, P; }", write(b, "b"), write(a, "_"), g.pick("b", "_|b, b|p"))
	}
	const kernel = ".maxntid 32|.reqntid 32, 2, 1|.maxnreg 64|.minnctapersm 2|.explicitcluster|.reqnctapercluster 2|.maxclusterrank 2|.blocksareclusters|"
	const function = ".noreturn|.abi_preserve 8|.abi_preserve_control 8|||"
	const odd = ".maxntid 0|.maxntid|.reqntid 1, 1, 1, 1|.maxnreg 1, 2|.maxnctapersm 1|.noreturn 1|.other|" + kernel + function
	if g.IntN(3) == 0 {
		return fmt.Sprintf(".func f#() %s %s {}", g.pick(function, odd), g.pick(function, odd))
	}
	return fmt.Sprintf(".entry k#() %s %s {}", g.pick(kernel, odd), g.pick(kernel, odd))
}
