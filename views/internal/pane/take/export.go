package take

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"ptxview/internal/outfile"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

func (t taker) export(s *pane.Selection) {
	if t.Pick != nil {
		t.Pick(s.JSON)
		return
	}
	suggested := fileName(s.Name, ".json")
	p := t.host.Ask("Export "+s.What+" to", suggested)
	p.Completed = func() { p.SetText(cmp.Or(p.Text(), suggested)) }
	p.Accepted = func(text string) {
		typed := cmp.Or(strings.TrimSpace(text), suggested)
		if why := unfitName(typed); why != "" {
			p.Note = paint.Text(paint.Error, why)
			return
		}
		p.Close()
		t.save(s, typed, false)
	}
	p.Changed = func(string) { p.Note = nil }
}

// unfitName says why JSON should not go to a name, or returns "".
func unfitName(name string) string {
	switch {
	case name == "-" || name == "/dev/stdout":
		return "use --pick for standard output"
	case strings.EqualFold(filepath.Ext(name), ".ptx"):
		return "this is JSON, not PTX"
	}
	return ""
}

func (t taker) save(s *pane.Selection, typed string, replace bool) {
	t.host.Say("Writing " + typed + "… (esc stops)")
	tasks := t.host.Workspace().Tasks
	tasks.Answer(tasks.Untidy(func(ctx context.Context) (func(), error) {
		options := outfile.Options{IsInput: t.Inputs.Includes(ctx), Force: replace}
		err := outfile.Write(widget.PathOf(typed), options, func(w io.Writer) error { return s.JSON(ctx, w) })
		if errors.Is(err, fs.ErrExist) {
			return func() { t.askToReplace(s, typed) }, nil
		}
		return func() { t.taken(s, "Exported "+s.What+" to "+typed) }, err
	}))
}

func (t taker) askToReplace(s *pane.Selection, typed string) {
	t.host.Notify(nil)
	t.host.Confirm(typed+" exists. Overwrite it?", func(yes bool) {
		if yes {
			t.save(s, typed, true)
		} else {
			t.host.Say("Nothing was written.")
		}
	})
}

// fileName makes a name from a file safe: it stays in the current folder, and is no flag.
func fileName(name, extension string) string {
	const longest = 80
	safe := strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) || r == '-' {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(strings.Trim(safe[:min(len(safe), longest)], "_-"), "selection") + extension
}
