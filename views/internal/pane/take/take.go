// Package take exports and copies what is selected.
package take

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/charmbracelet/x/ansi"

	"ptxview/parser/load"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// Host is what the package needs of the explorer.
type Host interface {
	pane.Inputs
	pane.Footer
	pane.Navigator
	pane.Registry
	FocusedPane() pane.Pane
	MainPane() pane.Pane
	Mode() pane.Mode
	Matches() *pane.Matches
}

// Outlets is where a selection can go.
type Outlets struct {
	// Pick, when set, takes the selection in place of a file.
	Pick     func(pane.Writer)
	Inputs   load.Request // whose files are never written over
	Terminal io.Writer    // which has the clipboard
}

type taker struct {
	Outlets
	host    Host
	reading func() *widget.Reading
}

// New returns the keys. reading returns what the inspector says, or nil.
func New(host Host, outlets Outlets, reading func() *widget.Reading) pane.Feature {
	t := taker{outlets, host, reading}
	on := func(key, name string, use func([]*pane.Selection)) pane.Action {
		return pane.Taking.On(key, name, func() { t.withSelections(use) })
	}
	export := on("e", "Export the selection, or a slice", t.export).About("json ptx save").Hinted(11, "export", nil)
	if outlets.Pick != nil {
		export = export.Hinted(-1, "pick and quit", nil)
	}
	return pane.Feature{Actions: []pane.Action{
		export,
		on("y", "Copy the selection as text", func(s []*pane.Selection) { t.copy(s[0], "text", s[0].Text) }),
		on("Y", "Copy the selection as JSON", func(s []*pane.Selection) { t.copy(s[0], "JSON", s[0].JSON) }),
		pane.Taking.On("", "Copy as Markdown", t.share).About("share pull request"),
	}}
}

// withSelections runs use on what could be taken, once the first has all come or its pipe has gone quiet.
func (t taker) withSelections(use func([]*pane.Selection)) {
	if at := t.host.Here(); at == workspace.Nowhere && len(t.selections()) == 0 && !t.host.CanShow(at) {
		return
	}
	t.host.Await(func(last bool) bool {
		all := t.selections()
		if len(all) == 0 || all[0].Unfinished && !last && !t.host.Workspace().Stalled {
			return false
		}
		use(all)
		return true
	})
}

// taken says what was done with a selection.
func (t taker) taken(s *pane.Selection, done string) {
	if s.Taken != nil {
		s.Taken()
	}
	if s.Unfinished {
		done += ", as far as it has come"
	}
	t.host.Say(done + ".")
}

// clipboardBytes stays under 1 MiB in base64. tmux drops a longer sequence without a word.
const clipboardBytes = 750 << 10

// clipboard is a buffer that refuses to grow past what can be copied.
type clipboard struct{ text bytes.Buffer }

func (c *clipboard) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > clipboardBytes {
		return 0, errors.New("that is over 750 KiB, more than terminals take on the clipboard: e writes it to a file")
	}
	return c.text.Write(p)
}

func (t taker) copy(s *pane.Selection, format string, write pane.Writer) {
	t.host.Workspace().Tasks.Answer(func(ctx context.Context) (func(), error) {
		var copied clipboard
		err := write(ctx, &copied)
		return func() {
			_, _ = io.WriteString(t.Terminal, ansi.SetSystemClipboard(copied.text.String()))
			t.taken(s, "Copied "+s.What+" as "+format)
		}, err
	})
}
