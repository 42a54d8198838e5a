package isa_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/explain"
	"ptxview/model/isa"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

// explanations explains each instruction of a text.
func explanations(text string) (all []*explain.Explanation) {
	body, _ := parser.ParseStatement(text)
	names := analysis.New(new(model.Module)).Analyse(nil, body).Names()
	for i, s := range body.Statements {
		if s.Kind == model.Instruction {
			all = append(all, explain.Statement(names, i))
		}
	}
	return all
}

func printed(e *explain.Explanation) []string {
	lines := []string{e.Summary}
	for _, m := range e.Modifiers {
		if m.Implied {
			m.Meaning += " (implied)"
		}
		// What a type or a part of the name usually means would only add bulk.
		if m.Meaning != "part of the name "+e.Title && (m.Role != "type" || m.Meaning != isa.Describe(m.Text)) {
			lines = append(lines, m.Text+"  "+m.Role+"  "+m.Meaning)
		}
	}
	for _, section := range e.Details {
		for _, row := range section.Picture {
			lines = append(lines, "["+section.Title+"] "+row)
		}
		for _, fact := range section.Facts {
			lines = append(lines, "["+section.Title+"] "+fact.Label+"  "+fact.Text)
		}
	}
	return lines
}

// TestEveryFormAsExplained keeps what explain prints for every form and modifier,
// so that a change to a shared text shows wherever it lands. A line that was
// already printed for the same instruction is left out.
func TestEveryFormAsExplained(t *testing.T) {
	var text strings.Builder
	said := map[string]bool{}
	for _, mnemonic := range isa.EveryMnemonic() {
		e := explanations(mnemonic)[0]
		fmt.Fprintln(&text, mnemonic)
		for _, line := range printed(e) {
			if !said[e.Title+line] {
				said[e.Title+line] = true
				fmt.Fprintln(&text, "  "+line)
			}
		}
	}
	fixture.Golden(t, "testdata/explained.txt", text.String())
}

// offer is the CUDA C++ that explain offers for a mnemonic.
type offer struct {
	mnemonic, code string
	needs          *explain.Needs
}

func offers() (all []offer) {
	for _, mnemonic := range isa.EveryMnemonic() {
		if e := explanations(mnemonic)[0]; e.Asm != nil {
			all = append(all, offer{mnemonic, strings.Join(e.Asm, "\n"), e.Needs})
		}
	}
	return all
}

func TestOfferedAsmCanBePastedBack(t *testing.T) {
	for _, o := range offers() {
		all := explanations(explain.Pasted(o.code[strings.LastIndex("\n"+o.code, "\nasm"):]))
		isOffered := func(e *explain.Explanation) bool { return e.Title == isa.Lookup(o.mnemonic).Name }
		hasProblems := func(e *explain.Explanation) bool { return len(e.Problems) > 0 }
		if !slices.ContainsFunc(all, isOffered) || slices.ContainsFunc(all, hasProblems) {
			t.Errorf("%s is not read back whole", o.code)
		}
	}
}

// TestOfferedAsmCompiles puts each offer into a kernel of its own. NVRTC takes those
// that are too new for nvcc.
func TestOfferedAsmCompiles(t *testing.T) {
	nvcc, nvrtc := []string{fixture.Tool(t, "nvcc"), "-cubin"}, []string{fixture.NVRTC(t), "--device-int128"}
	type batch struct {
		target isa.Target
		tooNew bool
	}
	batches, compiled := map[batch]string{}, 0
	for i, o := range offers() {
		if os.Getenv("PTXVIEW_SLOW") == "" && i%8 != 0 {
			continue
		}
		candidates := targets("90a 100a 103a 120a 107a")
		at := slices.IndexFunc(candidates, o.needs.Targets.Has)
		if at < 0 {
			t.Errorf("%s is offered, and no target takes it", o.mnemonic)
			continue
		}
		b := batch{candidates[at], o.needs.Version > ptxasVersion || candidates[at].LowestVersion() > ptxasVersion}
		batches[b] += fmt.Sprintf("__global__ void k%d() {\n%s\n}\n", i, o.code)
		compiled++
	}
	for b, source := range batches {
		path := filepath.Join(t.TempDir(), "offers.cu")
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		command := slices.Concat(nvcc, []string{"-o", path + ".cubin"})
		if b.tooNew {
			command = nvrtc
		}
		args := slices.Concat(command[1:], []string{"-w", "-arch=" + b.target.String(), path})
		if out, err := exec.CommandContext(t.Context(), command[0], args...).CombinedOutput(); err != nil {
			t.Errorf("%s for %s: %v\n%s", command[0], b.target, err, out)
		}
	}
	t.Logf("%d statements compiled", compiled)
}
