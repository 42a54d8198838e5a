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
	u.press("esc g e").types("cut.ptx").press("enter").shows("this is JSON, not PTX")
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

func TestExportTakesAllMatchesOfAQuery(t *testing.T) {
	u := open(t, 100, 30, library()).answer("f", "is:f64")
	u.press("e").shows("Export 21 matches of is:f64 to is_f64.json").press("enter")
	names, lines := exported(t, fixture.Read(t, "is_f64.json"))
	if len(names) != 6 || len(lines) != 21 {
		t.Errorf("wrote %d functions and %d instructions", len(names), len(lines))
	}
	u.press("e down").shows("Export line")
}

// members counts the elements of a list in an exported document.
func members(t *testing.T, path, list string) int {
	t.Helper()
	var document map[string]any
	if err := json.Unmarshal([]byte(fixture.Read(t, path)), &document); err != nil {
		t.Fatal(err)
	}
	elements, _ := document[list].([]any)
	return len(elements)
}

func TestExportTakesWhatEachPaneShows(t *testing.T) {
	smooth := sample(t, "smooth-before.ptx")
	for _, test := range []struct {
		input      file
		keys, says string
		list       string
		want       int
	}{
		{library(), "t j", "12 rows of the table", "functions", 12},
		{library(), "t v j", "13 rows of the table", "functions", 13},
		{library(), "t / p l a i n enter", "all 2 rows of the table", "functions", 2},
		{library(), "t j enter = G =", "the diff of csrmv", "functions", 1},
		{smooth, "p", "the profile of smooth", "functions", 1},
		{smooth, ": 1 6 enter enter", "3 rows of Accesses through in", "modules", 1},
		{smooth, ": 6 1 enter s tab", "19 shaded instructions", "modules", 1},
		{file{"tour.ptx", tour}, "!", "1 problem", "diagnostics", 1},
	} {
		u := open(t, 140, 40, test.input).press(test.keys).press("e").shows("Export " + test.says + " to")
		u.types("out.json").press("enter").shows("Exported " + test.says)
		if got := members(t, "out.json", test.list); got != test.want {
			t.Errorf("%s wrote %d %s, want %d", test.keys, got, test.list, test.want)
		}
	}
}

func TestTheTableIsCopiedWithTabs(t *testing.T) {
	copied := open(t, 100, 30, library()).press("t j enter v j y").copied()[0]
	if !regexp.MustCompile(`\Afunction\tinstruction_count\t.*\ncsrmv<float, int, 1>\(\)\t2\t.*\n.*2>\(\)\t3\t.*\n\z`).MatchString(copied) {
		t.Errorf("copied %q", copied)
	}
}

func TestEitherOfAPairIsSavedAsASlice(t *testing.T) {
	u := open(t, 100, 30, library()).answer("/", "csrmv").press("= j j j j j j =").shows("csrmv: float → double")
	u.answer("e", "double.ptx").shows("Exported a slice of csrmv (double)")
	u.press("h").answer("e", "float.ptx").shows("Exported a slice of csrmv (float)")
	for path, want := range map[string]string{"double.ptx": "neg.f64", "float.ptx": "neg.f32"} {
		text := fixture.Read(t, path)
		if !strings.HasPrefix(text, ".version") || strings.Count(text, ".entry") != 1 || !strings.Contains(text, want) {
			t.Errorf("%s has:\n%s", path, text)
		}
	}
	u.answer("e", "lib.ptx").shows("it is an input")
}

func TestThePromptCompletesPaths(t *testing.T) {
	u := openTour(t)
	pathsOf(t, file{"results/old-a.json", ""}, file{"results/old-b.json", ""})
	u.press("e r tab").shows("to results/")
	u.press("o tab").shows("to results/old-", "old-a.json old-b.json")
	u.press("ctrl+u r tab enter").shows("Exported sum to results/sum.json")
}
