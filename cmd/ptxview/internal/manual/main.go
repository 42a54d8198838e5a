// Manual writes ptxview's man pages and shell completions into the folder that it
// is given. It is a program of its own so that ptxview links no Markdown converter.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"ptxview/cmd/ptxview/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manual DIR")
		os.Exit(2)
	}
	cobra.CheckErr(write(os.Args[1]))
}

func write(folder string) error {
	pages, completions := filepath.Join(folder, "man"), filepath.Join(folder, "completions")
	root := cli.Describe()
	root.DisableAutoGenTag = true
	for _, cmd := range append(root.Commands(), root) {
		toMarkdown(cmd)
	}
	return errors.Join(
		os.MkdirAll(pages, 0o777),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "ptxview", Manual: "ptxview manual"}, pages),
		os.MkdirAll(completions, 0o777),
		root.GenBashCompletionFileV2(filepath.Join(completions, "ptxview.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "ptxview.zsh")),
		root.GenFishCompletionFile(filepath.Join(completions, "ptxview.fish"), true),
	)
}

// table matches the indented lines of a help text, with the empty line before them.
var table = regexp.MustCompile(`\n?((?:\n  .*)+)`)

// toMarkdown makes a command's help survive cobra, which reads it as Markdown and
// would refill its tables and leave out what its flags take.
func toMarkdown(cmd *cobra.Command) {
	cmd.Long = table.ReplaceAllString(cmd.Long, "\n\n```$1\n```")
	cmd.NonInheritedFlags().VisitAll(func(flag *pflag.Flag) {
		if name, usage := pflag.UnquoteUsage(flag); name != "" {
			flag.Usage = strings.Replace(usage, name, "*"+name+"*", 1)
		}
	})
}
