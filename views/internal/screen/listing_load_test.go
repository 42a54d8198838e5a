package screen

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"ptxview/parser"
	"ptxview/views/internal/workspace"
)

const opening = ".version 8.0\n.target sm_80\n"

// longRun is too much to parse between two frames.
var longRun = strings.Repeat("\tadd.s32 %r1, %r1, 1;\n", instantBytes/10)

func TestAFunctionStaysOnScreenWhileItGrows(t *testing.T) {
	text, pipe := io.Pipe()
	go func() { _, _ = io.WriteString(pipe, opening+".entry k()\n{\n.reg .b32 %r1;\n"+longRun) }()
	d := start(t, 100, 30, file{}, func(c *Config) {
		c.Load = func(ctx context.Context) (*workspace.Workspace, func() (done, total int64)) {
			modules := parser.Modules(ctx, text, parser.Options{Partial: true})
			return workspace.Load(workspace.Source(modules), nil), func() (int64, int64) { return 0, 0 }
		}
	})
	for !strings.Contains(d.screen(), "add.s32") {
		d.deliver(<-d.messages)
	}
	go func() {
		_, _ = io.WriteString(pipe, longRun+"ret;\n}\n")
		_ = pipe.Close()
	}()
	for d.listing.sheet.Module.Partial || d.listing.page == nil {
		for _, r := range "j\tj" { // in the outline, and in the listing
			d.deliver(keyOf(r))
		}
		d.focus = d.outline
		line := d.listing.place().Line
		d.deliver(<-d.messages)
		if d.hides("Reading"); d.listing.place().Line != line {
			t.Fatalf("the cursor went from line %d to %d", line, d.listing.place().Line)
		}
	}
	d.press("\tGk").at("ret")
}

func TestAPageStillComesAfterEscape(t *testing.T) {
	d := open(t, 100, 30, file{"k.ptx", opening + ".entry a() { ret; }\n.entry b()\n{\n.reg .b32 %r1;\n" + longRun + "}\n"})
	for _, r := range ":9\r" {
		d.deliver(keyOf(r))
	}
	d.shows("Reading").keyboard.lastHandled = time.Time{}
	d.press("\x1b").hides("Reading").at("add.s32")
}
