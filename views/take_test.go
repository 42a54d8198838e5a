package views

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

func exported(t *testing.T, text string) (names []string, lines []int) {
	t.Helper()
	var document struct {
		Modules []struct {
			Variables []struct{ Name string }
			Functions []struct {
				Name         string
				Instructions []struct{ Line int }
			}
		}
	}
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	for _, v := range document.Modules[0].Variables {
		names = append(names, v.Name)
	}
	for _, f := range document.Modules[0].Functions {
		names = append(names, f.Name)
		for _, instruction := range f.Instructions {
			lines = append(lines, instruction.Line)
		}
	}
	return names, lines
}

func TestExportTakesTheSelection(t *testing.T) {
	const all = "[10 11 13 14 15 18 19 20 22 23 24]"
	for _, test := range []struct{ keys, path, want string }{
		{"e", "sum.json", "[sum] " + all},
		{"g e", "tour.json", "[greeting half twice sum] " + all},
		{": 5 enter e", "half.json", "[half] []"},
		{": 1 3 enter e", "sum-13.json", "[sum] [13]"},
		{": 1 1 enter v j j j e x", "x", "[sum] [11 13 14]"},
		{"/ t w i c e enter e", "twice.json", "[twice] [32 33 34 35]"},
		{"t G e", "twice.json", "[twice] [32 33 34 35]"},
	} {
		openTour(t).press(test.keys + " enter").shows("Exported")
		if got := fmt.Sprint(exported(t, fixture.Read(t, test.path))); got != test.want {
			t.Errorf("%s wrote %s, want %s", test.keys, got, test.want)
		}
	}
}

func TestExportAsksBeforeItOverwrites(t *testing.T) {
	u := openTour(t)
	pathsOf(t, file{"sum.json", "mine"})
	u.press("e enter").shows("Overwrite it?")
	u.press("enter").shows("Nothing was written")
	if fixture.Read(t, "sum.json") != "mine" {
		t.Fatal("enter overwrote the file")
	}
	u.press("e enter y")
	if !strings.HasPrefix(fixture.Read(t, "sum.json"), `{"schema":1`) {
		t.Fatal("y did not overwrite the file")
	}
}

func TestExportRefusesNamesThatMislead(t *testing.T) {
	u := open(t, 80, 24, file{"tour.ptx", tour})
	u.answer("e", "-").shows("use --pick for standard output")
	u.answer("ctrl+u", "cut.ptx").shows("this is JSON, not PTX")
	u.answer("ctrl+u", "cut.json").shows("Exported")
	if names, _ := filepath.Glob("*"); !slices.Equal(names, []string{"cut.json", "tour.ptx"}) {
		t.Errorf("the folder has %v", names)
	}
}

func TestExportNeverOverwritesAnInput(t *testing.T) {
	u := open(t, 120, 40, file{"now.txt", tour}, since(t, file{"before.txt", tour})).press("esc")
	if err := os.Link("now.txt", "link.json"); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"now.txt", "./before.txt", "link.json"} {
		u.answer("e", name).shows("it is an input").hides("Overwrite")
		if fixture.Read(t, name) != tour {
			t.Fatalf("%s has changed", name)
		}
	}
}

func TestASuggestedNameStaysInTheFolder(t *testing.T) {
	open(t, 80, 24, file{"in/-rf $(x).ptx", tour}).press("g e").shows("Export the module to rf___x.json")
}

// copied returns all that was put on the clipboard.
func (u *user) copied() (texts []string) {
	for _, match := range regexp.MustCompile("\x1b]52;c;([^\a]*)\a").FindAllStringSubmatch(u.output.String(), -1) {
		text, _ := base64.StdEncoding.DecodeString(match[1])
		texts = append(texts, string(text))
	}
	return texts
}

func TestCopy(t *testing.T) {
	u := openTour(t).line(13).press("v j y Y")
	copied := u.copied()
	if len(copied) != 2 || copied[0] != "add.u32 %r1, %r1, 1;\n  setp.lt.u32 %p1, %r1, 9;" {
		t.Fatalf("copied %q", copied)
	}
	if _, lines := exported(t, copied[1]); !slices.Equal(lines, []int{14}) {
		t.Errorf("the JSON has lines %v", lines)
	}
}

// tmux drops a sequence of 1 MiB or more.
func TestWhatIsCopiedFitsTheTerminal(t *testing.T) {
	for kibibytes, want := range map[int]string{740: "Copied", 900: "e writes it to a file"} {
		comments := strings.Repeat("ret; // "+strings.Repeat("x", 1015)+"\n", kibibytes)
		u := open(t, 100, 30, file{"k.ptx", header + ".entry k() {\n" + comments + "}\n"})
		u.output.Reset()
		if u.press("y").shows(want); u.output.Len() >= 1<<20 {
			t.Errorf("%d KiB took %d bytes", kibibytes, u.output.Len())
		}
	}
}
