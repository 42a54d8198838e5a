// Screenshots makes the pictures in screenshots/ from the real program. Run it
// from the project's root:
//
//	go run ./cmd/internal/screenshots
//
// That includes the README's recording, which is the scene "tour".
// It needs rsvg-convert, the font DejaVu Sans Mono, and ptxas and nvdisasm for
// the scenes that assemble. With -review DIR it writes every scene there instead,
// small and large, dark, light and without colour.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ptxview/cmd/internal/terminal"
	"ptxview/testdata/fixture/madeup"
)

type scene struct {
	name          string
	args          string
	keys          string
	shows         string // the text that says the scene is ready
	width, height int
	look          string // "dark", "light" or "plain"
}

// madeUpReport is written beside the binary. Its picture says that it was not measured.
const madeUpReport = "made-up.ncu-rep"

var scenes = []scene{
	{"conflict", "testdata/transpose.ptx:62", "", "tid.y", 150, 30, "dark"},
	{"explorer", "testdata/matmul.ptx:128", "llll", "state space", 150, 34, "dark"},
	{"small", "testdata/saxpy.ptx:44", "", "needs", 80, 24, "dark"},
	{"search", "testdata/matmul.ptx", "/ldsh", "results", 100, 28, "light"},
	{"table", "testdata/smooth-before.ptx testdata/triton-copy-aligned.ptx testdata/triton-copy-unaligned.ptx testdata/local.ptx testdata/mma.ptx", "tl", "param", 150, 22, "dark"},
	{"source", "testdata/smooth-before.ptx", "ff64\rs", "per line", 150, 30, "light"},
	{"lanes", "testdata/video.ptx", "fvadd4\r", "lane", 150, 38, "dark"},
	{"origins", "testdata/saxpy.ptx:46", "o", "Origins", 150, 34, "dark"},
	{"profile", "--ptxas testdata/matmul.ptx", "p", "limited by", 110, 46, "dark"},
	{"memory", "testdata/shared.ptx", "m", "offset", 110, 28, "light"},
	{"sass", "testdata/saxpy.ptx:45", "a", "FFMA", 150, 28, "dark"},
	{"spills", "--ptxas-flag=-maxrregcount=32 testdata/many-registers.ptx", "Rp\ra", "most first", 150, 34, "dark"},
	{"report", madeUpReport, "HH", "hot line 3", 150, 34, "dark"},
	{"diff", "diff --interactive testdata/smooth-before.ptx testdata/smooth-after.ptx", "", "before", 150, 36, "dark"},
	{"pipeline", "testdata/pipeline.ptx", "Pjj", "released by", 100, 34, "dark"},
	{"descriptor", "testdata/pipeline.ptx:187", "", "row 7", 150, 30, "light"},
	{"problems", "testdata/broken/syntax.ptx", "!", "Problems", 150, 34, "dark"},
	{"help", "testdata/saxpy.ptx", "?", "Keys", 150, 34, "dark"},
}

func main() {
	log.SetFlags(0)
	review := flag.String("review", "", "write every scene in every size and look to `DIR`")
	flag.Parse()
	if err := run(*review, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(review string, only []string) error {
	folder, err := os.MkdirTemp("", "ptxview-screenshots-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary := filepath.Join(folder, "ptxview")
	if output, err := exec.Command("go", "build", "-o", binary, "./cmd/ptxview").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	report, err := madeup.Illustration()
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, madeUpReport), report, 0o600); err != nil {
		return err
	}
	for _, s := range scenes {
		if len(only) > 0 && !slices.Contains(only, s.name) {
			continue
		}
		shots := map[string]scene{filepath.Join("screenshots", s.name+".png"): s}
		if review != "" {
			shots = s.variants(review)
		}
		for path, shot := range shots {
			if err := shot.shoot(binary, path); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	if review == "" && (len(only) == 0 || slices.Contains(only, "tour")) {
		return record(binary, filepath.Join("screenshots", "tour.gif"))
	}
	return nil
}

func (s scene) variants(folder string) map[string]scene {
	shots := map[string]scene{}
	for _, size := range [][2]int{{80, 24}, {200, 50}} {
		for _, look := range []string{"dark", "light", "plain"} {
			// What says that the scene is ready may not fit a small screen.
			s.width, s.height, s.look, s.shows = size[0], size[1], look, "ptxview"
			shots[filepath.Join(folder, fmt.Sprintf("%s-%d-%s.png", s.name, s.width, look))] = s
		}
	}
	return shots
}

func (s scene) shoot(binary, path string) error {
	session, err := s.start(binary)
	if err != nil {
		return err
	}
	defer session.Close()
	if err := advance(session, s.keys, s.shows); err != nil {
		return err
	}
	cells := session.Cells()
	if s.args == madeUpReport {
		cells = append(cells, nil, captionRow("An illustration: these figures are made up, and no GPU measured them", s.width))
	}
	picture, err := pngOf(cells, palettes[s.look == "light"])
	if err != nil {
		return err
	}
	return os.WriteFile(path, picture, 0o644)
}

var lookSettings = map[string]string{"dark": "PTXVIEW_THEME=dark", "light": "PTXVIEW_THEME=light", "plain": "NO_COLOR=1"}

// start runs the program until its first screen is still.
func (s scene) start(binary string) (*terminal.Session, error) {
	cmd := exec.Command(binary, strings.Fields(s.args)...)
	cmd.Env = []string{lookSettings[s.look]}
	if s.args == madeUpReport {
		cmd.Dir = filepath.Dir(binary)
	}
	session, err := terminal.Start(cmd, s.width, s.height)
	if err != nil {
		return nil, err
	}
	if err := advance(session, "", "ptxview"); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

// advance types keys, and waits until the screen shows a text and is still.
func advance(session *terminal.Session, keys, shows string) error {
	if err := session.Type(keys); err != nil {
		return err
	}
	if _, err := session.WaitFor(shows); err != nil {
		return err
	}
	settle(session)
	return nil
}

// settle waits until the screen has stopped changing, and nothing on it says that it will.
func settle(session *terminal.Session) {
	for last := ""; session.Screen() != last || strings.Contains(last, "running…") || strings.Contains(last, "Assembling…"); {
		last = session.Screen()
		time.Sleep(300 * time.Millisecond)
	}
}
