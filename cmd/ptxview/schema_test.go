package main

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"ptxview/testdata/fixture"
	"ptxview/testdata/fixture/madeup"
)

var schemaPath = filepath.Join(fixture.Sample(".."), "docs", "schema.json")

// schemas holds the schema of each kind of output, by its name under $defs.
var schemas = sync.OnceValue(func() map[string]*jsonschema.Schema {
	compiler, byName := jsonschema.NewCompiler(), map[string]*jsonschema.Schema{}
	compiler.AssertFormat()
	for _, output := range compiler.MustCompile(schemaPath).AnyOf {
		byName[filepath.Base(output.Ref.Location)] = output.Ref
	}
	return byName
})

// conforms runs a command with --json, and holds its output to one definition.
func conforms(t *testing.T, definition, stdin string, args ...string) any {
	t.Helper()
	var messages bytes.Buffer
	command := exec.Command("ptxview", append(args, "--json")...)
	command.Stdin, command.Stderr = strings.NewReader(stdin), &messages
	output, _ := command.Output() // A no, or a failure in part, has its document too.
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(output))
	if err != nil || !bytes.HasPrefix(output, []byte(`{"schema":1`)) {
		t.Fatalf("%q printed no document: %v\n%.500s\n%.500s", args, err, output, &messages)
	}
	if err := schemas()[definition].Validate(document); err != nil {
		t.Errorf("%q: %.1500v", args, err)
	}
	return document
}

// readers are the commands that read modules, with their variants. Inputs follow.
var readers = map[string][][]string{
	"export":         {{}, {"summary"}, {"export"}, {"export", "--lines", "1:40"}},
	"check":          {{"check"}, {"check", "--forbid", "ld", "--require", "is:tensor"}},
	"search":         {{"search", "a", "--limit", "0"}, {"search", "nothing-like-it"}},
	"explain-module": {{"explain", "--module"}},
	"grep":           {{"grep", "ld|st|call"}, {"grep", "ld", "--count"}, {"grep", "st", "--by", "function"}, {"grep", "st", "--by", "source"}},
	"warps":          {{"warps"}},
	"stats":          {{"stats"}, {"stats", "--by", "template"}, {"stats", "--warps"}},
	"extract":        {{"extract"}},
}

func allConform(t *testing.T, inputs ...string) {
	t.Helper()
	for definition, variants := range readers {
		for _, variant := range variants {
			conforms(t, definition, "", slices.Concat(variant, inputs)...)
		}
	}
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestSchemaHoldsForEveryKindOfInput(t *testing.T) {
	for name, inputs := range map[string]func(*testing.T) []string{
		"samples":  func(t *testing.T) []string { return glob(t, fixture.Sample("*.ptx")) },
		"binaries": func(t *testing.T) []string { return glob(t, fixture.Sample("binaries/*")) },
		"broken": func(t *testing.T) []string {
			return append(glob(t, "../../model/check/testdata/*.ptx"), fixture.Sample("broken"), "no-such-file")
		},
		"fragment": func(t *testing.T) []string {
			return []string{folderWith(t, map[string]string{"k.ptx": "ld.global.f32 %f1, [%rd1];\nst.odd.f32 [%rd1], %f1, 1;\nodd.op a, {b}, (c);\n"})}
		},
		"triton cache": func(t *testing.T) []string {
			return []string{folderWith(t, map[string]string{
				"copy.ptx":  fixture.Read(t, fixture.Sample("triton-copy-aligned.ptx")),
				"copy.json": `{"num_warps": 4, "num_stages": 3, "shared": 0}`,
			})}
		},
		"profiles": func(t *testing.T) []string { return []string{madeup.Write(t, t.TempDir())} },
		"reports":  func(t *testing.T) []string { return []string{fixture.Shared(t, "reports")} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			allConform(t, inputs(t)...)
		})
	}
}

func TestSchemaHoldsForTheCorpus(t *testing.T) {
	if os.Getenv("PTXVIEW_SLOW") == "" {
		t.Skip("set PTXVIEW_SLOW to validate the whole corpus")
	}
	t.Parallel()
	allConform(t, fixture.Shared(t, "corpus"), fixture.Shared(t, "public"))
	paths := fixture.Corpus(t)
	for i := 1; i < len(paths); i++ {
		conforms(t, "diff", "", "diff", paths[i-1], paths[i])
	}
}

func TestSchemaHoldsForTheOtherCommands(t *testing.T) {
	t.Parallel()
	before, after := fixture.Sample("smooth-before.ptx"), fixture.Sample("smooth-after.ptx")
	for _, args := range [][]string{
		{before, after}, {before, before}, {before, after, "--no-hunks"},
		{before, after, "--ignore", "nc", "--pair", "clear=negate"},
		{fixture.Sample("globals.ptx"), fixture.Sample("syntax.ptx")},
		{fixture.Sample("broken/syntax.ptx"), fixture.Sample("broken/mistakes.ptx")},
		{fixture.Sample("binaries/mixed.a"), fixture.Sample("binaries/library.so")},
		{fixture.Sample("triton-copy-aligned.ptx"), fixture.Sample("triton-copy-unaligned.ptx")},
	} {
		conforms(t, "diff", "", append([]string{"diff"}, args...)...)
	}
	for _, shared := range []string{"0", "49152", "999999"} {
		conforms(t, "occupancy", "", "occupancy", "--arch", "sm_90", "--registers", "72", "--threads", "256", "--shared", shared)
	}
	conforms(t, "extract", "", "extract", fixture.Sample("binaries/mixed.a"), "-o", t.TempDir())
	statements := "vadd4.u32.s32.s32.sat d.b10, a.b1127, b, c;\nld.global.nc\nld.globl.f32 %f1, [a];\n@!%p1 bra done;\n.maxntid\n%laneid\nsm_90a\n"
	conforms(t, "explain", statements+fixture.Read(t, fixture.Sample("mma.ptx"))+fixture.Read(t, fixture.Sample("broken/syntax.ptx")), "explain", "-")
	conforms(t, "explain", statements, "explain", "-", "--arch", "sm_75")
}

func TestSchemaHoldsForLaunches(t *testing.T) {
	t.Parallel()
	folder := madeup.Write(t, t.TempDir())
	conforms(t, "hot", "", "hot", folder)
	conforms(t, "hot", "", "hot", folder, "--by", "source")
	refusesOtherMembers(t, "diff", conforms(t, "diff", "", "diff", folder+"/run.ncu-rep", folder+"/mixed.ncu-rep"))
}

func TestSchemaHoldsWithTheAssembler(t *testing.T) {
	t.Parallel()
	assembler := "--ptxas-path=" + fixture.Tool(t, "ptxas")
	conforms(t, "stats", "", "stats", assembler, fixture.Sample("local.ptx"), fixture.Sample("broken/mistakes.ptx"))
	conforms(t, "stats", "", "stats", assembler, fixture.Sample("calls.ptx"))
	fixture.Tool(t, "nvdisasm")
	spilling := []string{"sass", "--live", "--ptxas-flag=-maxrregcount=24", fixture.Sample("matmul.ptx"), fixture.Sample("calls.ptx")}
	refusesOtherMembers(t, "sass", conforms(t, "sass", "", spilling...))
	conforms(t, "diff", "", "diff", assembler, "--ptxas-flag=-O1", fixture.Sample("smooth-before.ptx"), fixture.Sample("smooth-after.ptx"))
}

// Were some object of the schema left open, a new member could go undescribed.
func TestSchemaRefusesAnUndescribedMember(t *testing.T) {
	t.Parallel()
	before, after := fixture.Sample("smooth-before.ptx"), fixture.Sample("smooth-after.ptx")
	commands := map[string][]string{
		"diff":      {"diff", before, after},
		"explain":   {"explain", "vadd4.u32.s32.s32.sat d.b10, a.b1127, b, c;"},
		"occupancy": {"occupancy", "--arch", "sm_90", "--registers", "72", "--threads", "256"},
	}
	for definition, variants := range readers {
		commands[definition] = append(slices.Clone(variants[len(variants)-1]), before)
	}
	commands["hot"] = []string{"hot", madeup.Write(t, t.TempDir()) + "/run.ncu-rep"}
	commands["search"] = []string{"search", "ld", before}
	got := append(slices.Collect(maps.Keys(commands)), "sass") // which needs the assembler, and has its test above
	slices.Sort(got)
	if want := slices.Sorted(maps.Keys(schemas())); !slices.Equal(got, want) {
		t.Errorf("the schema describes %q, and the test runs %q", want, got)
	}
	for definition, args := range commands {
		refusesOtherMembers(t, definition, conforms(t, definition, "", args...))
	}
}

func refusesOtherMembers(t *testing.T, definition string, document any) {
	eachObject(document, definition, func(path string, object map[string]any) {
		object["undescribed"] = "text"
		if schemas()[definition].Validate(document) == nil {
			t.Errorf("%s takes any member", path)
		}
		delete(object, "undescribed")
	})
}

// eachObject visits the objects in a JSON value; in a list, those of the first element.
func eachObject(value any, path string, visit func(path string, object map[string]any)) {
	switch value := value.(type) {
	case []any:
		if len(value) > 0 {
			eachObject(value[0], path+"[]", visit)
		}
	case map[string]any:
		visit(path, value)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			eachObject(value[name], path+"."+name, visit)
		}
	}
}
