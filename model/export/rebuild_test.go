package export_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/export"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

// function is what a script reads of one.
type function struct {
	Template  string
	Arguments []string `json:"template_arguments"`
	Params    []struct{ Use string }
	Blocks    []struct {
		Count      int `json:"instruction_count"`
		Successors []int
	}
	Loops []struct {
		EndLine int `json:"end_line"`
		Blocks  []int
	}
	Instructions []struct {
		Line          int
		Reads, Writes []string
		Operands      []struct {
			Base     string
			Offset   *int
			Elements []string
		}
	}
}

type module struct {
	Variables []struct{ Values []string }
	Functions []function
}

func exported(t *testing.T, text string) (*model.Module, module) {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	var document struct{ Modules []module }
	all := export.Selection{Module: modules[0], Items: modules[0].Items}
	if err := export.Write(t.Context(), &out, slices.Values([]export.Selection{all})); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(out.Bytes(), &document); err != nil {
		t.Fatal(err)
	}
	return modules[0], document.Modules[0]
}

// facts describe a function by the numbers of its instructions.
type facts struct {
	next      map[int][]int // what can run after each
	loops     [][]int
	registers []string // "name: definitions uses", sorted
}

// rebuild is the script. It sees nothing but the JSON.
func rebuild(f function) facts {
	rebuilt := facts{next: map[int][]int{}}
	starts := []int{0}
	for i, block := range f.Blocks {
		starts = append(starts, starts[i]+block.Count)
	}
	for i, block := range f.Blocks {
		last := starts[i+1] - 1
		for at := starts[i]; at < last; at++ {
			rebuilt.next[at] = []int{at + 1}
		}
		for _, successor := range block.Successors {
			rebuilt.next[last] = append(rebuilt.next[last], starts[successor])
		}
	}
	for _, loop := range f.Loops {
		var inside []int
		for _, block := range loop.Blocks {
			for at := starts[block]; at < starts[block+1]; at++ {
				inside = append(inside, at)
			}
		}
		rebuilt.loops = append(rebuilt.loops, append(inside, loop.EndLine))
	}
	touches := map[string][2][]int{}
	for at, instruction := range f.Instructions {
		for way, registers := range [2][]string{instruction.Writes, instruction.Reads} {
			for _, register := range registers {
				whole, _, _ := strings.Cut(register, ".")
				both := touches[whole]
				both[way] = slices.Compact(append(both[way], at))
				touches[whole] = both
			}
		}
	}
	delete(touches, "CC")
	for register, both := range touches {
		name, _, _ := strings.Cut(register, "#")
		rebuilt.registers = append(rebuilt.registers, fmt.Sprint(name, ": ", both[0], both[1]))
	}
	slices.Sort(rebuilt.registers)
	return rebuilt
}

func fromModel(f *analysis.Function) facts {
	graph, names, statements := f.Graph(), f.Names(), f.Body.Statements
	var instructions []int
	for i := range statements {
		if statements[i].Kind == model.Instruction {
			instructions = append(instructions, i)
		}
	}
	// numbers gives those of the first instructions at or after some statements.
	numbers := func(statements []int) (found []int) {
		for _, statement := range statements {
			if at, _ := slices.BinarySearch(instructions, statement); at < len(instructions) {
				found = append(found, at)
			}
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
	want := facts{next: map[int][]int{}}
	for range graph.Loops {
		want.loops = append(want.loops, nil)
	}
	for at, statement := range instructions {
		next, block := graph.Targets(statement), graph.Blocks[graph.BlockOf(statement)]
		if block.FallsThrough || at+1 < len(instructions) && instructions[at+1] < block.End {
			next = append(next, statement+1)
		}
		if numbers(next) != nil {
			want.next[at] = numbers(next)
		}
		for loop := graph.LoopOf(statement); loop != flow.NoLoop; loop = graph.Loops[loop].Parent {
			want.loops[loop] = append(want.loops[loop], at)
		}
	}
	for i, inside := range want.loops {
		want.loops[i] = append(inside, statements[instructions[slices.Max(inside)]].Line)
	}
	for id := range scope.ID(len(names.Symbols)) {
		if symbol := &names.Symbols[id]; symbol.IsRegister() && len(names.Uses(id)) > 0 {
			writes, reads := flow.Statements(names, id, isa.Write), flow.Statements(names, id, isa.Read)
			want.registers = append(want.registers, fmt.Sprint(symbol.Name, ": ", numbers(writes), numbers(reads)))
		}
	}
	slices.Sort(want.registers)
	return want
}

func holdToTheModel(t *testing.T, paths []string) {
	for _, path := range paths {
		m, document := exported(t, fixture.Read(t, path))
		analysed := analysis.New(m)
		for i, outline := range m.Functions {
			f, err := analysed.Open(outline)
			if err != nil {
				t.Fatal(err)
			}
			got, want := rebuild(document.Functions[i]), fromModel(f)
			if !maps.EqualFunc(got.next, want.next, slices.Equal) || !slices.EqualFunc(got.loops, want.loops, slices.Equal) {
				t.Errorf("%s: the graph of %s is\n%.600v, want\n%.600v", path, outline.Name, fmt.Sprint(got), fmt.Sprint(want))
			}
			if !slices.Equal(got.registers, want.registers) {
				t.Errorf("%s: the registers of %s are\n%.600q, want\n%.600q", path, outline.Name, got.registers, want.registers)
			}
		}
	}
}

func TestAScriptRebuildsTheFlowOfTheSamples(t *testing.T) {
	paths, _ := filepath.Glob(fixture.Sample("*.ptx"))
	holdToTheModel(t, append(paths, "testdata/parts.ptx"))
}

func TestAScriptRebuildsTheFlowOfTheCorpus(t *testing.T) { holdToTheModel(t, fixture.Corpus(t)) }

func TestThePartsOfThings(t *testing.T) {
	_, document := exported(t, fixture.Read(t, "testdata/parts.ptx"))
	got := fmt.Sprintf("%q\n", document.Variables)
	f := document.Functions[0]
	got += fmt.Sprintf("%s %q %v %v %v\n", f.Template, f.Arguments, f.Params, f.Blocks, f.Loops)
	for _, instruction := range f.Instructions {
		got += fmt.Sprint(instruction.Line, " ", instruction.Writes, " = ", instruction.Reads)
		for _, o := range instruction.Operands {
			if o.Offset != nil {
				got += fmt.Sprintf(" [%s%+d]", o.Base, *o.Offset)
			}
			if o.Elements != nil {
				got += fmt.Sprintf(" %q", o.Elements)
			}
		}
		got += "\n"
	}
	fixture.Golden(t, "testdata/parts.txt", got)
}

func TestOddShapesStaySmall(t *testing.T) {
	const n = 3000
	var labels, jumps, opens, closes []string
	for i := range n {
		labels = append(labels, fmt.Sprint("L", i))
		jumps = append(jumps, fmt.Sprintf("L%d: brx.idx %%r1, list;", i))
		opens = append(opens, fmt.Sprintf("L%d: add.u32 %%r1, %%r1, 1;", i))
		closes = append(closes, fmt.Sprintf("@%%p1 bra L%d;", n-1-i))
	}
	for _, body := range [][]string{
		append([]string{"list: .branchtargets " + strings.Join(labels, ",") + ";"}, jumps...),
		slices.Concat(opens, closes),
	} {
		_, document := exported(t, ".entry k() {"+strings.Join(body, "\n")+"}")
		listed := 0
		for _, block := range document.Functions[0].Blocks {
			listed += len(block.Successors)
		}
		for _, loop := range document.Functions[0].Loops {
			listed += len(loop.Blocks)
		}
		if listed < n || listed > 150*n {
			t.Errorf("%d blocks are listed", listed)
		}
	}
}
