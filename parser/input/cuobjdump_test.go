package input_test

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/parser/input"
	"ptxview/testdata/fixture"
)

// digest stands for a module: its text, without the blank lines around it that a
// dump blurs, and what the dump says of it.
func digest(member, target string, text []byte) string {
	return fmt.Sprintf("%s %s %x", member, target, sha256.Sum256([]byte(strings.Trim(string(text), "\n"))))
}

func dumpedModules(t *testing.T, path string) []string {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	defer file.Close() //nolint:errcheck // only read
	var modules []string
	var member, target string
	var text []byte
	var isPTX, inHeader bool
	finish := func() {
		if isPTX {
			modules = append(modules, digest(member, target, text))
		}
		isPTX, text = false, text[:0]
	}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "member "):
			finish()
			member = strings.Split(line, ":")[1]
		case strings.HasPrefix(line, "Fatbin "):
			finish()
			isPTX, inHeader = line == "Fatbin ptx code:", true
		case inHeader && strings.HasPrefix(line, "arch = "):
			target = strings.TrimPrefix(line, "arch = ")
		case inHeader:
			inHeader = line != ""
		default:
			text = append(append(text, line...), '\n')
		}
	}
	must(t, lines.Err())
	finish()
	return modules
}

// matchDump wants the modules that cuobjdump lists under their numbers, and then some more.
func matchDump(t *testing.T, path, dump string, more int) {
	t.Helper()
	var got []string
	for text, err := range input.Texts(t.Context(), []string{path}, input.Options{}) {
		if errors.Is(err, input.ErrNoPTX) {
			continue
		}
		must(t, err)
		content, err := io.ReadAll(text)
		must(t, err)
		got = append(got, digest(text.Member, text.Target, content))
	}
	if want := dumpedModules(t, dump); len(got) != len(want)+more || !slices.Equal(got[:len(want)], want) {
		t.Errorf("%s: got %d modules, want the dump's %d and %d more", path, len(got), len(want), more)
	}
}

func TestCorpusMatchesCuobjdump(t *testing.T) {
	const suffix = ".cuobjdump.txt"
	dumps, _ := filepath.Glob(filepath.Join(fixture.Shared(t, "corpus/compiled/containers"), "*"+suffix))
	if len(dumps) == 0 {
		t.Fatal("no dumps in the corpus")
	}
	for _, dump := range dumps {
		matchDump(t, strings.TrimSuffix(dump, suffix), dump, 0)
	}
}

func TestLibrariesMatchCuobjdump(t *testing.T) {
	for name, inData := range map[string]int{"nvjpeg": 0, "curand": 0, "cusparse": 136} {
		t.Run(name, func(t *testing.T) {
			matchDump(t, fixture.Large(t, name+".so"), fixture.Large(t, name+".ptx"), inData)
		})
	}
}
