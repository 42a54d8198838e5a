package views

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"ptxview/testdata/fixture"
	"ptxview/views/internal/task"
)

var seeds = flag.Int("seeds", 40, "sessions of random keys to run")

const hostile = ".version 8.0\n.target sm_80\n// \x1b]0;title\a \u009b31m \u202e 世界 \xff\r\n" +
	".file 1 \"\x1b[2J世界.cu\"\n.pragma \"\x1b[31m\";\n.global .b8 s[6] = {27, 91, 50, 74, 65, 0};\n" +
	".entry k\x1b[1m() {\n.loc 1 1 1\n ld.\x1bc %r1;\n /* \x1bP\n\x07 */ ret; // \x9b\n}\n\x1b]52;c;\n.entry j() {.loc 1 2 3\n}"

var styling = regexp.MustCompile("\x1b\\[[0-9;]*m")

// The editor and the keys that end the program are left out.
var randomKeys = append(
	strings.Fields(`j j j j k k h l l l g G [ ] tab tab enter enter enter enter backspace ctrl+r esc esc
		n N ! d w u o c t s p m a i A R W x D z S r + T v y Y = = I e ? space b ctrl+d`),
	"L b l o c k = 3 3 enter", "f i s : c o n f l i c t enter",
	"/ l d enter", "/ a", "f l d enter", "f i n : l o o p enter", "f tab", "f s r c : x enter",
	": 2 0 enter", ": 9 9 9 9 enter", "e enter", "e down enter", "e up tab enter", "esc ctrl+p f o l d enter",
)

// Whatever is pressed, resized or rebuilt, a frame fills the screen exactly, and holds no control but its colours.
func TestRandomKeys(t *testing.T) {
	files := []file{
		{"tour.ptx", tour}, {"\x1b[5m.ptx", hostile}, {"pasted", "a: add.u32 %r1, %r1, 1;\nbra a;"}, {"bare", ".version 8.0"},
		sample(t, "broken/syntax.ptx"), {"uncompiled.cu", header + "// mistake\n"},
		// This is too large to be read between two frames.
		{"long", ".entry k() {\n" + strings.Repeat("L: add.u32 %r1, %r1, 1; { M: @%p1 bra M; }\n", 2000) + "}\n" + tour},
	}
	paths, _ := filepath.Glob(fixture.Sample("*.ptx"))
	for _, path := range paths {
		files = append(files, fileAt(t, path))
	}
	compiler := func(*Config) {}
	if runtime.GOOS != "windows" {
		compiler = fakeCompiler(t)
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			f, before := files[seed%len(files)], files[random.IntN(len(files))]
			f.name = filepath.Base(f.name) // a copy, since it is rebuilt
			if seed%5 == 0 {
				f.name += ".cu"
			}
			changes := make(chan struct{})
			close(changes) // The reloads are made below.
			u := open(t, 80, 24, f, compiler, func(c *Config) {
				c.Changes = changes
				if seed%3 == 0 {
					c.Baseline = pathsOf(t, file{"before.ptx", before.text})
				}
			})
			u.terminal.profile = termenv.Profile(random.IntN(4))
			u.terminal.setDark(true)
			hurried := 0 // acts that come before anything in the background has answered
			for range 150 {
				u.actAtRandom(random, file{f.name, files[random.IntN(len(files))].text})
				if c := u.Cursor(); hurried == 0 && c.Sheet.Module != nil && c.Page == nil {
					hurried = 1 + random.IntN(12) // A large function is being read.
				}
				hurried = max(hurried-1, 0)
				if hurried == 0 && random.IntN(4) > 0 {
					u.settle()
				}
				u.checkFrame()
			}
			u.settle()
		})
	}
}

func (u *user) actAtRandom(random *rand.Rand, rebuilt file) {
	switch random.IntN(40) {
	case 0:
		pathsOf(u.t, rebuilt)
		u.deliver(task.Done(u.reload))
	case 1, 2:
		u.deliver(tea.WindowSizeMsg{Width: smallestWidth + random.IntN(190), Height: smallestHeight + random.IntN(45)})
	case 3, 4, 5, 6:
		u.deliver(tea.MouseMsg{X: random.IntN(u.terminal.width), Y: random.IntN(u.terminal.height), Button: tea.MouseButtonLeft})
	default:
		u.hit(randomKeys[random.IntN(len(randomKeys))])
	}
}

func (u *user) checkFrame() {
	u.t.Helper()
	frame := styling.ReplaceAllString(u.View(), "")
	rows := strings.Split(frame, "\n")
	if len(rows) != u.terminal.height || strings.Contains(u.Notice.String(), "internal error") {
		u.t.Fatalf("%d rows of %d, notice %q:\n%s", len(rows), u.terminal.height, u.Notice.String(), frame)
	}
	for i, row := range rows {
		spare := u.terminal.width - ansi.StringWidth(row)
		if spare < 0 || spare > 0 && i+1 < len(rows) || strings.ContainsFunc(row, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			u.t.Fatalf("row %d has %d columns to spare: %q\n%s", i, spare, row, frame)
		}
	}
	if c := u.Cursor(); c.Part != nil && (c.Part.Span.Start < c.Statement().Span.Start || c.Part.Span.End > c.Statement().Span.End) {
		u.t.Fatalf("the cursor points at %q, outside its statement:\n%s", c.Part.Text, frame)
	}
}
