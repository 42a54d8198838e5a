package take

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ptxview/internal/outfile"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

func (t taker) export(selections []*pane.Selection) {
	offers := offersOf(selections)
	if t.Pick == nil {
		t.ask(offers)
		return
	}
	i := slices.IndexFunc(offers, func(o offer) bool { return o.extension == asJSON && !o.Report })
	if i < 0 {
		t.host.Say("There is nothing to pick here: move to a function.")
		return
	}
	t.Pick(offers[i].write)
}

// asker is the prompt for a file, under the list of what can be written to it.
type asker struct {
	taker
	prompt *widget.Prompt
	offers []offer
}

func (t taker) ask(offers []offer) {
	a := asker{t, t.host.Ask("", ""), offers}
	p := a.prompt
	p.Snug = true
	p.Choices = &widget.List{Title: "Export", Corner: paint.Dim("↑ ↓ choose · tab completes the path"), Moved: a.relabel}
	for _, o := range offers {
		p.Choices.Add(widget.Entry{
			Line:  paint.Text(paint.Plain, " "+o.What),
			Right: paint.Dim(o.help + " "),
			Open:  func() { a.accept(p.Text()) },
		})
	}
	p.Changed, p.Accepted, p.Completed = a.followExtension, a.accept, a.complete
	a.relabel()
}

func (a asker) chosen() offer     { return a.offers[a.prompt.Choices.Row] }
func (a asker) suggested() string { return fileName(a.chosen().Name, a.chosen().extension) }

func (a asker) relabel() {
	a.prompt.Note = nil
	a.prompt.Relabel("Export "+a.chosen().What+" to", a.suggested())
}

// followExtension chooses the format that the name asks for.
func (a asker) followExtension(text string) {
	extension := strings.ToLower(filepath.Ext(strings.TrimSpace(text)))
	i := slices.IndexFunc(a.offers, func(o offer) bool { return o.extension == extension })
	if i >= 0 && a.chosen().extension != extension {
		a.prompt.Choices.Row = i
	}
	a.relabel()
}

// complete completes a path. Where there is only a folder, it adds the suggested name.
func (a asker) complete() {
	typed := strings.TrimSpace(a.prompt.Text())
	if _, name := filepath.Split(typed); name == "" {
		a.prompt.SetText(typed + a.suggested())
		return
	}
	a.host.Workspace().Tasks.Answer(func(context.Context) (func(), error) {
		completed, candidates := complete(typed)
		return func() {
			a.prompt.SetText(completed)
			a.followExtension(completed)
			if len(candidates) > 0 {
				a.prompt.Note = paint.Dim(strings.Join(candidates[:min(len(candidates), 20)], "  "))
			}
		}, nil
	})
}

func (a asker) accept(text string) {
	typed := strings.TrimSpace(text)
	if _, name := filepath.Split(typed); name == "" {
		typed += a.suggested()
	}
	if why := unfitName(typed, a.chosen().extension); why != "" {
		a.prompt.Note = paint.Text(paint.Error, why)
		return
	}
	a.prompt.Close()
	a.save(a.chosen(), typed, false)
}

// unfitName says why a format should not go to a name, or returns "".
func unfitName(name, format string) string {
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case name == "-" || name == "/dev/stdout":
		return "use --pick for standard output"
	case extension == asPTX && format != asPTX:
		return "this is JSON, not PTX"
	case extension == asJSON && format != asJSON:
		return "this is PTX, not JSON"
	}
	return ""
}

func (t taker) save(s offer, typed string, replace bool) {
	t.host.Say("Writing " + typed + "… (esc stops)")
	tasks := t.host.Workspace().Tasks
	tasks.Answer(tasks.Untidy(func(ctx context.Context) (func(), error) {
		options := outfile.Options{IsInput: t.Inputs.Includes(ctx), Force: replace}
		err := outfile.Write(widget.PathOf(typed), options, func(w io.Writer) error { return s.write(ctx, w) })
		if errors.Is(err, fs.ErrExist) {
			return func() { t.askToReplace(s, typed) }, nil
		}
		return func() { t.taken(s.Selection, "Exported "+s.What+" to "+typed) }, err
	}))
}

func (t taker) askToReplace(s offer, typed string) {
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
