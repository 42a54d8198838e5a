package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	// otherProgram finds the programs that an example needs and a system may lack.
	otherProgram = regexp.MustCompile(`\b(ptxas|nvcc|cuobjdump|jq)\b`)
	localLink    = regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

func pages(t *testing.T) []string {
	return slices.Concat(glob(t, "../../*.md"), glob(t, "../../*/*.md"), glob(t, "../../docs/*/*.md"))
}

func readPage(t *testing.T, path string) string {
	return strings.ReplaceAll(fixture.Read(t, path), "\r\n", "\n")
}

// In a console block, each "$ " line is run by the shell at the top of the
// repository. The lines below it are what it prints on both streams.
func TestExamplesInTheDocs(t *testing.T) {
	for _, page := range pages(t) {
		for _, block := range consoleBlock.FindAllStringSubmatch(readPage(t, page), -1) {
			examples := prompt.Split(block[1], -1)
			if examples[0] != "" {
				t.Errorf("%s: a console block must start with a command: %s", page, examples[0])
			}
			for _, example := range examples[1:] {
				line, want, _ := strings.Cut(example, "\n")
				t.Run(filepath.Base(page), func(t *testing.T) {
					t.Parallel()
					for _, name := range append(otherProgram.FindAllString(line, -1), "sh") {
						fixture.Tool(t, name)
					}
					command := exec.Command("sh", "-c", line)
					command.Dir = "../.."
					if got, _ := command.CombinedOutput(); !shows(want, string(got)) {
						t.Errorf("$ %s\nprints:\n%s\nand the page shows:\n%s", line, got, want)
					}
				})
			}
		}
	}
}

// shows reports whether an example stands for some output. Its line "..." stands
// for any lines, and spaces at the end of a line do not count.
func shows(example, output string) bool {
	pattern := `\A`
	for line := range strings.Lines(example) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(strings.TrimRight(line, " \n")) + ` *\n`
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(output)
}

func TestAnExampleShowsAllButWhatItSkips(t *testing.T) {
	for example, want := range map[string]bool{
		"a\nb\nc\n": true, "a\n...\n": true, "...\nb\n...\n": true,
		"": false, "a\nb\n": false, "b\n...\n": false, "...\nc\n...\na\n": false, "a\n.\nc\n": false,
	} {
		if shows(example, "a\nb \nc\n") != want {
			t.Errorf("%q: want %v", example, want)
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range localLink.FindAllStringSubmatch(readPage(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			found, _ := filepath.Glob(target)
			if len(found) == 0 || link[2] != "" && !slices.Contains(anchors(readPage(t, target)), link[2]) {
				t.Errorf("%s: nothing is at %s", page, link[0][1:])
			}
		}
	}
}

func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return names
}
