package source_test

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/source"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

func parse(t testing.TB, text string) *model.Module {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return modules[0]
}

func locate(t testing.TB, statements string) (*model.Body, *source.Map) {
	t.Helper()
	m := parse(t, ".version 8.0\n.target sm_80\n.entry k() {\n"+statements+"\n}\n.file 1 \"/src/k.cu\"\n.file 2 \"/lib/util.h\"\n")
	body, err := m.Body(m.Functions[0].Extent)
	if err != nil {
		t.Fatal(err)
	}
	return body, source.Locate(m, body)
}

func instructions(body *model.Body) (found []int) {
	for i := range body.Statements {
		if body.Statements[i].Kind == model.Instruction {
			found = append(found, i)
		}
	}
	return found
}

func spell(at *source.Location) string {
	var links []string
	for link := range at.Chain() {
		links = append(links, fmt.Sprintf("%s:%d:%d", link.File, link.Number, link.Column))
	}
	return strings.Join(links, " < ")
}

const inlinedTwice = `
.loc 1 20 3
ret;
.loc 2 9 1, function_name f, inlined_at 1 20 3
.loc 2 4 5, function_name g, inlined_at 2 9 1
ret; ret;
.loc 1 10 3
.loc 2 9 1, function_name f, inlined_at 1 10 3
.loc 2 4 5, function_name .debug_str+16, inlined_at 2 9 1
ret;`

func TestLocations(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"before any .loc": {"ret;\n.loc 1 0 5\nret;", []string{"", "/src/k.cu:0:5"}},
		"undeclared file": {".loc 7 1 2\nret;", []string{"<file 7>:1:2"}},
		"broken .loc":     {".loc 1 2 3\nret;\n.loc 1 x;\nret;", []string{"/src/k.cu:2:3", ""}},
		"one helper, two callers": {inlinedTwice, []string{
			"/src/k.cu:20:3",
			"/lib/util.h:4:5 < /lib/util.h:9:1 < /src/k.cu:20:3",
			"/lib/util.h:4:5 < /lib/util.h:9:1 < /src/k.cu:20:3",
			"/lib/util.h:4:5 < /lib/util.h:9:1 < /src/k.cu:10:3"}},
		"caller with no .loc": {".loc 2 4 5, function_name f, inlined_at 1 8 1\nret;", []string{"/lib/util.h:4:5 < /src/k.cu:8:1"}},
		"chain in a comment": {".loc 2 4 5 // util.h:4:5 @[ other.py:7 @[ k.cu:13:25 ] ]\r\nret;",
			[]string{"/lib/util.h:4:5 < other.py:7:0 < /src/k.cu:13:25"}},
		"other comments": {".loc 2 4 5 // see @[ this ]\nret;\n.loc 2 4 6\n// a:1 @[ k.cu:1:1 ]\nret;", []string{"/lib/util.h:4:5", "/lib/util.h:4:6"}},
	} {
		body, locations := locate(t, c.text)
		var got []string
		for _, i := range instructions(body) {
			got = append(got, spell(locations.At(i)))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestChainsAreBoundedAndKeepBothEnds(t *testing.T) {
	text := ".loc 1 1 0\n"
	for line := 2; line <= 1000; line++ {
		text += fmt.Sprintf(".loc 1 %d 0, function_name f, inlined_at 1 %d 0\n", line, line-1)
	}
	body, locations := locate(t, text+"ret;")
	at := locations.At(instructions(body)[0])
	if n := len(slices.Collect(at.Chain())); n > 256 || at.Number != 1000 || at.Outermost().Number != 1 {
		t.Errorf("%d links from line %d to line %d", n, at.Number, at.Outermost().Number)
	}
}

func TestCountsAndGroups(t *testing.T) {
	body, locations := locate(t, inlinedTwice)
	k10, k20 := source.Line{File: "/src/k.cu", Number: 10}, source.Line{File: "/src/k.cu", Number: 20}
	util4, util9 := source.Line{File: "/lib/util.h", Number: 4}, source.Line{File: "/lib/util.h", Number: 9}
	want := map[source.Line]source.Count{k10: {Inlined: 1}, k20: {Own: 1, Inlined: 2}, util4: {Own: 3}, util9: {Inlined: 3}}
	if got := locations.Counts(); !maps.Equal(got, want) {
		t.Errorf("Counts() = %v, want %v", got, want)
	}
	for line, count := range want {
		if got := locations.Instructions(line); len(got) != count.Own+count.Inlined {
			t.Errorf("Instructions(%v) = %v, want %v", line, got, count)
		}
	}
	var got []string
	for _, g := range locations.Group(instructions(body)) {
		got = append(got, fmt.Sprint(g.Line, " ", g.Caller, " ", len(g.Statements)))
	}
	if want := []string{"util.h:4 k.cu:10 1", "k.cu:20  1", "util.h:4 k.cu:20 2"}; !slices.Equal(got, want) {
		t.Errorf("Group() = %q, want %q", got, want)
	}
}

// Each instruction is compared with the nearest .loc line above it, as plain
// text. A chain must end in the function's own file, which its first .loc names.
func TestCompilerOutput(t *testing.T) {
	loc := regexp.MustCompile(`^\s*\.loc\s+(\d+) (\d+) (\d+)`)
	inlined := 0
	for _, name := range fixture.Corpus(t) {
		text := fixture.Read(t, name)
		m, lines := parse(t, text), strings.Split(text, "\n")
		for _, f := range m.Functions {
			body, err := m.Body(f.Extent)
			if err != nil || !f.HasLineInfo {
				continue
			}
			locations, own := source.Locate(m, body), ""
			for i, s := range body.Statements {
				at := locations.At(i)
				if own == "" && at != nil {
					own = at.File
				}
				if s.Kind != model.Instruction || at == nil {
					continue
				}
				above := s.Line - 1
				for !loc.MatchString(lines[above]) {
					above--
				}
				var file, line, column int
				_, _ = fmt.Sscan(strings.Join(loc.FindStringSubmatch(lines[above])[1:], " "), &file, &line, &column)
				want, _ := m.File(file)
				marked := strings.Contains(lines[above], "inlined_at") || strings.Contains(lines[above], "@[")
				if at.File != want || at.Number != line || at.Column != column || marked != (at.InlinedAt != nil) || marked && at.Outermost().File != own {
					t.Fatalf("%s:%d is at %s, after %q", path.Base(name), s.Line, spell(at), lines[above])
				}
				if marked {
					inlined++
				}
			}
		}
	}
	if inlined == 0 {
		t.Error("no instruction was inlined")
	}
}

func TestHintNamesTheModulesCompiler(t *testing.T) {
	for banner, want := range map[string][2]bool{
		"// Generated by NVIDIA NVVM Compiler\n": {true, false},
		"// Generated by LLVM NVPTX Back-End\n":  {false, true},
		"":                                       {true, true},
	} {
		hint := source.Hint(parse(t, banner+".version 8.0\n"))
		if got := [2]bool{strings.Contains(hint, "-lineinfo"), strings.Contains(hint, "-gline-tables-only")}; got != want {
			t.Errorf("after %q: %s", banner, hint)
		}
	}
}

func Example() {
	modules, _ := parser.Parse("k.ptx", strings.NewReader(`.version 8.0
.entry k() {
	.loc 1 23 9
	.loc 2 4 5, function_name square, inlined_at 1 23 9
	ret;
}
.file 1 "/src/k.cu"
.file 2 "/src/math.h"`))
	m := modules[0]
	body, _ := m.Body(m.Functions[0].Extent)
	locations := source.Locate(m, body)
	for i, s := range body.Statements {
		if s.Kind == model.Instruction {
			fmt.Println(s.Name, "is from", locations.At(i).Line, "inlined at", locations.At(i).Outermost().Line)
		}
	}
	// Output: ret is from math.h:4 inlined at k.cu:23
}
