package diff

import (
	"strings"
	"testing"

	"ptxview/parser"
)

func TestModulesWhoseFunctionsSwapTheirBodiesDifferInContent(t *testing.T) {
	const header = ".version 8.0\n.target sm_80\n"
	text := header + ".entry a() { ret; }\n.entry b() { exit; }\n" + header + ".entry a() { exit; }\n.entry b() { ret; }\n"
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	b := newBuilds(modules, nil)
	if err := b.prints.take(t.Context(), definitions(b.old)); err != nil {
		t.Fatal(err)
	}
	first, _ := b.old[0].content(b.prints)
	second, _ := b.old[1].content(b.prints)
	if first == second {
		t.Errorf("both have the content %x", first)
	}
}
