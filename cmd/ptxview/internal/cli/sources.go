package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"ptxview/internal/untrusted"
	"ptxview/model"
	"ptxview/model/source"
)

// sourceReader gives commands the text of source lines. Their output is often logged,
// so it keeps to the folders that the user has named.
type sourceReader struct {
	app    *app
	finder source.Finder
	said   map[string]bool
}

// newSourceReader gives cmd the flag --source-dir.
func (a *app) newSourceReader(cmd *cobra.Command) *sourceReader {
	r := &sourceReader{app: a, finder: source.Finder{Confined: true}, said: map[string]bool{}}
	cmd.Flags().StringArrayVar(&r.finder.Dirs, "source-dir", nil, "look for source files under `DIR`, and allow them to be shown (repeatable)")
	return r
}

// text returns the first of some lines whose file may be read, or "". It says once of
// each file why it is withheld, or that it may be the wrong one.
func (r *sourceReader) text(m *model.Module, lines ...source.Line) string {
	var refusal error
	for _, line := range lines {
		file, err := r.finder.Open(m, line.File)
		if err != nil {
			refusal = err
			continue
		}
		if file.ByName {
			r.say(fmt.Sprintf("%s is shown for %s, which it matches by name alone", file.Path, line.File))
		}
		return file.Quote(line.Number)
	}
	switch {
	case errors.Is(refusal, untrusted.ErrOutside):
		r.say(fmt.Sprintf("source is not shown: %v; --source-dir allows one more", refusal))
	case !errors.Is(refusal, fs.ErrNotExist):
		r.say(fmt.Sprintf("source is not shown: %v", refusal))
	}
	return ""
}

func (r *sourceReader) say(warning string) {
	if !r.said[warning] {
		r.said[warning] = true
		r.app.message("ptxview", "warning", warning)
	}
}
