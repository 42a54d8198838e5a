package isa_test

import (
	"context"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

// setting is a module's version and target.
type setting struct {
	version isa.Version
	target  isa.Target
}

func (s setting) String() string { return s.version.String() + " " + s.target.String() }

func targets(names string) (list []isa.Target) {
	for name := range strings.FieldsSeq(names) {
		target, _ := isa.ParseTarget("sm_" + name)
		list = append(list, target)
	}
	return list
}

var currentTargets = targets("75 80 86 89 90 90a 100 100a 100f 103a 110a 120 120a 120f 121a")

// harness is a module with the placeholders VERSION, TARGET and STATEMENTS.
type harness string

func (h harness) fill(s setting, statements []string) string {
	return strings.NewReplacer("VERSION", s.version.String(), "TARGET", s.target.String(), "STATEMENTS", strings.Join(statements, "\n")).Replace(string(h))
}

func (h harness) firstLine() int {
	before, _, _ := strings.Cut(string(h), "STATEMENTS")
	return 1 + strings.Count(before, "\n")
}

// opinion is what the table says of one statement.
type opinion struct {
	isa.Binding
	name  string
	fault string // found before the table was asked
}

// refusal returns why the statement is illegal in a setting, or "".
func (o *opinion) refusal(s setting) string {
	if problems := slices.Concat(o.Problems, o.Check(s.version, s.target)); len(problems) > 0 {
		return problems[0].Message
	}
	return o.fault
}

// opinions parses the statements, one to a line, resolves their names and binds them.
func (h harness) opinions(t testing.TB, statements []string) []opinion {
	t.Helper()
	modules, err := parser.Parse("harness.ptx", strings.NewReader(h.fill(setting{isa.NewestVersion, currentTargets[0]}, statements)))
	if err != nil {
		t.Fatal(err)
	}
	module := modules[0]
	body, err := module.Body(module.Functions[len(module.Functions)-1].Extent)
	if err != nil {
		t.Fatal(err)
	}
	names := scope.NewTable(module).Resolve(body)
	all, first := make([]opinion, len(statements)), h.firstLine()
	for i := range all {
		all[i].fault = "syntax error"
	}
	for i, s := range body.Statements {
		if at := s.Line - first; s.Kind == model.Instruction && !s.Broken && at >= 0 && at < len(all) {
			all[at] = opinion{Binding: s.Op.Bind(new(scope.Args).Of(names, i)), name: s.Op.Name}
			if slices.ContainsFunc(names.In(i), func(r scope.Ref) bool { return names.Symbols[r.Symbol].Kind == scope.Undeclared }) {
				all[at].fault = "undeclared name"
			}
		}
	}
	return all
}

// assembler asks ptxas, on its own or inside NVRTC.
type assembler struct {
	harness
	t            testing.TB
	path, folder string
	inNVRTC      bool
	newest       isa.Version
}

func newPtxas(t testing.TB) assembler {
	h := harness(fixture.Read(t, "testdata/harness.ptx"))
	return assembler{harness: h, t: t, path: fixture.Tool(t, "ptxas"), folder: t.TempDir(), newest: ptxasVersion}
}

// newNVRTC asks NVRTC, which knows a later PTX than any ptxas that can be
// installed. It always assembles as its own newest version.
func newNVRTC(t testing.TB) assembler {
	h := harness(fixture.Read(t, "testdata/harness.ptx"))
	return assembler{harness: h, t: t, path: fixture.NVRTC(t), folder: t.TempDir(), inNVRTC: true, newest: isa.NewestVersion}
}

// asInlineAsm makes CUDA source of a module. Its asm statement closes the kernel
// that holds it, so that the module's text stands at the top level.
func asInlineAsm(module string) string {
	_, items, _ := strings.Cut(module, ".address_size 64")
	text := "}" + items + ".entry after() {"
	return "__global__ void k() { asm volatile(" + strconv.Quote(text) + "); }"
}

// marker goes before the statements. Its error tells on which line they start.
const marker = "ret.theMarker;"

const crashed = "ptxas crashed"

var diagnostic = regexp.MustCompile(`line (\d+); (error|fatal) *: (.*)`)

func (a assembler) run(s setting, module string) (output string, ok, signalled bool) {
	source := filepath.Join(a.folder, "batch.ptx")
	arch := slices.MaxFunc([]isa.Target{s.target, currentTargets[0]}, isa.Target.Compare)
	args := []string{"-arch=" + arch.String(), "-o", source + ".cubin", source}
	if a.inNVRTC {
		// NVRTC drops the errors from a log that has warnings or advice.
		args = []string{args[0], "--ptxas-options=-w", "--ptxas-options=--suppress-sparse-mma-advisory-info", source}
		module = asInlineAsm(module)
	}
	if err := os.WriteFile(source, []byte(module), 0o600); err != nil {
		a.t.Fatal(err)
	}
	out, err := exec.CommandContext(context.Background(), a.path, args...).CombinedOutput()
	var exit *exec.ExitError
	if err != nil && !errors.As(err, &exit) {
		a.t.Fatal(err)
	}
	return string(out), err == nil, err != nil && !exit.Exited()
}

// refusals returns the first complaint of the front end about each statement, or "".
func (a assembler) refusals(s setting, statements []string) []string {
	batch := 4000
	all := make([]string, len(statements))
	for start := 0; start < len(statements); {
		end := min(start+batch, len(statements))
		// A stray parenthesis stops ptxas before it generates code.
		output, _, signalled := a.run(s, a.fill(s, slices.Concat([]string{marker}, statements[start:end]))+")")
		if half := (start + end) / 2; signalled && half > start {
			copy(all[start:], append(a.refusals(s, statements[start:half]), a.refusals(s, statements[half:end])...))
			output = ""
		} else if signalled {
			all[start], output = crashed, ""
		}
		first := math.MaxInt32
		for _, found := range diagnostic.FindAllStringSubmatch(output, -1) {
			line, _ := strconv.Atoi(found[1])
			if strings.Contains(found[3], "theMarker") {
				first = line + 1
			}
			if at := start + line - first; at >= start && at < end {
				if all[at] == "" {
					all[at] = found[3]
				}
				if found[2] == "fatal" {
					end = at + 1
				}
			}
		}
		if output != "" && first == math.MaxInt32 {
			a.t.Fatalf("the assembler did not reach the statements: %s", output)
		}
		// What follows a fatal error is sent in vain, so send less where they are frequent.
		start, batch = end, min(4*(end-start)+100, 4000)
	}
	return all
}

// lateRefusals finds, by halving, the statements that fail only when code is generated.
func (a assembler) lateRefusals(s setting, statements []string) []string {
	output, ok, signalled := a.run(s, a.fill(s, statements))
	switch half := len(statements) / 2; {
	case ok:
		return make([]string, len(statements))
	case half > 0:
		return append(a.lateRefusals(s, statements[:half]), a.lateRefusals(s, statements[half:])...)
	case signalled:
		return []string{crashed}
	}
	message, _, _ := strings.Cut(output, "\n")
	_, message, _ = strings.Cut(message, ": ")
	return []string{"when generating code: " + message}
}
