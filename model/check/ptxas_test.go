package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/check"
	"ptxview/model/isa"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

// diagnose checks every module in text.
func diagnose(t testing.TB, text string) []model.Diagnostic {
	t.Helper()
	modules, err := parser.Parse("test.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	var all []model.Diagnostic
	for _, m := range modules {
		found, err := check.New(analysis.New(m)).All(t.Context(), m.Functions)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, found...)
	}
	return all
}

// firstError returns the first error in text, or nil.
func firstError(t testing.TB, text string) *model.Diagnostic {
	t.Helper()
	for _, d := range diagnose(t, text) {
		if d.Severity == model.Error {
			return &d
		}
	}
	return nil
}

// verdict is what ptxas said of a module.
type verdict struct {
	accepted, crashed bool
	lines             map[int]bool // with an error
	output            string
}

var (
	errorLine  = regexp.MustCompile(`line (\d+); (?:error|fatal)`)
	targetWord = regexp.MustCompile(`sm_\d+[af]?`)
)

// assemble asks ptxas. What only linking could settle counts as accepted.
func assemble(t testing.TB, text string) verdict {
	t.Helper()
	ptxas, folder := fixture.Tool(t, "ptxas"), t.TempDir()
	defer func() { _ = os.RemoveAll(folder) }() // a long run makes too many to keep
	if err := os.WriteFile(filepath.Join(folder, "in.ptx"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	arch := targetWord.FindString(text)
	if target, _ := isa.ParseTarget(arch); target.Number < 75 || !target.Known() {
		arch = "sm_75"
	}
	run := func(flags ...string) verdict {
		command := exec.CommandContext(t.Context(), ptxas, append(flags, "-O0", "-arch", arch, "in.ptx")...)
		command.Dir = folder
		output, err := command.CombinedOutput()
		v := verdict{accepted: err == nil, crashed: !command.ProcessState.Exited(), lines: map[int]bool{}, output: string(output)}
		for _, match := range errorLine.FindAllStringSubmatch(v.output, -1) {
			line, _ := strconv.Atoi(match[1])
			v.lines[line] = true
		}
		return v
	}
	v := run()
	if strings.Contains(v.output, "Unresolved extern") || strings.Contains(v.output, "--compile-only") {
		return run("-c")
	}
	return v
}
