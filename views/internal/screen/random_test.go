package screen

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"ptxview/testdata/fixture"
)

var seeds = flag.Int("seeds", 40, "sessions of random keys to run")

const hostile = ".version 8.0\n.target sm_80\n// \x1b]0;title\a \u009b31m \u202e 世界 \xff\r\n" +
	".file 1 \"\x1b[2J世界.cu\"\n.pragma \"\x1b[31m\";\n.global .b8 s[6] = {27, 91, 50, 74, 65, 0};\n" +
	".entry k\x1b[1m() {\n.loc 1 1 1\n ld.\x1bc %r1;\n /* \x1bP\n\x07 */ ret; // \x9b\n}\n\x1b]52;c;\n.entry j() {.loc 1 2 3\n}"

var styling = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Whatever is pressed, a frame fills the screen exactly, and holds no control but its colours.
func TestRandomKeys(t *testing.T) {
	paths, _ := filepath.Glob(fixture.Sample("*.ptx"))
	files := []file{{"tour.ptx", tour}, {"\x1b[5m.ptx", hostile}, {"pasted", "a: add.u32 %r1, %r1, 1;\nbra a;"}, {"bare", ".version 8.0"}, sample(t, "broken/syntax.ptx")}
	for _, path := range paths {
		files = append(files, file{path, fixture.Read(t, path)})
	}
	// One is too large to be read between two frames.
	files = append(files, file{"long", ".entry k() {\n" + strings.Repeat("L: add.u32 %r1, %r1, 1; { M: @%p1 bra M; }\n", 2000) + "}\n" + tour})
	keys := append(strings.Split("jjjjkkhlllgG[]\t\t\r\r\r\r\x7f\x12\x1b\x1bnN!dwuoctspmaiAxDzSr+TvyY? b\x04?", ""),
		"/ld\r", "/a", "fld\r", "fin:loop\r", "f\t", "fsrc:x\r", ":20\r", ":9999\r", "e\r", "\x10fold\r")
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			before := files[random.IntN(len(files))]
			d := open(t, 80, 24, files[seed%len(files)], func(c *Config) {
				if c.Profile = termenv.Profile(random.IntN(4)); seed%3 == 0 {
					c.Baseline = openerOf(&before)
				}
			})
			for range 150 {
				switch random.IntN(20) {
				case 0:
					d.deliver(tea.WindowSizeMsg{Width: smallestWidth + random.IntN(190), Height: smallestHeight + random.IntN(45)})
				case 1, 2:
					d.deliver(tea.MouseMsg{X: random.IntN(d.width), Y: random.IntN(d.height), Button: tea.MouseButtonLeft})
				default:
					for _, r := range keys[random.IntN(len(keys))] {
						// The palette can reach the editor and the keys that end the program.
						if d.prompt == nil || d.prompt.label != "Run" || r != '\r' || strings.Contains(d.prompt.input.Value(), "fold") {
							d.deliver(keyOf(r))
						}
					}
				}
				if random.IntN(4) > 0 {
					d.settle()
				}
				checkFrame(t, d)
			}
			d.settle()
		})
	}
}

func checkFrame(t *testing.T, d *driver) {
	t.Helper()
	frame := styling.ReplaceAllString(d.View(), "")
	rows := strings.Split(frame, "\n")
	if len(rows) != d.height || strings.Contains(d.notice.String(), "internal error") {
		t.Fatalf("%d rows of %d, notice %q:\n%s", len(rows), d.height, d.notice.String(), frame)
	}
	for i, row := range rows {
		width := ansi.StringWidth(row)
		if width > d.width || width < d.width && i+1 < len(rows) || strings.ContainsFunc(row, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Fatalf("row %d takes %d columns of %d: %q\n%s", i, width, d.width, row, frame)
		}
	}
}
