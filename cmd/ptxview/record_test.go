package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"ptxview/cmd/ptxview/internal/cli"
	"ptxview/testdata/fixture"
)

var record = flag.Bool("record", false, "write the record of the commands anew")

// matchRecord compares promises, one a line, with those that a file records.
func matchRecord(t *testing.T, path string, lines []string) {
	t.Helper()
	slices.Sort(lines)
	if *record {
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	recorded := strings.FieldsFunc(fixture.Read(t, path), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range recorded {
		if !slices.Contains(lines, line) {
			t.Errorf("removed or changed, which breaks its users: %s", line)
		}
	}
	for _, line := range lines {
		if !slices.Contains(recorded, line) {
			t.Errorf("not recorded: %s", line)
		}
	}
	if t.Failed() {
		t.Log("To promise what is new for good: go test ./cmd/ptxview -run Recorded -record")
	}
}

func TestCommandsAreAsRecorded(t *testing.T) {
	root := cli.Describe()
	root.InitDefaultVersionFlag()
	var lines []string
	for _, cmd := range append(root.Commands(), root) {
		lines = append(lines, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("%s --%s %s = %q", cmd.CommandPath(), f.Name, f.Value.Type(), f.DefValue))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("%s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name))
			}
		})
	}
	matchRecord(t, "testdata/commands.txt", lines)
}
