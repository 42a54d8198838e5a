package query_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/stats"
	"ptxview/parser"
	"ptxview/search/query"
	"ptxview/testdata/fixture"
)

func eachModule(t *testing.T, check func(*testing.T, *model.Module)) {
	over := func(t *testing.T, paths []string) {
		for _, path := range paths {
			m := parse(t, fixture.Read(t, path))
			m.Input = filepath.Base(path)
			check(t, m)
		}
	}
	check(t, parse(t, sample))
	samples, _ := filepath.Glob(fixture.Sample("*.ptx"))
	t.Run("samples", func(t *testing.T) { over(t, samples) })
	t.Run("corpus", func(t *testing.T) { over(t, fixture.Corpus(t)) })
}

func TestEachColumnsQueryFindsItsInstructions(t *testing.T) {
	eachModule(t, func(t *testing.T, m *model.Module) {
		for _, f := range m.Functions {
			function, _ := analysis.New(m).Open(f)
			for _, c := range stats.Columns {
				if c.Query == "" {
					continue
				}
				if got, want := mustParse(t, c.Query).Statements(function), c.Statements(stats.Outline(m, f), function); !slices.Equal(got, want) {
					t.Errorf("%s: %s finds %v in %s, and the column has %v", m.Input, c.Query, got, f.Name, want)
				}
			}
		}
	})
}

func TestEachMnemonicFindsItself(t *testing.T) {
	eachModule(t, func(t *testing.T, m *model.Module) {
		for _, f := range m.Functions {
			for _, used := range f.Mnemonics {
				q, err := query.Parse(used.Op.Text)
				if err != nil {
					t.Errorf("%s: %v", m.Input, err)
				} else if least, _ := q.Bounds(f); least < used.Count {
					t.Errorf("%s: %s finds %d of %d", m.Input, q, least, used.Count)
				}
			}
		}
	})
}

// NVIDIA's dumps start each statement on a line, or after a brace or a semicolon,
// so regular expressions can count them.
func TestCountsAgreeWithRegularExpressions(t *testing.T) {
	patterns := map[string]string{
		"ld global":          `^(@\S+\s+)?ld\.(\S*\.)?global\b`,
		"st.shared":          `^(@\S+\s+)?st\.(\S*\.)?shared\b`,
		"fma|mul .f64":       `^(@\S+\s+)?(fma|mul)\.(\S*\.)?f64\b`,
		"ld global bits=128": `^(@\S+\s+)?ld\.(\S*\.)?global\S*\.(v4\.[busf]32|v2\.[busf]64|b128)\s`,
		"bra is:guarded":     `^@\S+\s+bra\b`,
		"%tid.x":             `^[a-z@].*%tid\.x\b`,
	}
	for _, name := range []string{"nvjpeg.ptx", "curand.ptx", "cusparse.ptx"} {
		t.Run(name, func(t *testing.T) {
			path := fixture.Large(t, name)
			if name != "nvjpeg.ptx" && os.Getenv("PTXVIEW_SLOW") == "" {
				t.Skip("set PTXVIEW_SLOW to count this one too")
			}
			text := fixture.Read(t, path)
			modules, err := parser.Parse(name, strings.NewReader(text))
			if err != nil {
				t.Fatal(err)
			}
			for words, pattern := range patterns {
				got, want, statement := 0, 0, regexp.MustCompile(pattern)
				for _, m := range modules {
					got += count(t, mustParse(t, words), m)
				}
				for piece := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == ';' }) {
					if statement.MatchString(strings.TrimLeft(piece, " \t{}")) {
						want++
					}
				}
				if t.Log(words, got); got != want {
					t.Errorf("%s: counted %d, want %d", words, got, want)
				}
			}
		})
	}
}

// Whatever terms hold for a real instruction are possible together.
func TestWhatMatchesIsPossible(t *testing.T) {
	_, keywords := query.Complete("")
	facts := []string{"bits=8", "bits=16", "bits=32", "bits=64", "bits=128", "bits=256", "bits>256"}
	for _, k := range keywords {
		if strings.HasPrefix(k.Term, "is:") || strings.HasPrefix(k.Term, "from:") || strings.HasPrefix(k.Term, "to:") || k.Term == "generic" {
			facts = append(facts, k.Term)
		}
	}
	seen := map[*isa.Mnemonic]bool{}
	for i, row := range fixture.Oracle(t, "instructions") {
		body, _ := parser.ParseStatement(row["statement"])
		if i%13 != 0 || len(body.Statements) != 1 || body.Statements[0].Op == nil {
			continue
		}
		op := body.Statements[0].Op
		if len(op.Problems) > 0 || seen[op] {
			continue
		}
		seen[op] = true
		f := analysis.New(new(model.Module)).Analyse(new(model.Function), body)
		terms := slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return mustParse(t, fact).Statements(f) == nil })
		if err := mustParse(t, op.Text+" "+strings.Join(terms, " ")).Impossible(); err != nil {
			t.Error(err)
		}
	}
	if len(seen) < 300 {
		t.Errorf("only %d mnemonics were tried", len(seen))
	}
}
